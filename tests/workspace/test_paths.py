import os
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homein.errors import HomeinError
from homein.workspace import Kind, PathFilter, check_root, is_within_served, kind_of, printable, roots


def test_unfit_roots_are_refused_with_advice(project, own_home):
    project.write("file")
    for value in (own_home, "~", project.root.anchor, "${workspaceFolder}", "", project.root / "file", "gone\0"):
        with pytest.raises(HomeinError, match=r"--root DIR.*CLAUDE_PROJECT_DIR"):
            check_root(value)
    assert check_root(f"{project.root}/.") == project.root


def test_served_roots_reach_into_their_worktrees_only(project, outside):
    project.write("pkg/a.py", "other/b.py").commit()
    tree = outside.root / "tree"
    project.git("worktree", "add", str(tree))
    assert is_within_served(project.root / "pkg", [project.root])
    assert is_within_served(tree / "other", [project.root])
    assert is_within_served(tree / "pkg", [project.root / "pkg"])
    assert not is_within_served(tree, [project.root / "pkg"])
    assert not is_within_served(outside.root, [project.root])
    assert not is_within_served(project.root.with_name("project2"), [project.root])


def test_a_one_sided_claim_to_be_a_worktree_is_not_believed(project, outside):
    project.commit()
    project.git("worktree", "add", str(outside.root / "tree"))
    outside.write("claims/.git", content=(outside.root / "tree/.git").read_bytes())
    project.write(".git/worktrees/tree/gitdir", content=f"{outside.root}/.git\n")
    assert not is_within_served(outside.root / "claims", [project.root])
    assert not is_within_served(outside.root, [project.root])


def test_typed_paths_are_normalised(project):
    locate = partial(roots.locate, project.write("src/a.py").root)
    for typed in ("src/a.py", "./src//a.py", "src\\a.py", ".\\src\\a.py", "x/../src/a.py", f"{project.root}/src/a.py"):
        assert locate(typed) == "src/a.py"
    assert locate("") == locate(".") == locate(str(project.root)) == ""
    assert locate("app/[slug]/new.tsx") == "app/[slug]/new.tsx"


@pytest.mark.skipif(os.name != "posix", reason="makes links")
def test_no_typed_path_leads_outside(project, outside):
    for name, target in {"out": outside.root, "loop": "loop", "alias.md": "README.md"}.items():
        (project.root / name).symlink_to(target)
    locate = partial(roots.locate, project.root)
    for typed in ("..", "..\\outside", "out/x", "loop/../out/x", str(outside.root), f"{project.root}2/a", "a\0"):
        with pytest.raises(HomeinError):
            locate(typed)
    assert locate("alias.md") == "README.md"


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("*.py", "a/b.py", "a/b.pyi"),
        ("src", "lib/src/a.py", "srcs/a.py"),
        ("./src/", "src/a.py", "lib/src/a.py"),
        ("src/*.py", "src/a.py", "src/a/b.py"),
        ("src/**", "src/a/b.py", "lib/a.py"),
        ("src\\**\\*.ts", "src/a.ts", "a.ts"),
        ("*.{ts,tsx}", "a.tsx", "a.js"),
        ("{a,b/{c,d}}/*", "b/d/x", "b/e/x"),
        ("app/[slug]/page.tsx", "app/[slug]/page.tsx", "app/x/page.tsx"),
        ("app\\[slug]\\page.tsx", "app/[slug]/page.tsx", "app/x/page.tsx"),
        ("app/\\[slug\\]", "app/[slug]/page.tsx", "app/x/page.tsx"),
        ("app/[[...all]]/*.tsx", "app/[[...all]]/page.tsx", "app/x/page.tsx"),
        ("v[12].py", "v1.py", "v3.py"),
        ("#notes", "#notes", "notes"),
        ("[z-a", "[z-a", "z"),
        ("!tests", "a.py", "tests/a.py"),
        ("*a" * 40 + "*b", "a" * 90 + "b", "a" * 90),
        ("**/a/" * 20 + "b", "a/" * 60 + "b", "a/" * 60 + "c"),
    ],
)
def test_patterns(pattern, matching, other):
    allows = PathFilter([pattern], []).allows
    assert allows(matching)
    assert not allows(other)


def test_excludes_win_and_blanks_are_no_filter():
    assert [PathFilter(["src"], ["*.md", "!README.md"]).allows(f"src/{name}") for name in ("a.md", "README.md")] == [
        False,
        True,
    ]
    assert not PathFilter(["", " "], []).active
    assert PathFilter(["."], []).allows("a/b")


@pytest.mark.parametrize("pattern", ["{a,b}" * 30, "a" * 5000], ids=["braces", "long"])
def test_oversized_patterns_are_refused(pattern):
    with pytest.raises(HomeinError, match="at most"):
        PathFilter([pattern], [])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("ab*?[]!^-\\/{},.#&|~:() \n\0é", max_size=14), st.text("ab/[]", max_size=8))
def test_any_pattern_compiles(pattern, path):
    assert PathFilter([pattern], []).allows(path) in (True, False)


KINDS = {
    Kind.SOURCE: """a.py pkg/test/client.py pkg/testing/helpers.py src/latest.py build/compile.py pkg/history.py
        src/main/java/com/example/demo/App.java src/main/java/org/x/AbstractTest.java cmd/dist/main.go bin/release
        src/app.config.ts pkg/commands/test.py internal/test/helper.go src/Contest.java""",
    Kind.TEST: """tests/a.py test/a.js pkg/tests/a.py pkg/test_a.py conftest.py a_test.go src/a.spec.ts spec/a_spec.rb
        core/src/test/java/A.java App.Tests/A.cs Tests/A.swift src/__tests__/a.js lib/x/test/a.c a_unittest.cc""",
    Kind.EXAMPLE: "examples/a.py demo/a.js benches/a.rs packages/x/example/a.ts",
    Kind.DOCS: "README.md LICENSE docs/ref/a.txt doc/conf.py pkg/notes.rst",
    Kind.CHANGELOG: "CHANGELOG.md CHANGES History.md docs/releases/5.2.txt changelog/12.bugfix.rst",
    Kind.CONFIG: "setup.py Makefile Dockerfile CMakeLists.txt .github/workflows/ci.yml vite.config.ts .gitignore",
    Kind.DATA: "a.csv logo.svg locale/de/a.po locales/de.json tests/fixtures/a.json pkg/testdata/a.go",
    Kind.GENERATED: "a.pb.go a_pb2.py a.g.dart Form.Designer.cs src/__generated__/a.ts dist/a.js",
    Kind.VENDORED: "vendor/x/a.go src/third_party/x/tests/a.c pkg/_vendor/six.py",
}


@pytest.mark.parametrize("kind", Kind)
def test_kinds(kind):
    assert {path: kind_of(path) for path in KINDS[kind].split()} == dict.fromkeys(KINDS[kind].split(), kind)


def test_printable_spells_out_what_could_steer_a_terminal_or_forge_a_line():
    assert printable("a\nnext: \x1b[2J\r\x0c\x85\u2028\u202e\udce9") == r"a\nnext: \x1b[2J\r\x0c\x85\u2028\u202e\udce9"
    assert printable("\t认证 é\u3000😀") == "\t认证 é\u3000😀"
