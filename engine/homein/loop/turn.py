"""One call of `iterative_retrieve`, from its arguments to the reply and the session that follows."""

from dataclasses import dataclass, replace
from functools import cached_property

from homein.control import Control
from homein.index.project import Project
from homein.index.snapshot import Snapshot
from homein.loop import finding, reading, verdict
from homein.loop.fitting import MIN_USEFUL_TOKENS, Scale, bare_result
from homein.loop.opening import task_of
from homein.loop.parcel import MAX_ASKED_LINE, Parcel
from homein.loop.plan import plan_call
from homein.loop.request import MIN_REPLY_TOKENS, Request
from homein.loop.result import Result
from homein.loop.round import Round
from homein.loop.search import Search
from homein.loop.shelf import Shelf
from homein.ranking.model import Model
from homein.ranking.ranker import Ranker, fuse
from homein.sessions.session import Session, Status, Unfinished
from homein.workspace import PathFilter

RANKING_LENGTH = 20
NOTHING_TO_SEARCH = (
    "the root has no file to search: it is empty, or everything in it is ignored or skipped. "
    "A line such as `!src/` in a .homeinignore file brings back what git ignores"
)
FRAME_TOKENS = 70  # a reply's first line, advice and `next`
SEARCH_FRAME_TOKENS = 260  # its files and gaps
FIND_SHARE_BESIDE_SEARCH = 0.6
MAX_ATTEMPTS = 6
NARROW_WIDTHS = (2_000, 600, 200, 60, 20)  # for a line that is too long for a reply of its own
NOTHING_BY_NAME = "Check the spelling, or search with `task`."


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
        self,
        session: Session,
        request: Request,
        project: Project,
        model: Model,
        control: Control,
        notes: list[str],
        ranker: Ranker,
    ) -> None:
        self._session = session
        self._project = project
        self._control = control
        self._words = " ".join([*request.keywords, *request.questions, task_of(request) or session.task])
        self._model = model
        self._notes = notes
        self._shelf = Shelf(project, session.sent)
        self._plan = plan = plan_call(session, request, lambda: ranker.state(self._snapshot), notes)
        self._asked = asked = plan.asked
        reader = reading.Reader(self._shelf, control)
        for target in asked.read:
            reader.resolve(target)
        self._lookup = reader.lookup
        patterns, paths = list(map(finding.Pattern, asked.find)), PathFilter(asked.patterns, asked.excludes)
        self._findings = finding.scan(self._shelf, patterns, paths, control) if patterns else None
        wording = session.wordings[-1] if plan.pages_search else plan.wording
        self._search = Search(session, wording, self._snapshot, model, self._shelf, ranker=ranker) if wording else None
        if self._search and self._snapshot.pending and not verdict.is_credible(self._search):
            raise IndexNotReadyError  # part of an index cannot say that something is not there
        filters = wording or asked
        for name, globs in (("patterns", filters.patterns), ("excludes", filters.excludes)):
            notes += [f"{name}: {', '.join(globs)}"] * bool(globs)
        if not (self._search.snapshot.files if self._search else self._shelf.listing.files):
            notes.append(NOTHING_TO_SEARCH)

    @cached_property
    def _snapshot(self) -> Snapshot:
        snapshot = self._project.snapshot(self._control, self._words)
        if snapshot is None:
            raise IndexNotReadyError
        return snapshot

    def run(self, scale: Scale) -> Outcome | None:
        """None if what is left of the budget holds nothing of use."""
        outcome = self._fitted(scale)
        if outcome and not (self._plan.asked and _is_stuck(outcome)):
            return outcome
        for width in NARROW_WIDTHS:
            outcome = self._compose(scale, Parcel(self._shelf, scale.counter, 0, width, insist=True))
            if charged := scale.trimmed(outcome.result):
                return _charged(outcome, charged)
        if scale.cap < MIN_REPLY_TOKENS:
            return None
        self._pass_over_first()
        return self._fitted(scale)

    def _fitted(self, scale: Scale) -> Outcome | None:
        room = scale.cap - FRAME_TOKENS - (min(SEARCH_FRAME_TOKENS, scale.cap // 4) if self._search else 0)
        width = min(MAX_ASKED_LINE, max(scale.cap, MIN_REPLY_TOKENS) * 2 // 3)
        for attempts_left in range(MAX_ATTEMPTS, -1, -1):
            parcel = Parcel(self._shelf, scale.counter, room if attempts_left else 0, width)
            outcome = self._compose(scale, parcel)
            full = scale.charged(outcome.result)
            excess = scale.excess(full)
            if excess <= 0:
                return _charged(outcome, full)
            # The rest of the reply gives way before the code is gone.
            must_trim = room - excess < scale.cap // 3 or not attempts_left
            if must_trim and (trimmed := scale.trimmed(outcome.result)):
                return _charged(outcome, trimmed)
            room -= max(parcel.room, 0) + min(excess + 10, max(room // 3, 10))
        return None

    def _pass_over_first(self) -> None:
        """Leaves out a file whose path alone fills the reply, so that `more` gets past it."""
        asked = self._asked
        if self._lookup.passages:
            path = self._lookup.passages.pop(0)[1].document.path
            self._asked = replace(asked, outline_offset=0)
        elif self._findings and (hits := self._findings.hits[asked.find_offset :]):
            path = hits[0][0]
            self._asked = replace(asked, find_offset=asked.find_offset + sum(other == path for other, _ in hits))
        else:
            return
        self._notes.insert(0, f"left out …{path[-30:]}: its path needs a larger max_tokens")

    def _compose(self, scale: Scale, parcel: Parcel) -> Outcome:
        """Fills a parcel, with what was asked for by name first, and judges where that leaves the session."""
        plan, session = self._plan, self._session
        result, left = self._pack_by_name(parcel)
        trace: dict[str, object] = {}
        this_round = Round(self._search, session, parcel, is_new=bool(plan.wording)) if self._search else None
        if this_round:
            result, trace = this_round.fill(result), this_round.trace()
            session = replace(this_round.session, searched=[*session.searched, *filter(None, [plan.signature])])
        chunks, sent, pointers = parcel.seal()
        result = replace(result, chunks=chunks, pointers=pointers)
        is_starved = scale.cap == session.remaining and parcel.room < MIN_USEFUL_TOKENS
        if this_round:  # a page without code is the last one
            left = replace(left, search=this_round.has_more and bool(chunks or plan.wording or is_starved))
        elif not plan.asked:
            left = session.unfinished
        skipped = {**session.skipped, **result.skipped}
        session = replace(session, sent=[*session.sent, *sent], unfinished=left, skipped=skipped)
        session = self._settled(this_round.with_questions(session) if this_round else session, parcel)
        status = "budget_exhausted" if is_starved and left else self._status(session, result, this_round)
        session = replace(session, status=status)
        trace |= {"sent": sent, "deduplicated": pointers, "saved": parcel.saved, "dropped": parcel.dropped[:20]}
        return Outcome(self._finished(result, session), session, trace)

    def _pack_by_name(self, parcel: Parcel) -> tuple[Result, Unfinished]:
        """What fits of `read` and `find`, and what is left of them."""
        asked, lookup = self._asked, self._lookup
        outlines, unread, offset = reading.pack(lookup.passages, parcel, asked.outline_offset, resend=asked.resend)
        left = replace(asked, read=unread, outline_offset=offset, find=[], find_offset=0)
        notes = [*self._notes, *lookup.notes]
        result = replace(bare_result(self._session), outlines=outlines, skipped=lookup.skipped, notes=notes)
        if findings := self._findings:
            share = FIND_SHARE_BESIDE_SEARCH if self._search else 1.0
            matches, offset = finding.page(findings, asked.find_offset, parcel, share)
            if offset < len(findings.hits):
                left = replace(left, find=findings.fruitful, find_offset=offset)
            result = replace(
                result,
                matches=matches,
                total_matches=len(findings.hits),
                matches_before=asked.find_offset,
                tallies=findings.tallies,
                skipped={**result.skipped, **findings.skipped},
            )
        return result, left

    def _settled(self, session: Session, parcel: Parcel) -> Session:
        """Closes the gaps that the host now has the lines for, or has tried to read, and weighs what it has."""
        tried = set(self._asked.read) if not session.unfinished.read else set()
        gaps = [
            gap for gap in session.gaps if gap.target not in tried and not (gap.line and parcel.has(gap.path, gap.line))
        ]
        paths = {sent.path for sent in session.sent} | set(parcel.paths)
        paths |= {copy for file in session.files if file.path in paths for copy in file.copies}
        return replace(session, gaps=gaps, confidence=verdict.confidence_of(session, paths, self._model))

    def _status(self, session: Session, result: Result, this_round: Round | None) -> Status:
        if self._plan.refused:
            return self._plan.refused
        left = session.unfinished
        trouble = self._trouble(session, result, this_round)
        if not trouble and not (left.read or left.find) and (not session.round or verdict.is_sufficient(session)):
            return "sufficient"
        return "rounds_exhausted" if session.round >= session.max_rounds else trouble or "refine"

    def _trouble(self, session: Session, result: Result, this_round: Round | None) -> Status | None:
        """What went wrong with this call, however well the session stands."""
        if this_round:
            is_barren = not result.chunks and (session.round > 1 or self._plan.pages_search)
            return this_round.status or ("stagnant" if is_barren else None)
        if self._lookup.ambiguous:
            return "ambiguous"
        return None if _has_content(result) or session.unfinished.read or result.total_matches else "not_found"

    def _next(self, session: Session) -> dict[str, object] | None:
        left, status = session.unfinished, session.status
        if status == "budget_exhausted":
            return None
        if left.read or left.find:
            return {"session_id": session.id, "more": True}
        if status == "not_found" and self._search and (queries := verdict.rewritten_queries(self._search)):
            return {"session_id": session.id, "query": queries[0]}
        suggestion = verdict.suggestion(session)
        must_read = "read" in suggestion and any(gap.critical and gap.target for gap in session.gaps)
        if status == "refine" or (status == "rounds_exhausted" and must_read):
            return {"session_id": session.id, **suggestion}
        return None

    def _finished(self, result: Result, session: Session) -> Result:
        status, refused = session.status, self._plan.refused
        in_full = bool(self._search or refused) or status == "budget_exhausted"
        nothing_by_name = status == "not_found" and not self._search
        return replace(
            result,
            round=session.round,
            status=status,
            confidence=session.confidence,
            advice=NOTHING_BY_NAME if nothing_by_name else verdict.advice_for(status, session),
            has_more=bool(session.unfinished),
            next=self._next(session),
            files=result.files or (session.files[:3] if refused else ()),
            ranking=[path for path in fuse(session.lists) if not session.rejects(path)][:RANKING_LENGTH],
            gaps=session.gaps if in_full else [gap for gap in session.gaps if gap.critical],
            questions=session.questions if in_full else (),
        )


def _has_content(result: Result) -> bool:
    return bool(result.chunks or result.pointers or result.outlines or result.matches)


def _is_stuck(outcome: Outcome) -> bool:
    """Whether `more` would only bring the same empty page again."""
    left = outcome.session.unfinished
    return bool(left.read or left.find) and not _has_content(outcome.result)


def _charged(outcome: Outcome, result: Result) -> Outcome:
    return replace(outcome, result=result, session=replace(outcome.session, used=result.budget.used))
