"""One call of `iterative_retrieve`, from its arguments to the reply and the session that follows."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from homein.control import Control
from homein.errors import HomeinError
from homein.index.project import Project
from homein.index.snapshot import Snapshot
from homein.loop import finding, reading, verdict
from homein.loop.fitting import MIN_USEFUL_TOKENS, Scale, bare_result
from homein.loop.parcel import Parcel
from homein.loop.request import Request
from homein.loop.result import Result
from homein.loop.round import Round
from homein.loop.search import Search
from homein.loop.shelf import Shelf
from homein.ranking.model import Model
from homein.ranking.ranker import fuse
from homein.sessions.session import Session, Status, Unfinished, Wording
from homein.workspace import PathFilter, mask

RANKING_LENGTH = 20
FRAME_TOKENS = 70  # a reply's first line, advice and `next`
SEARCH_FRAME_TOKENS = 260  # its files and gaps
FIND_SHARE_BESIDE_SEARCH = 0.6
MAX_ATTEMPTS = 6


@dataclass(frozen=True)
class Outcome:
    """A reply, the session once it is sent, and what the trace keeps of it."""

    result: Result
    session: Session
    trace: dict[str, object]


class IndexNotReadyError(Exception):
    """Nothing could be searched in time."""


class Turn:
    """Gathers once, then composes the reply for less and less room until it fits."""

    def __init__(
        self, session: Session, request: Request, project: Project, model: Model, control: Control, notes: list[str]
    ) -> None:
        self._session = session
        self._project = project
        self._control = control
        self._model = model
        self._notes = notes
        self._shelf = Shelf(project, session.sent)
        self._refused: Status | None = None  # why a round that was asked for does not run
        self._wording, self._signature = self._plan_round(request)
        self._asked = self._by_name(request)
        reader = reading.Reader(self._shelf, control)
        for target in self._asked.read:
            reader.resolve(target)
        self._lookup = reader.lookup
        paths = PathFilter(self._asked.patterns, self._asked.excludes)
        patterns = [finding.Pattern(written) for written in self._asked.find]
        self._findings = finding.scan(self._shelf, patterns, paths, control) if patterns else None
        self._search: Search | None = None
        if wording := self._wording or (session.wordings[-1] if self._asked.search else None):
            self._search = Search(session, wording, self._snapshot, model, self._shelf)
        filters = self._wording or self._asked
        notes += [
            f"{name}: {', '.join(globs)}"
            for name, globs in (("patterns", filters.patterns), ("excludes", filters.excludes))
            if globs
        ]

    @cached_property
    def _snapshot(self) -> Snapshot:
        snapshot = self._project.snapshot(self._control)
        if snapshot is None:
            raise IndexNotReadyError
        return snapshot

    def _plan_round(self, request: Request) -> tuple[Wording | None, str]:
        session = self._session
        self._suggested = verdict.suggestion(session) if request.is_round and not request.has_wording else {}
        if not request.is_round:
            return None, ""
        if not session.task:
            raise HomeinError(
                "This session has no task yet. Pass `task` or `query` to search, or use `find` or `read`."
            )
        if session.round >= session.max_rounds:
            self._refused, self._suggested = "rounds_exhausted", {}
            return None, ""
        query = mask("\n".join(dict.fromkeys(filter(None, (request.task, request.query)))))
        keywords = self._suggested.get("keywords", list(map(mask, request.keywords)))
        questions = self._suggested.get("questions", list(map(mask, request.questions)))
        suggested = bool(session.round) and not query and keywords == verdict.suggestion(session).get("keywords", [])
        if not session.round and not request.query and session.task != " ".join([*questions, *keywords]):
            query = query or session.task
        wording = Wording(query, keywords, questions, list(request.patterns), list(request.excludes), suggested)
        # To ask for the server's refinement is to ask for the next step, which no earlier round has taken.
        step = session.round if suggested and not keywords else 0
        same = (
            " ".join(query.lower().split()),
            *map(sorted, (keywords, questions, wording.patterns, wording.excludes)),
            step,
        )
        state = (sorted(session.relevant), sorted(session.irrelevant), self._snapshot.fingerprint)
        signature = hashlib.sha256(repr((same, state)).encode()).hexdigest()[:16]
        if signature in session.searched:
            self._refused = "stagnant"
            self._notes.append("the same search of an unchanged tree; it cost no round")
            return None, ""
        return wording, signature

    def _by_name(self, request: Request) -> Unfinished:
        """What the call asks for beside a round: its own `read` and `find`, or the rest of earlier ones."""
        read = [*request.read, *self._suggested.get("read", ())]
        asked = Unfinished(
            read, 0, request.resend, list(request.find), 0, list(request.patterns), list(request.excludes)
        )
        if not request.more:
            return asked
        left = self._session.unfinished
        if not left:
            self._notes.append("there is no more of the last search, `find` or `read`")
            self._refused = self._refused or (None if asked or self._wording else "stagnant")
            return asked
        if asked.find and asked.find != left.find:
            return asked
        new_reads = [] if left.read else read
        return replace(
            left, read=[*left.read, *new_reads], search=left.search and not (left.read or left.find or self._wording)
        )

    def run(self, scale: Scale) -> Outcome | None:
        """None if not even the barest reply fits."""
        room = scale.cap - FRAME_TOKENS - (min(SEARCH_FRAME_TOKENS, scale.cap // 4) if self._search else 0)
        for attempt in range(MAX_ATTEMPTS, -1, -1):
            outcome, spare = self._compose(scale, room if attempt else 0)
            full = scale.charged(outcome.result)
            excess = scale.excess(full)
            charged = full if excess <= 0 else None
            if excess > 0 and (room - excess < scale.cap // 3 or not attempt):
                charged = scale.trimmed(outcome.result)  # the rest of the reply gives way before the code is gone
            if charged:
                return replace(outcome, result=charged, session=replace(outcome.session, used=charged.budget.used))
            room -= spare + min(excess + 10, max(room // 3, 10))
        return None

    def _compose(self, scale: Scale, room: int) -> tuple[Outcome, int]:
        """The reply for a given room, and how much of the room it left unused."""
        asked, session = self._asked, self._session
        parcel = Parcel(self._shelf, scale.counter, room)
        outlines, unread, outline_offset = reading.pack(
            self._lookup.passages, parcel, asked.outline_offset, resend=asked.resend
        )
        left = replace(asked, read=unread, outline_offset=outline_offset, find=[], find_offset=0, search=False)
        result = replace(
            bare_result(session),
            outlines=outlines,
            skipped=self._lookup.skipped,
            notes=[*self._notes, *self._lookup.notes],
        )
        if findings := self._findings:
            share = FIND_SHARE_BESIDE_SEARCH if self._search else 1.0
            matches, offset = finding.page(findings, asked.find_offset, parcel, int(parcel.room * share))
            if offset < len(findings.hits):
                left = replace(left, find=asked.find, find_offset=offset)
            skipped = {**result.skipped, **findings.skipped}
            result = replace(
                result,
                matches=matches,
                total_matches=len(findings.hits),
                matches_before=asked.find_offset,
                tallies=findings.tallies,
                skipped=skipped,
            )
        trace: dict[str, object] = {}
        found: Status | None = None
        this_round = Round(self._search, session, parcel, is_new=self._wording is not None) if self._search else None
        if this_round:
            session, result, trace, found = (
                this_round.session,
                this_round.fill(result),
                this_round.trace(),
                this_round.status,
            )
            session = replace(session, searched=[*session.searched, *filter(None, [self._signature])])
            left = replace(left, search=this_round.has_more)
        elif not asked:
            left = session.unfinished
        chunks, sent, pointers = parcel.seal()
        session = replace(
            session, sent=[*session.sent, *sent], unfinished=left, skipped={**session.skipped, **result.skipped}
        )
        session = self._settled(session, parcel, this_round)
        result = replace(result, chunks=chunks, pointers=pointers)
        if this_round and self._wording and session.round > 1 and not chunks and not found:
            found = "stagnant"
        cut_short = scale.cap == self._session.remaining and (parcel.room < MIN_USEFUL_TOKENS and bool(left))
        session = replace(session, status="budget_exhausted" if cut_short else self._status(session, result, found))
        trace |= {"sent": sent, "deduplicated": pointers, "saved": parcel.saved, "dropped": parcel.dropped[:20]}
        return Outcome(self._finished(result, session), session, trace), max(parcel.room, 0)

    def _settled(self, session: Session, parcel: Parcel, this_round: Round | None) -> Session:
        """Closes the gaps and questions that the host now has the lines for, and weighs what it has."""
        if this_round:
            session = this_round.with_questions(session)
        gaps = [gap for gap in session.gaps if not gap.line or not parcel.has(gap.path, gap.line)]
        paths = {sent.path for sent in session.sent} | set(parcel.paths)
        paths |= {copy for file in session.files if file.path in paths for copy in file.copies}
        return replace(session, gaps=gaps, confidence=verdict.confidence_of(session, paths, self._model))

    def _status(self, session: Session, result: Result, found: Status | None) -> Status:
        left = session.unfinished
        empty = not (result.chunks or result.pointers or result.outlines or result.matches or left.read or left.find)
        if not self._search and not self._refused:
            found = "ambiguous" if self._lookup.ambiguous else "not_found" if empty else None
        if self._refused:
            return self._refused
        if not found and not (left.read or left.find) and (not session.round or verdict.is_sufficient(session)):
            return "sufficient"
        if session.round >= session.max_rounds:
            return "rounds_exhausted"
        return found or "refine"

    def _finished(self, result: Result, session: Session) -> Result:
        left, status = session.unfinished, session.status
        arguments: dict[str, object] | None = None
        if (left.read or left.find) and status != "budget_exhausted":
            arguments = {"more": True}
        elif status == "refine" or (
            status == "rounds_exhausted" and any(gap.critical and gap.target for gap in session.gaps)
        ):
            arguments = dict(verdict.suggestion(session))
        elif status == "not_found" and self._search and (queries := verdict.rewritten_queries(self._search)):
            arguments = {"query": queries[0]}
        shown = self._search is not None or self._refused is not None or status == "budget_exhausted"
        return replace(
            result,
            round=session.round,
            status=status,
            confidence=session.confidence,
            advice=verdict.advice_for(status, session),
            has_more=bool(left),
            next=None if arguments is None else {"session_id": session.id, **arguments},
            files=result.files or (session.files[:3] if self._refused else ()),
            ranking=[path for path in fuse(session.lists) if path not in session.irrelevant][:RANKING_LENGTH],
            gaps=session.gaps if shown else [gap for gap in session.gaps if gap.critical],
            questions=session.questions if shown else (),
        )
