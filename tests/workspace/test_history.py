import os
import subprocess

import pytest

from homein.workspace import MASK, Commit, head_commit, read_commits, recent_commits
from homein.workspace.git import history, repository
from homein.workspace.git.faults import GitError


def test_no_repository_and_no_commits_have_no_head_and_no_git_is_an_error(project, monkeypatch):
    assert head_commit(project.root) is None
    project.git("init")
    assert head_commit(project.root) is None
    head = project.commit()
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GitError, match="Install git"):
        list(recent_commits(project.root, head, 5))
    with pytest.raises(GitError, match="Install git"):
        list(read_commits(project.root, [head]))


def test_head_is_read_without_running_git(project, outside, monkeypatch):
    monkeypatch.setattr(history, "run_git", None)
    first = project.write("pkg/a.py").commit()
    assert head_commit(project.root / "pkg") == first
    project.git("worktree", "add", str(outside.root / "tree"))
    second = project.commit()
    project.git("pack-refs", "--all")
    assert (head_commit(project.root), head_commit(outside.root / "tree")) == (second, first)
    project.git("switch", "--detach", first)
    assert head_commit(project.root) == first


def test_commits_hold_masked_messages_and_paths_under_the_root(project):
    first = project.write("pkg/a.py").commit("Start")
    second = project.write("pkg/认 证.py", "pkg/b.py", "other.py").commit("Log in\n\npassword=" + "hunter2x")
    third = project.write("other.py", content="changed").commit("")
    root = project.root / "pkg"
    assert list(recent_commits(root, third, 2)) == [third, second]
    assert list(read_commits(root, [third, "f" * 40, "--all", second, first])) == [
        Commit(third, "", ()),
        Commit(second, f"Log in\n\npassword={MASK}", ("b.py", "认 证.py")),
        Commit(first, "Start", ()),
    ]


@pytest.mark.parametrize("option", ["--depth=2", "--filter=blob:none", "--filter=tree:0"])
def test_incomplete_clones_are_read_without_fetching(project, outside, option):
    for name in "abc":
        outside.write(name, content=name).commit(name)
    outside.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", option, outside.root.as_uri(), ".")
    before = set(project.root.rglob("*"))
    commits = read_commits(project.root, recent_commits(project.root, "HEAD", 10))
    if option == "--filter=tree:0":
        with pytest.raises(GitError, match="is a partial clone"):
            list(commits)
    else:
        assert next(commits).paths == ("c",)
    assert set(project.root.rglob("*")) == before


@pytest.mark.skipif(os.name != "posix", reason="uses a shell script")
def test_a_repository_runs_nothing_and_is_not_written(project, outside, monkeypatch):
    project.write("a.py").write(".gitattributes", content="* diff=x filter=x\n").commit()
    project.write("a.py", content="changed").commit()
    project.write("git", content=f"#!/bin/sh\ntouch {outside.root}/ran\n")
    (project.root / "git").chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "filter.x.clean", "gpg.program"):
        project.git("config", key, str(project.root / "git"))
    project.git("config", "log.showSignature", "true")
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", "." + os.pathsep + os.environ["PATH"])
    monkeypatch.setenv("GIT_DIR", str(outside.root))
    monkeypatch.setenv("GIT_TRACE", str(outside.root / "trace"))
    before = {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}
    assert "a.py" in project.listed()
    assert len(list(read_commits(project.root, recent_commits(project.root, "HEAD", 5)))) == 2
    assert not list(outside.root.iterdir())
    assert {path: path.stat().st_mtime_ns for path in project.root.rglob("*")} == before


@pytest.mark.skipif(os.name != "posix", reason="makes a FIFO")
def test_a_git_that_hangs_is_ended(project, monkeypatch):
    project.write("a.py").commit()
    (project.root / ".git/index").unlink()
    os.mkfifo(project.root / ".git/index")
    started = []
    popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    monkeypatch.setattr(repository, "LISTING_SECONDS", 0.2)
    assert project.listed() == {"a.py"}
    assert all(process.poll() is not None for process in started)
