"""Runs the lookups that answer with tables, and keeps each one's place from page to page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from homein.lookup.answer import POSSIBLE_USAGES, Context, TableLookup, Tables
from homein.remarks import Remark
from homein.reply.tables import Table
from homein.sessions.state import Pending
from homein.workspace import mask


def _table_lookups() -> Mapping[str, TableLookup]:
    """They load on first use, so that a server's first search does not wait for them."""
    from homein.lookup.calls import calls
    from homein.lookup.changes.review import changes
    from homein.lookup.history import history
    from homein.lookup.overview.survey import overview
    from homein.lookup.usages import usages

    return {"changes": changes, "usages": usages, "history": history, "calls": calls, "overview": overview}


@dataclass(frozen=True)
class Asked:
    """One target of a lookup, and what is left of its answer."""

    pending: Pending
    answer: Tables
    is_unanswered: bool = False
    is_capped: bool = False  # also if that table was on an earlier page


def ask_all(lookups: Sequence[Pending], context: Context) -> list[Asked]:
    """Two targets may mean the same thing. Its tables come once."""
    asked: list[Asked] = []
    for pending in lookups:
        each, seen = _ask(pending, context), {table.key for table in tables_of(asked)}
        tables = [table for table in each.answer.tables if table.key not in seen]
        asked.append(replace(each, answer=replace(each.answer, tables=tables)))
    return asked


def _ask(pending: Pending, context: Context) -> Asked:
    answer = _table_lookups()[pending.lookup](pending.target, context)
    total = sum(len(table.items) for table in answer.tables)
    is_capped = any(table.is_capped for table in answer.tables)
    if not pending.offsets:
        return Asked(replace(pending, total=total), answer, is_unanswered=not answer.tables, is_capped=is_capped)
    tables = [
        replace(table, before=pending.offsets[table.key])
        for table in answer.tables
        if pending.offsets.get(table.key, table.size) < table.size
    ]
    notes = [] if total == pending.total else [Remark("answer_changed", lookup=pending.lookup, target=pending.target)]
    return Asked(replace(pending, total=total), Tables(tables, notes), is_capped=is_capped)


def tables_of(asked: Sequence[Asked]) -> list[Table[Any]]:
    """Possible uses come after the sure ones of every target."""
    tables = (table for each in asked for table in each.answer.tables)
    return sorted(tables, key=lambda table: table.kind == POSSIBLE_USAGES)


def left_of(asked: Sequence[Asked], reached: Sequence[int]) -> list[Pending]:
    """What `more` goes on with, given how far a page got into each of `tables_of(asked)`."""
    left, positions = [], dict(zip((table.key for table in tables_of(asked)), reached, strict=True))
    for each in asked:
        offsets = {table.key: at for table in each.answer.tables if (at := positions[table.key]) < table.size}
        if offsets:
            left.append(replace(each.pending, target=mask(each.pending.target), offsets=offsets))
    return left
