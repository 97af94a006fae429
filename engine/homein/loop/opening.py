"""Opens a session, and applies what a call says about one: its caps, its type, its verdicts."""

import time
from dataclasses import replace

from homein.index.project import Project
from homein.loop.reading import located, missing_note
from homein.loop.request import DEFAULT_REPLY_TOKENS, MAX_REPLY_TOKENS, MIN_REPLY_TOKENS, Request
from homein.loop.shelf import Shelf
from homein.ranking.intent import type_of
from homein.ranking.task import read_task
from homein.sessions.session import Session, new_session_id
from homein.settings import Settings
from homein.workspace import PathFilter, mask

CONTEXT_SHARE = 0.3
MIN_CONTEXT_WINDOW = 1_000
MAX_VERDICTS = 2_000


def clamped(name: str, value: int | None, default: int, low: int, high: int, notes: list[str]) -> int:
    if value is None:
        return min(default, high)
    result = min(max(value, low), high)
    if result != value:
        notes.append(f"{name} {value} is out of range; clamped to {result}")
    return result


def reply_cap(request: Request, notes: list[str]) -> int:
    return clamped("max_tokens", request.max_tokens, DEFAULT_REPLY_TOKENS, MIN_REPLY_TOKENS, MAX_REPLY_TOKENS, notes)


def task_of(request: Request) -> str:
    """What a call says the work is. A session that `find` or `read` opened has no task until a round gives it one."""
    return mask(request.task or request.query or " ".join([*request.questions, *request.keywords]))


def open_session(request: Request, root: str, settings: Settings, counter: str, notes: list[str]) -> Session:
    largest = settings.context_window
    window = clamped("context_window", request.context_window, largest, MIN_CONTEXT_WINDOW, largest, notes)
    ceiling = int(window * CONTEXT_SHARE)
    limit = clamped("budget_tokens", request.budget_tokens, settings.budget_tokens, MIN_REPLY_TOKENS, ceiling, notes)
    return Session(new_session_id(), root, "", "lookup", time.time(), settings.max_rounds, limit, counter)


def informed(session: Session, request: Request, project: Project, notes: list[str]) -> Session:
    """The session with the call's task, type and verdicts. A later verdict on a path replaces an earlier one."""
    late = [name for name in ("budget_tokens", "context_window", "root") if getattr(request, name)]
    if session.revision and late:
        notes.append(f"{', '.join(late)}: ignored, only for opening a session")
    if not session.task and (task := task_of(request)):
        session = replace(session, task=task, task_type=type_of(read_task(task)))
    if request.task_type not in ("", "auto"):
        session = replace(session, task_type=request.task_type)
    return _judged(session, request, Shelf(project, ()), notes) if request.relevant or request.irrelevant else session


def _judged(session: Session, request: Request, shelf: Shelf, notes: list[str]) -> Session:
    """Takes the call's verdicts, and forgets the files and gaps that they rule out."""

    def merged(old: list[str], new: list[str], overruling: list[str]) -> list[str]:
        overruled = set(overruling)
        return [path for path in dict.fromkeys([*old, *new]) if path not in overruled][-MAX_VERDICTS:]

    good = [path for typed in request.relevant for path in paths_meant(typed, shelf, notes)]
    bad = [path for typed in request.irrelevant for path in paths_meant(typed, shelf, notes, whole_folders=True)]
    session = replace(
        session, relevant=merged(session.relevant, good, bad), irrelevant=merged(session.irrelevant, bad, good)
    )
    return replace(
        session,
        files=[file for file in session.files if not session.rejects(file.path)],
        gaps=[gap for gap in session.gaps if not session.rejects(gap.path)],
    )


def paths_meant(typed: str, shelf: Shelf, notes: list[str], *, whole_folders: bool = False) -> list[str]:
    """The listed files that a path, a folder or a glob means."""
    files = shelf.listing.files
    path = located(typed, shelf.project.workspace, notes)
    if path is None:
        return []
    if path in files:
        return [path]
    if whole_folders and any(other.startswith(path + "/") for other in files):
        return [path]
    found = sorted(filter(PathFilter([path]).allows, files)) if path else sorted(files)
    if not found:
        reason = shelf.why_skipped(path)
        notes.append(f"{path} is not searched ({reason})" if reason else missing_note(path, files))
    return found
