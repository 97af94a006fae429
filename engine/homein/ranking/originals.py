"""Puts a copy's sources in its place, before any signal is measured."""

from collections.abc import Collection

from homein.index.copies import made_from, without_copies
from homein.index.snapshot import Snapshot
from homein.ranking.signals.naming import named_files
from homein.ranking.task.parsing import Task
from homein.ranking.task.query import Query

SOURCES_A_COPY = 8  # a bundle has hundreds, and those that match best stand for it


def originals(
    found: Collection[str], query: Query, snapshot: Snapshot, among: Collection[str] | None
) -> tuple[set[str], dict[str, list[str]]]:
    """The files to rank, and the sources of each copy among those found.

    A copy is ranked only if the task asks for it, or if none of its sources matches and may be sent.
    """
    copies = {path: sources for path in sorted(found) if (sources := made_from(snapshot, path))}
    paths = set(found)
    if not copies:
        return paths, copies
    clauses = query.clauses()
    for sources in copies.values():
        allowed = [path for path in sources if among is None or path in among]
        if not paths.issuperset(allowed):
            paths.update(path for path, _ in snapshot.search(clauses, SOURCES_A_COPY, among=allowed))
    return {*without_copies(snapshot, sorted(paths), str), *_asked_for(query.task, snapshot) & copies.keys()}, copies


def _asked_for(task: Task, snapshot: Snapshot) -> set[str]:
    """The files that a task names, or that alone define a name in its title.

    A stack trace or an `#include` in a report shows which copy ran, not what to change.
    """
    paths = {
        file.path
        for file in named_files(task, snapshot)
        if (file.place.path.removeprefix("./") == file.path and file.place.depth < 0)
        or (file.certainty == 1 and file.place.path in task.title)
    }
    for mention in task.mentions:
        if (mention.marked or task.symbol) and mention.name in task.title:
            holders = snapshot.holders("defines", mention.name, 2)
            paths.update(holders if len(holders) == 1 else ())
    return paths
