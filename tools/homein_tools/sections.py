"""The tables of lookups as text: the words of each heading, and the lines of each type of row."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from homein.result import Revision, Row, Section
from homein_tools.phrases import plural

_CUTS = {
    "long": "capped at the newest",
    "late": "git ran out of time, so older ones may be missing",
    "failed": "git failed before the end, so older ones may be missing",
}


def section_lines(section: Section) -> Iterator[str]:
    shown = len(section.rows)
    part = f" ({section.before + 1:,}-{section.before + shown:,} shown)" if shown < section.total else ""
    yield section.detail + part
    if section.rows:
        yield from _ROWS[type(section.rows[0])](section.rows)


def _history_of(target: str, count: int, is_edited: bool, is_shallow: bool, cut: str) -> str:
    is_new = is_edited and not count and not cut
    parts = (
        "not committed yet" if is_new else plural(count, "commit"),
        _CUTS.get(cut, ""),
        "it has uncommitted edits" if is_edited and not is_new else "",
        "the clone is shallow, so the oldest may stand for earlier ones" if is_shallow and not is_new else "",
    )
    return f"history of {target}: {'; '.join(filter(None, parts))}"


def _revisions(rows: Sequence[Revision]) -> Iterator[str]:
    return (f"  {row.commit} {row.date} {row.subject}" for row in rows)


HEADINGS: dict[str, str | Callable[..., str]] = {"history_of": _history_of}
_ROWS: Mapping[type[Row], Callable[[Any], Iterable[str]]] = {Revision: _revisions}
