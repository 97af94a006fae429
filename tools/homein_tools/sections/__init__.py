"""The tables of lookups as text. Each lookup has a module with the words of its headings and the lines of its rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from homein.result import Change, JoinedUsage, Landmark, Revision, Row, Section, Step, TestToRun, Usage
from homein_tools.sections import calls, changes, history, overview, usages

HEADINGS: dict[str, str | Callable[..., str]] = {
    **changes.HEADINGS,
    **history.HEADINGS,
    **usages.HEADINGS,
    **calls.HEADINGS,
    **overview.HEADINGS,
}
_ROWS: Mapping[type[Row], Callable[[Any], Iterable[str]]] = {
    Change: changes.change_lines,
    TestToRun: changes.test_lines,
    Revision: history.revision_lines,
    Usage: usages.usage_lines,
    JoinedUsage: usages.usage_lines,
    Step: calls.step_lines,
    Landmark: overview.landmark_lines,
}


def section_lines(section: Section) -> Iterator[str]:
    shown = len(section.rows)
    part = f" (rows {section.before + 1:,}-{section.before + shown:,} of {section.total:,})"
    yield section.detail + (part if shown < section.total else "")
    if section.rows:
        yield from _ROWS[type(section.rows[0])](section.rows)
