"""A repository's commits, as far as they concern the root."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from homein.workspace.git.commands import find_git_folders, run_git, try_git
from homein.workspace.git.faults import check
from homein.workspace.reading import read_control_file
from homein.workspace.secrets.masking import mask

_COMMIT_ID = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")
# Keeps one git process well inside its time limit, and its output small.
_COMMITS_PER_PROCESS = 10_000


@dataclass(frozen=True)
class Commit:
    id: str
    message: str
    paths: tuple[str, ...]
    """The changed files that lie under the root, relative to it."""


def head_commit(root: Path) -> str | None:
    """The commit that is checked out. Reads git's files where it can, since every query asks."""
    folders = find_git_folders(root)
    if folders is None:
        return None
    value = _read_line(os.path.join(folders.own, "HEAD"))
    if value.startswith("ref: refs/heads/") and not value.endswith("/.invalid"):  # That name marks a reftable.
        branch = value.removeprefix("ref: ")
        value = _read_line(os.path.join(folders.common, branch))
        if not value:
            packed = read_control_file(os.path.join(folders.common, "packed-refs"))
            if (end := packed.find(f" {branch}\n".encode())) >= 0:
                value = packed[packed.rfind(b"\n", 0, end) + 1 : end].decode("ascii", "replace")
            elif packed or not os.path.exists(os.path.join(folders.common, "packed-refs")):
                return None
    if not _COMMIT_ID.fullmatch(value):
        value = (run_git(root, "rev-parse", "--verify", "--quiet", "HEAD") or b"").decode("ascii", "replace").strip()
    return value if _COMMIT_ID.fullmatch(value) else None


def recent_commits(root: Path, head: str, limit: int) -> Iterator[str]:
    """A commit and its ancestors, without merges, newest first. A `GitError` comes last."""
    output = try_git(root, "rev-list", "--no-merges", f"--max-count={max(limit, 0)}", head, "--")
    yield from _COMMIT_ID.findall(output.data.decode("ascii", "replace"))
    check(root, output)


def read_commits(root: Path, ids: Iterable[str]) -> Iterator[Commit]:
    """The commits in the given order. Those that the clone lacks are left out. A `GitError` comes last.

    A commit without parents has no paths: at the edge of a shallow clone it would seem to add every file.
    """
    wanted = [commit for commit in ids if _COMMIT_ID.fullmatch(commit)]
    for start in range(0, len(wanted), _COMMITS_PER_PROCESS):
        output = try_git(
            root,
            *("-c", "log.showRoot=false", "-c", "diff.orderFile=" + os.devnull),
            *("log", "--no-walk=unsorted", "--ignore-missing", "--stdin", "-z", "--format=%x00%H%x00%B"),
            *("--name-only", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-notes"),
            *("--no-color", "--no-show-signature", "--ignore-submodules=all", "--encoding=UTF-8"),
            feed="".join(f"{commit}\n" for commit in wanted[start : start + _COMMITS_PER_PROCESS]).encode(),
        )
        asked = set(wanted[start : start + _COMMITS_PER_PROCESS])
        commits = [commit for commit in _parse_log(output.data) if commit.id in asked]
        yield from commits[:-1] if output.is_late else commits  # the last may be cut off
        check(root, output)


def _parse_log(output: bytes) -> Iterator[Commit]:
    """Fields end in NUL: an empty one, the id, the message, and the paths, of which the first follows a line break."""
    fields = iter(output.decode("utf-8", "replace").split("\0")[1:])
    for commit in fields:
        message = next(fields, "")
        paths = list(iter(lambda: next(fields, ""), ""))
        paths[:1] = [path.removeprefix("\n") for path in paths[:1]]
        yield Commit(commit, mask(message.strip()), tuple(paths))


def _read_line(location: str) -> str:
    return read_control_file(location).decode("utf-8", "replace").strip()
