"""The commits that changed a file, or some of its lines."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from homein.workspace.git.commands import run_git_for
from homein.workspace.secrets.masking import mask


class Entry(NamedTuple):
    commit: str  # abbreviated
    date: str  # of committing, which is also their order
    subject: str


class Log(NamedTuple):
    entries: Sequence[Entry]
    has_failed: bool = False  # the entries are the first ones only; so too if it is late
    is_late: bool = False


def read_log(folder: Path, head: str, path: str, ranges: Sequence[tuple[int, int]], most: int, seconds: float) -> Log:
    """Newest first, across renames. The ranges are lines of the file in `head`; none means the whole file."""
    what = [f"-L{start},{end}:./{path}" for start, end in ranges] or ["--follow", "--", path]
    output = run_git_for(
        seconds,
        folder,
        *("--literal-pathspecs", "-c", "diff.orderFile=" + os.devnull, "-c", "log.follow=false"),
        *("log", head, f"--max-count={most}", "--no-patch", "--find-renames", "--no-ext-diff", "--no-textconv"),
        *("--no-notes", "--no-color", "--no-show-signature", "--encoding=UTF-8", "--date=short"),
        "--format=%x00%h%x00%cd%x00%s%x00",
        *(["--date-order"] if ranges else []),
        *what,
    )
    fields = output.data.decode("utf-8", "replace").split("\0")
    entries = [Entry(fields[at], fields[at + 1], mask(fields[at + 2])) for at in range(1, len(fields) - 3, 4)]
    return Log(entries, output.has_failed, output.is_late)
