"""Why git failed, what mends that, and when it is worth another try."""

import shlex
import time
from pathlib import Path

from homein.errors import HomeinError
from homein.workspace.git.commands import NOT_INSTALLED, Output, find_git_folders
from homein.workspace.secrets.masking import mask

MAX_REASON = 160
# A refusal takes milliseconds, so a mended repository is noticed at once; a git that hangs is left alone for minutes.
PAUSE_DURATIONS = 20


class GitError(HomeinError):
    """The message has git's reason and the remedy."""


def fault_of(folder: Path | str, output: Output) -> str:
    """Empty if git did its work."""
    if not (output.has_failed or output.is_late):
        return ""
    folders = find_git_folders(folder)
    top = folders.top if folders else str(folder)
    if output.is_late:
        return f"git takes too long in {top}. See whether `git status` and `git log` work there."
    if output.complaint == NOT_INSTALLED:
        return f"git cannot run: {NOT_INSTALLED}. Install git."
    if "safe.directory" in output.complaint:
        remedy = f"git config --global --add safe.directory {shlex.quote(Path(top).as_posix())}"
        return f"git refuses this repository for its dubious ownership. If its owner is trusted, run `{remedy}`."
    if "promisor remote" in output.complaint or "lazy fetching" in output.complaint:
        return f"{top} is a partial clone, and homein fetches nothing. `git log --stat` there fetches what it lacks."
    lines = output.complaint.strip().splitlines() or ["it gives no reason"]
    reason = mask(next((line for line in lines if line.startswith(("error:", "fatal:"))), lines[0]))[:MAX_REASON]
    return f"git fails in {top} ({reason}). Mend the repository, so that `git status` and `git log --stat` work."


def check(folder: Path | str, output: Output) -> bytes:
    """The output of a command that has to succeed."""
    if fault := fault_of(folder, output):
        raise GitError(fault)
    return output.data


def next_try(started: float) -> float:
    """When to repeat what began at `started` and has just failed, both by `time.monotonic`."""
    now = time.monotonic()
    return now + PAUSE_DURATIONS * (now - started)
