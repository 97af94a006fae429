import os
import shutil
import sys

import pytest

from homein.errors import HomeinError
from homein.workspace import MAX_FILE_BYTES, Workspace, limits

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs names and files that only Linux allows")


@pytest.mark.parametrize("with_git", [False, True])
def test_unusual_names_are_listed(project, with_git):
    paths = {
        *("app/[slug]/page.tsx", "my docs/read me.md", "模块/认证.py", "модуль.py", "LEGACY.PY", "bin/deploy"),
        *("Dockerfile", "Makefile", ".github/workflows/ci.yml", "App.vue", "App.svelte", "a.ipynb", ".env.example"),
        *("build/compile.py", "src/build/plan.ts", "secrets.py", "token_store.py", "credentials.go", "env/config.py"),
    }
    project.write(*paths)
    if with_git:
        project.commit()
    assert project.listed() == paths


def test_what_is_left_out_has_a_reason(project):
    project.write("a.py", "logo.PNG", "yarn.lock", "app.min.js", "app.js.map", ".env", "node_modules/x/i.js")
    project.write("py/pyvenv.cfg", "py/lib/x.py", "dist/app.js", "target/CACHEDIR.TAG", "build/lib/a.py", ".ssh/config")
    project.write("big.py", content=b"x" * (MAX_FILE_BYTES + 1))
    listing = project.sweep()
    assert set(listing.files) == {"a.py"}
    assert listing.skipped == {
        "logo.PNG": "binary",
        "yarn.lock": "lock file",
        "app.min.js": "minified",
        "app.js.map": "build output",
        ".env": "secret",
        ".ssh/": "secret",
        "node_modules/": "dependency",
        "py/": "dependency",
        "dist/": "build output",
        "target/": "build output",
        "build/": "build output",
        "big.py": "too large",
    }


def test_tracking_makes_a_folder_source_but_never_a_dependency(project):
    project.write("build/lib/a.py", "vendor/modules.txt", "node_modules/x.js").commit()
    assert project.listed() == {"build/lib/a.py", "vendor/modules.txt"}


@linux_only
def test_odd_files_are_skipped_without_blocking(project, outside):
    outside.write("private.txt")
    project.write("a.py", "line\nbreak.py")
    os.mkfifo(project.root / "pipe")
    os.mkfifo(project.root / ".gitignore")
    (project.root / "loop").symlink_to("loop")
    (project.root / "out").symlink_to(outside.root)
    project.write(os.fsdecode(b"caf\xe9.py"), os.fsdecode(b"d\xff/a.py"))
    listing = project.sweep()
    assert set(listing.files) == {"a.py", "line\nbreak.py"}
    assert listing.skipped == {
        "pipe": "not a regular file",
        ".gitignore": "not a regular file",
        "loop": "symlink",
        "out": "symlink",
        "caf\\xe9.py": "name is not UTF-8",
        "d\\xff/": "name is not UTF-8",
    }


def test_an_unreadable_folder_is_named_and_tried_again(project, monkeypatch, settled):
    project.write("a.py", "closed/b.py")
    scandir = os.scandir

    def refuse(location):
        if location.endswith("closed/"):
            raise PermissionError
        return scandir(location)

    workspace = Workspace(project.root)
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        assert workspace.scan().skipped == {"closed/": "unreadable"}
        with pytest.raises(HomeinError, match="cannot be read"):
            Workspace(project.root / "closed").scan()
    assert "closed/b.py" in workspace.scan().files


def test_rules_come_from_every_place_git_reads(project, own_home):
    project.write("kept.log", "gen/tracked.py").commit()
    project.write(".gitignore", content="*.log\n/top.txt\ngen/\n.env\n").write(
        "sub/.gitignore", content="!wanted.log\n"
    )
    project.write(".git/info/exclude", content="local.txt\n")
    (own_home / "ignore").write_text("personal.txt\n")
    project.git("config", "core.excludesFile", "~/ignore")
    project.write(
        "a.log", "top.txt", "sub/top.txt", "sub/wanted.log", "gen/new.py", "local.txt", "personal.txt", ".env"
    )
    by_git = set(project.git("ls-files", "--cached", "--others", "--exclude-standard").split("\n"))
    assert project.listed() == by_git >= {"kept.log", "gen/tracked.py", "sub/top.txt", "sub/wanted.log"}
    assert project.sweep().skipped == {".env": "secret"}


