import shutil

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

FOLDERS = ["", "a/", "b/", "a/a/", "a/b/", "a/b/ab/", "c d/"]
FILES = [folder + name for folder in FOLDERS for name in ("x", "x.c", "ba", "A1", "#x", "!x", "[x]")]
PIECES = [
    *("a", "b", "x", "ab", "ba", ".c", "c d", "*", "*", "**", "?", "/", "/", "/", " ", "\\ ", "\\#", "\\!", "\\[x]"),
    *("[ab]", "[!a]", "[a-c]", "[[:upper:]]", "[[:digit:]]", "#", "[", "\\"),
]
# Git compares a pattern's literal start apart from the rest, which makes `a**/b` act as `a` followed by `**/b`.
globs = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5)
    .map("".join)
    .filter(lambda glob: all("**" not in part or not part.strip("*") for part in glob.split("/")))
)
lines = st.tuples(st.sampled_from(["", "", "!"]), globs, st.sampled_from(["\n", "\n", "\r\n"])).map("".join)
ignore_files = st.dictionaries(
    st.sampled_from(["", "a/", "a/b/"]), st.lists(lines, max_size=5).map("".join), min_size=1
)


@pytest.mark.skipif(not shutil.which("git"), reason="compares with git")
@settings(max_examples=250, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(ignore_files)
@example({"": "*\n!*/\n!*.c\n"})
@example({"": "a/\n!a/x\n"})
@example({"": "*.c\n!a\n"})
@example({"": "a/**\n!a/b/\n!a/b/x\n"})
@example({"": "\ufeff/x\n**/b/**/x\n/a[!x]x\n", "a/": "!b/x\n"})
def test_a_folder_without_git_is_ignored_as_git_would(project, outside, contents):
    if not (outside.root / ".git").exists():
        outside.git("init")
        project.write(*FILES)
    for folder in ("", "a/", "a/b/"):
        project.write(folder + ".gitignore", content=contents.get(folder, ""))
    by_git = project.git(f"--git-dir={outside.root}/.git", "ls-files", "-z", "--others", "--exclude-standard")
    assert project.listed() == set(by_git.split("\0")) - {""}


def test_a_pathological_rule_does_not_hang(project):
    project.write(".gitignore", content="*a" * 40 + "*b\n" + "**/a/" * 20 + "b\n")
    project.write("a" * 100, "a/" * 50 + "c")
    assert len(project.listed()) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_homeins_own_ignore_file_may_be_in_any_encoding(project, encoding):
    project.write("a.py", "private/b.py", "客户资料/c.py")
    project.write(".homeinignore", content="private/\r\n客户资料/\r\n".encode(encoding))
    assert project.listed() == {".homeinignore", "a.py"}
