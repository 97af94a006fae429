"""What a call of `iterative_retrieve` amounts to: a round or not, and what it asks for by name."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from homein.errors import HomeinError
from homein.remarks import Remark
from homein.reply.sent import checksum
from homein.request import Request
from homein.result import Show, Status
from homein.round.suggestion import suggested_arguments
from homein.sessions.state import Pending, Session, Unfinished, Wording
from homein.workspace import mask


@dataclass(frozen=True)
class Plan:
    asked: Unfinished
    wording: Wording | None = None  # of the round that the call spends
    signature: str = ""  # of that round
    refused: Status | None = None  # why what was asked for does not run
    notes: Sequence[Remark] = ()

    @property
    def pages_search(self) -> bool:
        """Whether `more` goes on with the last search. What was asked for by name is finished first."""
        return self.asked.search and not (self.wording or self.asked.by_name)


def plan_call(session: Session, request: Request, show: Show, fingerprint: Callable[[], int]) -> Plan:
    """`fingerprint` waits for the index, so only a round calls it."""
    if not request.is_round:
        return _without_round(_by_name(session, request), request)
    if not session.task:
        raise HomeinError("This session has no task yet. Pass `task` or `query` to search, or use `find` or `read`.")
    if session.round >= session.max_rounds:
        return Plan(_by_name(session, request), refused="rounds_exhausted")
    suggestion = suggested_arguments(session)
    wording = replace(_wording(session, request, suggestion), show=show)
    asked = _by_name(session, request, () if request.has_wording else suggestion.get("read", ()))
    signature = _signature(session, wording, fingerprint())
    if signature not in session.searched:
        return Plan(asked, wording, signature)
    if request.more:  # hosts repeat a call's arguments beside `more`
        return _without_round(asked, request)
    return Plan(asked, refused="stagnant", notes=[Remark("same_search")])


def _without_round(asked: Unfinished, request: Request) -> Plan:
    if request.more and not asked:
        return Plan(asked, refused="stagnant", notes=[Remark("no_more")])
    return Plan(asked)


def _wording(session: Session, request: Request, suggestion: Mapping[str, list[str]]) -> Wording:
    """The call's own words, or without any, the server's."""
    query = mask("\n".join(dict.fromkeys(filter(None, (request.task, request.query)))))
    if request.has_wording:
        keywords, questions = list(map(mask, request.keywords)), list(map(mask, request.questions))
    else:
        keywords, questions = suggestion.get("keywords", []), suggestion.get("questions", [])
    suggested = bool(session.round) and not query and keywords == suggestion.get("keywords", [])
    if not session.round and not query and session.task != " ".join([*questions, *keywords]):
        query = session.task
    return Wording(query, keywords, questions, list(request.patterns), list(request.excludes), suggested)


def _signature(session: Session, wording: Wording, fingerprint: int) -> str:
    """The same for the same search of the same tree under the same verdicts."""
    # To ask for the server's refinement is to ask for the next step, which no earlier round has taken.
    step = session.round if wording.suggested and not wording.keywords else 0
    lists = (wording.keywords, wording.questions, wording.patterns, wording.excludes)
    search = (
        wording.query.lower().split(),
        *map(sorted, lists),
        step,
        *([wording.show] if wording.show != "code" else []),
    )
    state = (sorted(session.relevant), sorted(session.irrelevant + session.irrelevant_globs), fingerprint)
    return hashlib.sha256(repr((search, state)).encode()).hexdigest()[:16]


def _by_name(session: Session, request: Request, suggested_reads: Sequence[str] = ()) -> Unfinished:
    """The call's own lookups, and with `more` the rest of earlier ones."""
    read, left = [*request.read, *suggested_reads], session.unfinished
    lookups = {f"{name} {target}": Pending(name, target) for name, target in request.lookups}
    sought = [*request.find, *(["files_only"] if request.lists_files else [])]
    marks = {item: checksum(mask(item)) for item in (*read, *sought, *lookups)}
    context, _ = request.context_lines()
    if request.more and (left or left.origin) and all(marks[item] in left.origin for item in sought):
        from homein.lookup.find.paging import restored  # a server's first search need not load `find`

        new = [target for target in read if marks[target] not in left.origin]
        asked = {key: pending for key, pending in lookups.items() if marks[key] not in left.origin}
        origin = [*left.origin, *(marks[item] for item in (*new, *asked))]
        left = replace(left, find=restored(left, request.find), context=context or left.context)
        return replace(left, read=[*left.read, *new], lookups=[*left.lookups, *asked.values()], origin=origin)
    return Unfinished(
        read=read,
        resend=request.resend,
        find=list(request.find),
        patterns=list(request.patterns),
        excludes=list(request.excludes),
        origin=list(marks.values()),
        lookups=list(lookups.values()),
        context=context,
        files_only=request.lists_files,
    )