def test_homeinignore_overrides_git_but_not_the_guards(project):
    project.write("a.py", "fixtures/big.json", "gen/api.py", ".env").write(".gitignore", content="gen/\n").commit()
    project.write(".homeinignore", content="fixtures/\n!gen/\n!.env\n.*ignore\n")
    assert project.listed() == {"a.py", "gen/api.py"}


def test_a_subfolder_inherits_the_rules_above_it(project):
    project.write("pkg/a.py", "pkg/kept.log", "other.py").commit()
    project.write(".gitignore", content="*.log\n/pkg/tmp\n").write("pkg/b.log", "pkg/tmp/c.py")
    assert (project / "pkg").listed() == {"a.py", "kept.log"}


def test_a_root_that_its_repository_ignores_is_searched(project):
    project.write(".gitignore", content="*\n").commit()
    project.write("scratch/deep/a.py")
    assert (project / "scratch").listed() == {"deep/a.py"}


def test_submodules_and_nested_repositories_follow_their_own_rules(project, outside):
    outside.write("lib.py", "notes.log").commit()
    project.write(".gitignore", content="*.log\n").commit()
    project.git("submodule", "add", str(outside.root), "module")
    (project / "nested").write("a.log", "b.tmp").write(".gitignore", content="*.tmp\n").git("init")
    assert {path for path in project.listed() if ".git" not in path} == {
        "module/lib.py",
        "module/notes.log",
        "nested/a.log",
    }


def test_a_worktree_is_searched_on_its_own_and_not_as_a_copy(project):
    project.write("a.py").commit()
    project.git("worktree", "add", "trees/fix")
    project.write(".git/info/exclude", content="local.txt\n").write("trees/fix/local.txt")
    assert (project / "trees/fix").listed() == project.listed() == {"a.py"}
    assert project.sweep().skipped == {"trees/fix/": "another worktree"}


def test_a_machine_without_git_still_ignores(project, monkeypatch):
    project.write("a.py").write(".gitignore", content="*.log\n").commit()
    project.write("b.log", "c.tmp").write(".git/info/exclude", content="*.tmp\n")
    monkeypatch.setenv("PATH", "")
    assert project.listed() == {".gitignore", "a.py"}


def test_why_skipped(project):
    project.write(".gitignore", content="tmp/\n*.log\n").write("src/a.py", "a.log", "tmp/b.py", "tmp/.env").commit()
    project.write("node_modules/x/i.js")
    expected = {
        "a.log": "ignored",
        "tmp": "ignored",
        "tmp/b.py": "ignored",
        "tmp/.env": "secret",
        "node_modules": "dependency",
        "node_modules/x/i.js": "dependency",
        ".git/config": "version control",
        **dict.fromkeys(["src/a.py", "src", "", "missing.py", "node_modules/missing.js", "../home", "a\0"]),
    }
    workspace = Workspace(project.root)
    assert {path: workspace.why_skipped(path) for path in expected} == expected


def test_too_many_files_are_refused_until_some_are_ignored(project, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 3)
    workspace = Workspace(project.write("a.py", "data/1", "data/2", "data/3").root)
    with pytest.raises(HomeinError, match="more than 3 files"):
        workspace.scan()
    project.write(".homeinignore", content="data\n")
    assert set(workspace.scan().files) == {".homeinignore", "a.py"}


def test_a_root_that_is_gone_is_an_error_until_it_is_back(project):
    workspace = Workspace(project.write("a.py").root)
    workspace.scan()
    shutil.rmtree(project.root)
    with pytest.raises(HomeinError, match="is gone"):
        workspace.scan()
    project.write("b.py")
    assert set(workspace.scan().files) == {"b.py"}
