"""Asks each lookup, and the search, for its candidates."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from homein.call.opening import task_of
from homein.call.plan import Plan, plan_call
from homein.call.state import Call, IndexNotReadyError
from homein.call.tables import Asked, ask_all, tables_of
from homein.lookup.answer import Answer, Context, Lookup, Tables
from homein.lookup.paths import relative_globs
from homein.lookup.questions import Question, question_in
from homein.lookup.rows import targets_of
from homein.remarks import Remark
from homein.reply.candidate import Page, Selection
from homein.reply.tables import Table
from homein.request import Request
from homein.round.context import skipped_files
from homein.round.gathering import Round, gather_round
from homein.workspace import PathFilter, mask

LOOKUP_SECONDS = 30.0  # for the tables of one call; hosts give up at 60
TAKE_ROWS = ("read", "usages", "history")  # the arguments whose targets may be rows of an earlier reply


@dataclass(frozen=True)
class Gathered:
    plan: Plan
    answers: Sequence[Answer]
    asked: Sequence[Asked]
    round: Round | None
    fields: dict[str, Any]  # of the result, as far as they are known before packing
    is_question_open: bool = False  # the search stands in for a lookup, and cannot give its answer

    @property
    def pages(self) -> list[Page]:
        return [answer.page for answer in self.answers]

    @property
    def tables(self) -> list[Table[Any]]:
        return tables_of(self.asked)

    @property
    def selection(self) -> Selection | None:
        return self.round.selection if self.round else None


def gather(call: Call) -> Gathered:
    """A plain question goes to its lookup. If that does not know what it names, it is searched for after all."""
    request, notes = _with_targets_as_meant(call)
    question = question_in(request.task or request.query) if not (request.task and request.query) else None
    if question is None:
        return _gathered(call, request, notes)
    if direct := _asking(request, question):
        on_argument = (
            []
            if request.more
            else [Remark("ask_directly", name=question.lookup, value=getattr(direct, question.lookup))]
        )
        gathered = _gathered(call, direct, [*notes, *on_argument])
        own = [each for each in gathered.asked if each.pending.lookup == question.lookup]
        if not own or any(each.answer.is_ambiguous or not each.is_unanswered for each in own):
            return gathered
        notes += [note for each in own for note in each.answer.notes]
    notes.append(Remark("question_searched", name=question.lookup))
    return replace(_gathered(call, request, notes), is_question_open=True)


def _asking(request: Request, question: Question) -> Request | None:
    """The request with the question's lookup in place of its words."""
    given, targets = getattr(request, question.lookup), list(map(mask, question.targets))
    if not targets:
        return None
    argument: dict[str, Any] = {question.lookup: given or targets[0] if isinstance(given, str) else [*given, *targets]}
    return replace(request, task="", query="", **argument)


def _gathered(call: Call, request: Request, on_arguments: Sequence[Remark]) -> Gathered:
    session = call.session
    words = " ".join([*request.keywords, *request.questions, mask(request.query), task_of(request) or session.task])
    # Only a search waits for the index.
    snapshot = cache(
        lambda: call.snapshot(words, session.relevant, patterns=request.patterns, excludes=request.excludes)
    )
    plan = plan_call(
        session,
        request,
        call.show,
        lambda: snapshot().fingerprint + (call.semantic.progress(snapshot()) if call.semantic else 0),
    )
    lookups = _lookups() if plan.asked.by_name else ()
    answers = [answer for lookup in lookups if (answer := lookup(plan.asked, call.files, call.control))]
    paths = PathFilter(plan.asked.patterns, plan.asked.excludes)
    context = Context(call.files, call.control, paths, cache(call.whole_snapshot), time.monotonic() + LOOKUP_SECONDS)
    asked = ask_all(plan.asked.lookups, context)
    by_name: list[Answer | Tables] = [*answers, *(each.answer for each in asked)]
    wording = replace(session.wordings[-1], show=call.show) if plan.pages_search else plan.wording
    filters = wording or plan.asked
    echoes = [
        Remark("filter", name=name, globs=globs)
        for name in ("patterns", "excludes")
        if (globs := getattr(filters, name))
    ]
    notes = [*plan.notes, *on_arguments, *_on_find_options(request, plan), *echoes]
    if not (snapshot().files if wording else call.files.listing.files):
        notes.append(Remark("nothing_to_search"))
    notes += [note for answer in by_name for note in answer.notes]
    this_round, skipped = None, {}
    if wording:
        search = call.search(wording, snapshot())
        is_new = bool(plan.wording)
        this_round = gather_round(search, session, call.files, call.sent, call.say, call.budget.cap, is_new=is_new)
        notes += this_round.notes
        skipped = {} if wording.suggested else skipped_files(search)
        if pending := snapshot().pending:
            if not this_round.selection:
                raise IndexNotReadyError  # part of an index cannot say that something is not there
            total, seconds = len(snapshot().listing.files), call.files.project.progress.seconds_left
            notes.append(Remark("still_indexing", done=total - len(pending), total=total, seconds_left=seconds))
    fields = {name: value for answer in answers for name, value in answer.fields.items()}
    skipped |= {path: reason for answer in by_name for path, reason in answer.skipped.items()}
    return Gathered(
        plan,
        answers,
        asked,
        this_round,
        fields | {"notes": call.said(notes), "echoes": list(map(call.say, echoes)), "skipped": skipped},
    )


def _lookups() -> Sequence[Lookup]:
    """In the order in which they are packed, before any tables. A server's first search need not load them."""
    from homein.lookup.find.hits import find
    from homein.lookup.read import read

    return read, find


def _on_find_options(request: Request, plan: Plan) -> list[Remark]:
    if plan.asked.find:
        return request.context_lines()[1]
    idle = [name for name in ("context", "files_only") if getattr(request, name) and not plan.asked.files_only]
    return [Remark("only_with_find", names=idle)] if idle and not request.more else []


def _with_targets_as_meant(call: Call) -> tuple[Request, list[Remark]]:
    targets: dict[str, Any] = {}
    notes = []
    for name in TAKE_ROWS:
        rows = [targets_of(typed, call.session.listed, call.files) for typed in getattr(call.request, name)]
        targets[name] = [target for meant, _ in rows for target in meant]
        notes += [note for _, on_row in rows for note in on_row]
    for name in ("patterns", "excludes"):
        targets[name] = [relative_globs(typed, call.files) for typed in getattr(call.request, name)]
    return replace(call.request, **targets), notes
