"""`score_files`: how much given files have to do with a task, and where in them to look."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from homein.control import Control
from homein.errors import HomeinError
from homein.index.project import Project
from homein.index.snapshot import Snapshot
from homein.loop import context, verdict
from homein.loop.fitting import Scale, bare_result
from homein.loop.gaps import GapFinder
from homein.loop.links import Links
from homein.loop.opening import paths_meant
from homein.loop.parcel import Parcel
from homein.loop.reading import located
from homein.loop.request import Request
from homein.loop.search import Search
from homein.loop.selection import Focus
from homein.loop.shelf import Shelf
from homein.loop.turn import IndexNotReadyError, Outcome
from homein.ranking.model import Model
from homein.ranking.query import Floats, build_query
from homein.ranking.ranker import Ranker
from homein.ranking.relevance import LINKED, LOW, MEDIUM
from homein.ranking.task import read_task
from homein.sessions.session import Gap, ScoredFile, Session, Wording
from homein.workspace import mask

PER_GLOB = 50
MAX_SCORED = 150
RANGES_A_FILE = 3
FILES_WITH_GAPS = 5


def score_files(
    session: Session,
    request: Request,
    project: Project,
    model: Model,
    control: Control,
    notes: list[str],
    scale: Scale,
    ranker: Ranker,
) -> Outcome | None:
    if not session.task:
        raise HomeinError("score_files needs a task to score against. Pass `task`.")
    task = mask(request.task) or session.task
    shelf = Shelf(project, session.sent)
    given = [path for typed in request.paths for path in paths_meant(typed, shelf, [])[:PER_GLOB]]
    snapshot = project.snapshot(control, task, given[:MAX_SCORED])
    if snapshot is None:
        raise IndexNotReadyError
    paths, skipped = _chosen(request.paths, task, shelf, snapshot, notes)
    search = Search(session, Wording(task), snapshot, model, shelf, also=paths, ranker=ranker)
    notes += ranker.notes
    links = Links(search, shelf)
    lifted = _linked_to_best(links)
    files = sorted((_scored(search, path, session, lifted) for path in paths), key=lambda file: -file.score)
    shares = search.main.chunk_shares([file.path for file in files if file.score >= LOW])
    best = {path: _best_chunks(shelf, path, values) for path, values in shares.items()}
    finder = GapFinder(links, Parcel(shelf, scale.counter, 0), session.task_type)
    gaps: dict[str, list[Gap]] = {
        file.path: finder.best(list(finder.of(best[file.path][0], first=True)), 2)
        for file in files[:FILES_WITH_GAPS]
        if file.score >= MEDIUM and best.get(file.path)
    }
    ranges = {
        path: [(item.start, item.end, item.definition.qualified if item.definition else "") for item in items]
        for path, items in best.items()
    }
    known = {file.path: file for file in (*session.files, *files) if file.score >= LOW}
    session = replace(
        session, files=sorted(known.values(), key=lambda file: -file.score), skipped=session.skipped | skipped
    )
    result = replace(
        bare_result(session),
        advice="",
        is_scoring=True,
        files=files,
        ranges=ranges,
        file_gaps=gaps,
        skipped=skipped,
        notes=notes,
    )
    fitted = scale.trimmed(result)
    if fitted and len(fitted.files) < len(files):
        fitted = scale.trimmed(replace(result, notes=["the lowest files are left out to fit the reply", *notes]))
    return Outcome(fitted, replace(session, used=fitted.budget.used), {}) if fitted else None


def _chosen(
    given: Sequence[str], task: str, shelf: Shelf, snapshot: Snapshot, notes: list[str]
) -> tuple[list[str], dict[str, str]]:
    """The files to score, and those that are not searched, with the reason."""
    clauses = build_query(read_task(task), snapshot).clauses()
    paths: dict[str, None] = {}
    skipped: dict[str, str] = {}
    for typed in given:
        path = located(typed, shelf.project.workspace, notes)
        if path is None:
            continue
        if reason := shelf.why_skipped(path) or snapshot.skipped.get(path):
            skipped[path] = reason
            continue
        meant = [path for path in paths_meant(typed, shelf, notes) if path in snapshot.files]
        if len(meant) > PER_GLOB:
            notes.append(f"{typed[:80]}: the best {PER_GLOB} of {len(meant):,} files")
            best = [path for path, _ in snapshot.search(clauses, PER_GLOB, among=meant)]
            meant = list(dict.fromkeys([*best, *meant]))[:PER_GLOB]
        paths |= dict.fromkeys(meant)
    if len(paths) > MAX_SCORED:
        notes.append(f"only the first {MAX_SCORED} of {len(paths):,} files are scored")
    if snapshot.pending:
        notes.append(f"still indexing: {len(snapshot.pending):,} files cannot be scored yet")
    return list(paths)[:MAX_SCORED], skipped


def _scored(search: Search, path: str, session: Session, lifted: dict[str, str]) -> ScoredFile:
    file = context.scored_file(search, path, session)
    if not search.allows(path):
        return replace(file, score=0.0, reason="marked irrelevant")
    return replace(file, score=LINKED, reason=lifted[path]) if path in lifted and file.score < LINKED else file


def _linked_to_best(links: Links) -> dict[str, str]:
    """The files that the best code of the whole project needs, whether or not that code was asked about."""
    search = links.search
    lead = search.best_lead(search.main) if verdict.is_credible(search) else None
    focus = _best_chunks(links.shelf, lead.path, search.values[lead.path])[:1] if lead else []
    linked: dict[str, str] = {}
    for item in focus:
        name = item.definition.name if item.definition else item.path
        linked |= {
            site.path: f"defines {use.name}, which {name} uses"
            for use, site in links.used_by(item)
            if links.overlap(use.name) or use.kind != "call"
        }
        if test := links.test_of(item):
            linked[test.path] = f"tests {name}"
    return linked


def _best_chunks(shelf: Shelf, path: str, shares: Floats) -> list[Focus]:
    document = shelf.document(path)
    if not document or len(document.facts.chunk_rows) != len(shares):
        return []
    facts = document.facts
    best = [
        at for at in np.argsort(-shares, kind="stable")[:RANGES_A_FILE].tolist() if shares[at] >= 0.2 * shares.max()
    ]
    return [
        Focus(
            document,
            facts.definitions[chunk.owner] if chunk.owner >= 0 else None,
            chunk.start,
            chunk.end,
            float(shares[at]),
        )
        for at in best
        for chunk in [facts.chunk(at)]
    ]
