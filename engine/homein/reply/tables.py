"""Packs the tables of lookups. They share the room, so that a long one hides none of the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, TypeVar

from homein.remarks import Remark
from homein.reply.draft import Draft, Part
from homein.reply.pages import take
from homein.result import Row, Section

MIN_TABLE_TOKENS = 200  # with a smaller share, a reply would be all headings
FEW_ROWS = 5  # cost less than the call that would fetch them
Item = TypeVar("Item")


def _as_it_is(item: Any) -> Any:
    return item


@dataclass(frozen=True)
class Table(Generic[Item]):
    """Rows of one type under a heading. An empty one is an answer too."""

    kind: str
    target: str  # with the kind, it tells a table from the others of its answer
    heading: Remark
    items: Sequence[Item]
    row: Callable[[Item], Row] = _as_it_is  # called only when a page gets to the item
    is_capped: bool = False  # there may be more than `items`
    is_minor: bool = False  # it waits until the other tables are done
    first_page: int | None = None  # the most rows that come before `more` asks for the rest
    before: int = 0  # rows on earlier pages

    @property
    def key(self) -> str:
        return f"{self.kind} {self.target}"

    @property
    def size(self) -> int:
        """In steps of paging. A heading alone takes one."""
        return max(1, len(self.items))


def add_tables(draft: Draft, tables: Sequence[Table[Any]], share: float) -> list[int]:
    """How far into each table the host is after this page."""
    floor = draft.packed.room - int(share * draft.packed.room)
    reached = [table.before for table in tables]
    sections: dict[int, Section] = {}
    for is_minor in (False, True):
        tier = [at for at, table in enumerate(tables) if table.is_minor == is_minor]
        tier.sort(key=lambda at: tables[at].size - tables[at].before)  # what a short one leaves goes to the longer
        for done, at in enumerate(tier):
            room = draft.packed.room - floor
            fair = min(room, max(room // (len(tier) - done), MIN_TABLE_TOKENS))
            section, reached[at] = _add_table(draft, tables[at], fair)
            if section:
                sections[at] = section
                draft.packed.sections = [sections[at] for at in sorted(sections)]
        if any(reached[at] < _page_end(tables[at]) for at in tier):
            break
    return reached


def _page_end(table: Table[Any]) -> int:
    if table.before or not table.first_page or table.size <= table.first_page + FEW_ROWS:
        return table.size
    return table.first_page


def _add_table(draft: Draft, table: Table[Any], room: int) -> tuple[Section | None, int]:
    heading, total = draft.budget.say(table.heading), len(table.items)
    row_at = cache(lambda number: table.row(table.items[number - 1]))

    def part(numbers: list[int]) -> Part:
        rows = [_narrowed(row_at(number), draft.width) for number in numbers if number <= total]
        detail = _cut(heading, draft.width)
        return {"sections": [Section(table.kind, table.target, detail, rows, total, table.before, table.is_capped)]}

    taken, _ = take(draft, range(table.before + 1, _page_end(table) + 1), part, room)
    if taken:
        return part(taken)["sections"][0], taken[-1]
    if draft.packed.is_empty:
        draft.packed.passed_over.append(table.target)
        return None, table.before + 1
    return None, table.before


def _narrowed(row: Row, width: int) -> Row:
    long = {name: _cut(text, width) for name, text in vars(row).items() if isinstance(text, str) and len(text) > width}
    return replace(row, **long) if long else row


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[:width] + "…"
