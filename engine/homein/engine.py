"""The one place that wires the parts: projects, the session store, the model and the loop."""

import threading
import time
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from homein.control import Control
from homein.errors import HomeinError
from homein.index.fulltext import IndexDamagedError
from homein.index.project import Project
from homein.loop.fitting import MIN_USEFUL_TOKENS, Scale, bare_result
from homein.loop.opening import informed, open_session, reply_cap
from homein.loop.request import Request
from homein.loop.result import Cost, Result, plain_cost
from homein.loop.scoring import score_files
from homein.loop.turn import IndexNotReadyError, Outcome, Turn
from homein.projects import Projects
from homein.ranking.model import Model, shipped_model
from homein.sessions.session import Session
from homein.sessions.store import Event, SessionStore
from homein.settings import Settings
from homein.tokens import Counter, load_counter
from homein.workspace import mask

MAX_ATTEMPTS = 50  # each lost race is another process's committed call
SESSION_LOCKS = 64
MAX_REPEATED_BYTES = 200  # of arguments that an `indexing` reply hands back; more might pass the smallest cap
Step = Callable[[Session, Project, list[str], Scale], Outcome | None]


@dataclass(frozen=True)
class IndexStatus:
    root: Path
    files: int
    indexed: int
    skipped: int
    commits: int
    folder: Path


