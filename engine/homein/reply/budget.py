"""The tokens of one reply: what its parts cost as they are rendered, what gives way, and what the session pays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from homein.remarks import Remark, Say
from homein.reply.length import BYTES, MAX_REPLY_BYTES, shorter_cap
from homein.request import MIN_REPLY_TOKENS
from homein.result import Budget, Cost, Result, Show
from homein.sessions.state import Session
from homein.tokens import Counter

MIN_USEFUL_TOKENS = 120  # with less than this left, a session's budget is spent
NOTICE_TOKENS = 100
FRAME_TOKENS = 45  # for what is only known after packing: the status, its advice, and a `next` that says `more`
LEAST_SHARE = 1 / 3  # of the cap: the rest of a reply gives way before its results have less
LONG_NOTE, SHORT_NOTE = 240, 120  # characters, when a reply is over its cap
# A field of a result and how many of its items stay, in the order in which a reply gives them up.
_CUTS: tuple[tuple[str, int], ...] = (
    *(("gaps", count) for count in (4, 3)),
    *{"gaps": 2, "terms": 1, "pointers": 3, "notes": 3, "questions": 3, "tallies": 3}.items(),
    *{"gaps": 1, "terms": 0, "skipped": 1, "file_gaps": 0, "next": 0, "notes": 1}.items(),
    *{"gaps": 0, "files": 0, "questions": 0, "pointers": 0, "tallies": 1, "skipped": 0, "notes": 0}.items(),
    ("tallies", 0),
)


def bare_result(session: Session) -> Result:
    """A result that says where a session stands, and no more."""
    budget = Budget(session.limit, session.used, session.counter)
    stands = (session.round, session.max_rounds, session.status, session.confidence)
    return Result(session.id, session.task_type, *stands, budget, located=session.located)


@dataclass(frozen=True)
class ReplyBudget:
    """It knows no sizes of its own: every price comes from the caller's `cost`."""

    cost: Cost
    counter: Counter
    say: Say
    session: Session  # as the call found it
    max_tokens: int
    show: Show
    tree: str = ""  # in every reply, however tight

    @property
    def cap(self) -> int:
        return min(self.max_tokens, self.session.remaining)

    @property
    def ceiling(self) -> int:
        """How far the session's limit can be raised. 0 if that would not buy another reply."""
        return self.session.ceiling if self.session.ceiling - self.session.limit >= MIN_USEFUL_TOKENS else 0

    @property
    def longest_line(self) -> int:
        """In characters. Even the smallest reply holds a line of this length."""
        return max(self.cap, MIN_REPLY_TOKENS) * 2 // 3

    @cached_property
    def _bare(self) -> tuple[Result, int]:
        bare = replace(bare_result(self.session), show=self.show, tree=self.tree)
        return bare, self.cost(bare, self.counter)

    def price(self, part: Mapping[str, Any]) -> int:
        """What some fields add to a reply."""
        return self.cost(replace(self._bare[0], **part), self.counter) - self._bare[1]

    @property
    def most(self) -> int:
        """The room for results in a reply that says nothing else."""
        return self.cap - self._bare[1] - FRAME_TOKENS

    def room(self, beside: Mapping[str, Any], reserved: int) -> int:
        """The room for results beside some other fields, with more tokens reserved for what is not known yet."""
        return min(self.most, max(self.most - self.price(beside) - reserved, int(LEAST_SHARE * self.cap)))

    def charged(self, result: Result) -> Result | None:
        """The fullest version within the cap, with its own cost in `used`. Results are not touched."""
        versions = map(self._with_own_cost, self._ever_shorter(replace(result, tree=self.tree)))
        return next((version for version in versions if version.budget.used <= self.session.used + self.cap), None)

    def narrowed(self, result: Result) -> "ReplyBudget | None":
        """A budget to try again with, if the result is longer than hosts pass on."""
        if (length := self.cost(result, BYTES)) <= MAX_REPLY_BYTES or self.cap <= MIN_REPLY_TOKENS:
            return None
        cap = shorter_cap(result.budget.used - self.session.used, length)
        return replace(self, max_tokens=max(cap, MIN_REPLY_TOKENS))

    def _with_own_cost(self, result: Result) -> Result:
        """The reply states its cost, so that figure is part of the cost."""

        def stating(price: int) -> Result:
            return replace(result, budget=replace(result.budget, used=self.session.used + price))

        price = self.cost(stating(self.cap), self.counter)
        for _ in range(3):
            price, stated = self.cost(stating(price), self.counter), price
            if price == stated:
                return stating(price)
        return stating(max(price, stated) + 1)

    def notice(self) -> Result:
        """The free reply of a session whose budget is spent, with as many pointers as it holds."""
        session = replace(self.session, status="budget_exhausted")
        result = replace(bare_result(session), advice=self.say(Remark("budget_exhausted", ceiling=self.ceiling)))
        paths = [file.path for file in session.files[:3]]
        unread = [f"{gap.path}:{gap.line}" for gap in session.gaps if gap.line][:2]
        while paths:
            fuller = replace(result, notes=[self.say(Remark("best_files", paths=paths, unread=unread))])
            if self.cost(fuller, self.counter) <= NOTICE_TOKENS:
                return fuller
            (unread or paths).pop()
        return result

    def _ever_shorter(self, result: Result) -> Iterator[Result]:
        yield result
        result = replace(result, companions=(), notes=[_shortened(note, LONG_NOTE) for note in result.notes])
        yield result
        sent = {chunk.path for chunk in result.chunks} | {place.path for place in result.places}
        while spare := [file for file in result.files[1:] if file.path not in sent]:
            dropped = spare[-max(1, len(spare) // 8) :]
            result = replace(result, files=[file for file in result.files if file not in dropped])
            yield result
        notes = result.notes
        result = replace(result, tallies=sorted(result.tallies, key=lambda tally: not tally.lines))
        for name, keep in _CUTS:
            if name == "notes":
                kept = [_shortened(note, SHORT_NOTE) for note in notes[:keep]]
                rest = [self.say(Remark("more_notes", count=len(notes) - keep))] if 0 < keep < len(notes) else []
                result = replace(result, notes=kept + rest)
            elif name == "next":  # alone, the id runs the suggested refinement, but that takes a round
                bare = {
                    key: value for key, value in (result.next or {}).items() if key in ("session_id", "more", "show")
                }
                result = replace(result, next=bare if "more" in bare or result.status == "refine" else None)
            else:
                items = getattr(result, name)
                cut: Any = dict(list(items.items())[:keep]) if isinstance(items, dict) else items[:keep]
                result = replace(result, **{name: cut})
            yield result


def _shortened(note: str, length: int) -> str:
    return note if len(note) <= length else note[:length] + "…"
