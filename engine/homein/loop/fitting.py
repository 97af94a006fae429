"""Makes a result fit its cap, and charges it to the session."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from homein.loop.result import Budget, Cost, Result
from homein.loop.verdict import advice_for
from homein.sessions.session import Session
from homein.tokens import Counter

MIN_USEFUL_TOKENS = 120  # with less than this left, a session's budget is spent
NOTICE_TOKENS = 100
# A field of a result and how many of its items stay, in the order in which a reply gives them up.
_CUTS: tuple[tuple[str, int], ...] = (
    *{"gaps": 2, "terms": 1, "pointers": 3, "notes": 3, "questions": 3, "tallies": 3}.items(),
    *{"gaps": 1, "terms": 0, "skipped": 1, "file_gaps": 0, "next": 0, "notes": 1}.items(),
    *{"gaps": 0, "files": 0, "questions": 0, "pointers": 0, "tallies": 1, "skipped": 0, "notes": 0}.items(),
    ("tallies", 0),
)


def bare_result(session: Session) -> Result:
    """A result that says where a session stands, and no more."""
    return Result(
        session.id,
        session.task_type,
        session.round,
        session.max_rounds,
        session.status,
        session.confidence,
        Budget(session.limit, session.used, session.counter),
        advice=advice_for(session.status, session),
    )


class Scale:
    """Weighs results for one call."""

    def __init__(self, cost: Cost, counter: Counter, session: Session, cap: int) -> None:
        self.counter = counter
        self.cap = min(cap, session.remaining)
        self._cost: Callable[[Result], int] = lambda result: cost(result, counter)
        self._used = session.used

    def charged(self, result: Result) -> Result:
        """With its own cost in `used`. The reply states that figure, so the figure is part of the cost."""
        price = self._cost(replace(result, budget=replace(result.budget, used=self._used + self.cap)))
        for _ in range(3):
            result = replace(result, budget=replace(result.budget, used=self._used + price))
            price, charged = self._cost(result), price
            if price == charged:
                return result
        price = max(price, charged) + 1
        return replace(result, budget=replace(result.budget, used=self._used + price))

    def excess(self, charged: Result) -> int:
        return charged.budget.used - self._used - self.cap

    def trimmed(self, result: Result) -> Result | None:
        """The fullest version that fits, giving up what matters least first. Code and matches are not touched."""
        return next(
            (charged for charged in map(self.charged, _ever_shorter(result)) if self.excess(charged) <= 0), None
        )

    def notice(self, session: Session) -> Result:
        """The free reply of a session whose budget is spent, with what pointers fit."""
        result = bare_result(replace(session, status="budget_exhausted"))
        paths = [file.path for file in session.files[:3]]
        gaps = [f"{gap.path}:{gap.line}" for gap in session.gaps if gap.line][:2]
        while paths:
            notes = [f"best files: {', '.join(paths)}" + (f"; unread: {', '.join(gaps)}" if gaps else "")]
            if self._cost(replace(result, notes=notes)) <= NOTICE_TOKENS:
                return replace(result, notes=notes)
            (gaps or paths).pop()
        return result


def _ever_shorter(result: Result) -> Iterator[Result]:
    yield result
    result = replace(result, companions=(), notes=[_shortened(note, 240) for note in result.notes])
    yield result
    sent = {chunk.path for chunk in result.chunks}
    while spare := [file for file in result.files[1:] if file.path not in sent]:
        dropped = spare[-max(1, len(spare) // 8) :]
        result = replace(result, files=[file for file in result.files if file not in dropped])
        yield result
    notes = result.notes
    result = replace(result, tallies=sorted(result.tallies, key=lambda tally: not tally.lines))
    for name, keep in _CUTS:
        if name == "notes":
            kept = [_shortened(note, 120) for note in notes[:keep]]
            result = replace(result, notes=kept + [f"{len(notes) - keep} more notes"] * (0 < keep < len(notes)))
        elif name == "next":  # alone, the id runs the suggested refinement, but that takes a round
            bare = {key: value for key, value in (result.next or {}).items() if key in ("session_id", "more")}
            result = replace(result, next=bare if "more" in bare or result.status == "refine" else None)
        else:
            items = getattr(result, name)
            cut: Any = dict(list(items.items())[:keep]) if isinstance(items, dict) else items[:keep]
            result = replace(result, **{name: cut})
        yield result


def _shortened(note: str, length: int) -> str:
    return note if len(note) <= length else note[:length] + "…"