class Engine:
    """Retrieval for the roots of `settings`. Thread-safe; close it, or use it in a `with` block."""

    def __init__(
        self, settings: Settings, cost: Cost = plain_cost, model: Model | None = None, projects: Projects | None = None
    ) -> None:
        self.settings = settings
        self.projects = projects or Projects(settings)
        self.store = SessionStore(settings.state_dir)
        self._cost = cost
        self._model = model or shipped_model()
        self._counters: dict[str, Counter] = {}
        self._counter_lock = threading.Lock()
        self._locks = [threading.Lock() for _ in range(SESSION_LOCKS)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.projects.close()
        self.store.close()

    def retrieve(self, request: Request, control: Control | None = None) -> Result:
        """Opens or continues a session: a round of search, `find`, `read` or `more`."""
        if not request.session_id and not (request.has_wording or request.find or request.read):
            raise HomeinError(
                "Pass `task` to search, `find` or `read` to look something up, or `session_id` to continue a session."
            )
        control = control or Control()

        def step(session: Session, project: Project, notes: list[str], scale: Scale) -> Outcome | None:
            ranker = self.projects.ranker(project, control)
            return Turn(session, request, project, self._model, control, notes, ranker).run(scale)

        return self._call("iterative_retrieve", request, control, step)

    def score(self, request: Request, control: Control | None = None) -> Result:
        """Scores `request.paths` against a task or a session. It costs budget, and no round."""
        if not request.paths or not (request.task or request.session_id):
            raise HomeinError("score_files needs `paths` (files or globs), and either `task` or `session_id`.")
        control = control or Control()

        def step(session: Session, project: Project, notes: list[str], scale: Scale) -> Outcome | None:
            ranker = self.projects.ranker(project, control)
            return score_files(session, request, project, self._model, control, notes, scale, ranker)

        return self._call("score_files", request, control, step)

    def session(self, session_id: str) -> Session:
        session = self.store.load(session_id)
        self.projects.check_served(Path(session.root))
        return session

    def events(self, session_id: str) -> list[Event]:
        """A session's whole log, one event a call."""
        return self.store.events(self.session(session_id).id)

    def counter(self, name: str = "") -> Counter:
        """The counter that new sessions get, or the one that an old session has."""
        name = name or self.settings.encoding
        with self._counter_lock:
            if name not in self._counters:
                counter = load_counter(name, self.settings.cache_dir)
                self._counters |= {name: counter, counter.name: counter}
            return self._counters[name]

    def build_index(self, control: Control | None = None) -> list[IndexStatus]:
        """Waits until every root is indexed."""
        statuses = []
        for project in self.projects.served():
            snapshot = project.snapshot(replace(control or Control(), patient=True))
            assert snapshot
            count, commits = len(snapshot.files), snapshot.history.total
            statuses.append(IndexStatus(project.root, count, count, len(snapshot.skipped), commits, project.folder))
        return statuses

    def index_status(self) -> list[IndexStatus]:
        """How much of each root is indexed, without indexing anything."""
        return [
            IndexStatus(project.root, *project.stored_counts(), project.folder) for project in self.projects.served()
        ]

    def _call(self, tool: str, request: Request, control: Control, step: Step) -> Result:
        """Works a call out from a session's last revision, and commits it only if that is still the last."""
        started = time.perf_counter()
        lock = self._locks[zlib.crc32(request.session_id.encode()) % SESSION_LOCKS]
        with lock if request.session_id else nullcontext():
            for _ in range(MAX_ATTEMPTS):
                notes: list[str] = []
                session, project, repeats = self._begin(request, notes)
                scale = Scale(self._cost, self.counter(session.counter), session, reply_cap(request, notes))
                try:
                    outcome = _answer(step, session, project, notes, scale)
                except IndexNotReadyError:
                    return _still_indexing(session, request, project)
                control.check_cancelled()
                event = _event(tool, request, session, outcome, started) | ({"repeats": repeats} if repeats else {})
                if self.store.commit(replace(outcome.session, revision=session.revision + 1), event):
                    return outcome.result
        raise HomeinError("Too many calls are changing this session at once. Call again.")

    def _begin(self, request: Request, notes: list[str]) -> tuple[Session, Project, str | None]:
        """The session as this call finds it, its project, and the earlier session of the same task."""
        if request.session_id:
            session = self.session(request.session_id)
            project = self.projects.at(Path(session.root))
            return informed(session, request, project, notes), project, None
        project = self.projects.named(request.root)
        session = open_session(request, str(project.root), self.settings, self.counter().name, notes)
        session = informed(session, request, project, notes)
        repeats = self.store.same_task(session.root, session.task) if session.task else None
        if repeats:
            notes.append(f"session {repeats} had the same task")
        if len(self.settings.roots) > 1:
            notes.append(f"root: {project.root}")
        return session, project, repeats


def _answer(step: Step, session: Session, project: Project, notes: list[str], scale: Scale) -> Outcome:
    """The step's outcome, or the free notice of a spent budget."""
    outcome = _mending(step, session, project, notes, scale) if session.remaining >= MIN_USEFUL_TOKENS else None
    return outcome or Outcome(scale.notice(session), replace(session, status="budget_exhausted"), {})


def _mending(step: Step, session: Session, project: Project, notes: list[str], scale: Scale) -> Outcome | None:
    """Runs a step, and once more on a new index if the old one turns out to be damaged."""
    for _ in range(2):
        try:
            return step(session, project, list(notes), scale)
        except IndexDamagedError:
            project.report_damage()
    raise HomeinError(f"The index in {project.folder} is damaged again after a rebuild. Check that disk.")


def _still_indexing(session: Session, request: Request, project: Project) -> Result:
    done, total = project.progress
    result = bare_result(replace(session, id=request.session_id, status="indexing"))
    again = {name: _masked(value) for name, value in request.given().items()}
    is_short = len(str(again).encode()) <= MAX_REPEATED_BYTES
    return replace(result, notes=[f"{done:,} of {total:,} files indexed"], next=again if is_short else None)


def _masked(value: object) -> object:
    return mask(value) if isinstance(value, str) else list(map(_masked, value)) if isinstance(value, list) else value


def _event(tool: str, request: Request, before: Session, outcome: Outcome, started: float) -> Event:
    result = outcome.result
    return {
        "tool": tool,
        "time": round(time.time(), 3),
        "milliseconds": round(1_000 * (time.perf_counter() - started), 1),
        "arguments": {name: _masked(value) for name, value in request.given().items()},
        "round": result.round,
        "status": result.status,
        "confidence": result.confidence,
        "tokens": result.budget.used - before.used,
        "used": result.budget.used,
        "files": result.files,
        "gaps": result.gaps,
        "finds": [{**vars(tally), "pattern": mask(tally.pattern)} for tally in result.tallies],
        **outcome.trace,
    }
