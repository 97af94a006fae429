"""Packs a lookup's candidates in order, as far as the room goes."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice, tee
from typing import TypeVar

from homein.reply.blocks import block_end, function_at
from homein.reply.candidate import Candidate, Page, Stop
from homein.reply.draft import MAX_ASKED_LINE, MAX_FOUND_LINE, Draft, Part
from homein.reply.excerpts import Piece
from homein.result import Match, Outline, PathCount

NARROW_WIDTHS = (MAX_ASKED_LINE, MAX_FOUND_LINE, 200, 60, 20)  # for a line that is too long for a reply of its own
MAX_CHARACTERS_A_TOKEN = 16  # on average; it spares counting text that has no chance
MAX_UNSPLIT_TOKENS = 400  # a shorter passage is not split between two pages
WIDTH_A_LINE = 10  # a hit that has to be narrowed loses lines around it too
Item = TypeVar("Item")


def add_page(draft: Draft, page: Page, share: float) -> Stop | None:
    candidates, before = iter(page.candidates), page.entries_before
    for candidate in candidates:
        if candidate.match:
            return _add_matches(draft, chain([candidate], candidates), share)
        if candidate.outline_kind == "too_long":
            stop = _add_passage(draft, candidate, before, resend=page.resend)
        else:
            stop = _add_outline(draft, candidate, before)
        if stop and not draft.packed.is_empty:
            return stop
        if stop:
            draft.packed.passed_over.append(candidate.path)
        before = 0
    return None


def _add_matches(draft: Draft, candidates: Iterable[Candidate], share: float) -> Stop | None:
    def part(some: list[Candidate]) -> Part:
        rows = [candidate.match for candidate in some]
        return {
            "matches": [_narrowed(row, draft.width) for row in rows if isinstance(row, Match)],
            "paths": [row for row in rows if isinstance(row, PathCount)],
        }

    candidates, again = tee(candidates)
    taken, following = take(draft, candidates, part, int(share * draft.packed.room))
    shown = part(taken)
    draft.packed.matches += shown["matches"]
    draft.packed.paths += shown["paths"]
    if following and draft.packed.is_empty:
        draft.packed.passed_over.append(following.path)
        return _add_matches(draft, (other for other in again if other.path != following.path), share)
    return Stop(taken[-1].position + 1 if taken else following.position) if following else None


def _add_passage(draft: Draft, candidate: Candidate, entries_before: int, *, resend: bool) -> Stop | None:
    document = draft.files.document(candidate.path)
    assert document

    def pieces(end: int) -> list[Piece]:
        found = draft.pieces(document, [(candidate.start, end)], candidate.symbol, resend=resend)
        function = candidate.function if end == candidate.end else function_at(document, end)
        return [replace(piece, function=function) for piece in found]

    whole = pieces(candidate.end)
    characters = sum(min(len(line), draft.width) for piece in whole for line in piece.lines)
    is_long = characters > MAX_CHARACTERS_A_TOKEN * draft.capacity
    price = draft.capacity + 1 if is_long else draft.budget.price(draft.part(whole))
    # What a reply of its own would hold is left to `more`: an outline would cost the host another call.
    if len(candidate.outline) > 1 and (entries_before or price > draft.capacity):
        stop = _add_outline(draft, candidate, entries_before)
    elif draft.packed.room < price <= min(draft.capacity, MAX_UNSPLIT_TOKENS) and not draft.packed.is_empty:
        stop = Stop(candidate.position)
    else:
        last = candidate.end
        if price <= draft.packed.room or not whole:
            draft.add(whole, draft.asked, draft.packed.room, {}, resend=resend)
        else:
            ends = [at for piece in whole for at, line in enumerate(piece.lines, piece.start) if line.strip()]
            taken, _ = take(draft, ends, lambda some: draft.part(pieces(some[-1])), draft.packed.room)
            if 0 < len(taken) < len(ends) and (function := function_at(document, taken[-1])):
                first = max(function[0], taken[0])
                end = block_end(document.lines, function, first, taken[-1], taken[len(taken) // 2], taken[-1])
                taken = taken[: taken.index(end) + 1] if end in taken else taken
            last = candidate.end if len(taken) == len(ends) else taken[-1] if taken else whole[0].start - 1
            draft.keep(pieces(taken[-1]) if taken else [], [], draft.asked)
        if not resend:
            draft.point_back(document, candidate.start, last)
        stop = Stop(candidate.position, last) if last < candidate.end else None
    return stop


def _add_outline(draft: Draft, candidate: Candidate, before: int) -> Stop | None:
    entries = candidate.outline[before:]

    def part(some: list[tuple[int, int, str]]) -> Part:
        shown = [(start, end, name[: draft.width]) for start, end, name in some]
        left_out = len(entries) - len(some)
        outline = Outline(candidate.path, candidate.start, candidate.end, shown, left_out, candidate.outline_kind)
        return {"outlines": [outline] if some else []}

    taken, _ = take(draft, entries, part, draft.packed.room)
    draft.packed.outlines += part(taken)["outlines"]
    return Stop(candidate.position, entries=before + len(taken)) if len(taken) < len(entries) else None


def take(
    draft: Draft, items: Iterable[Item], part: Callable[[list[Item]], Part], room: int
) -> tuple[list[Item], Item | None]:
    """Spends room on the first items. A page must advance, so an empty reply takes one, however cut."""
    taken, following = _leading(items, lambda some: draft.budget.price(part(some)), room)
    if following and not taken and draft.packed.is_empty:
        usual = draft.width
        for width in NARROW_WIDTHS:
            draft.width = width
            if draft.budget.price(part([following])) <= draft.budget.most:
                draft.packed.room = 0
                return [following], following
        draft.width = usual
    draft.packed.room -= draft.budget.price(part(taken)) if taken else 0
    return taken, following


def _leading(items: Iterable[Item], price: Callable[[list[Item]], int], room: int) -> tuple[list[Item], Item | None]:
    """The longest run of first items that the room holds, and the item after it. Few more than those are made."""
    rest, known, size = iter(items), 0, 16
    seen: list[Item] = []
    while len(seen := [*seen, *islice(rest, size - known)]) > known:
        if (cost := price(seen)) > room:
            known += bisect_right(range(known + 1, len(seen)), room, key=lambda count: price(seen[:count]))
            return seen[:known], seen[known]
        known = len(seen)
        size = known + 4 + min(3 * known, known * (room - cost) // max(cost, 1))
    return seen, None


def _narrowed(match: Match, width: int) -> Match:
    def cut(text: str) -> str:
        return text if len(text) <= width else text[:width] + "…"

    if not (match.before or match.after or match.indent) and max(len(match.symbol), len(match.text)) <= width:
        return match
    lines = width // WIDTH_A_LINE
    return replace(
        match,
        symbol=match.symbol[:width],
        text=cut(match.text),
        before=list(map(cut, match.before[-lines:])),
        after=list(map(cut, match.after[:lines])),
        indent=match.indent[:width],
        is_context_cut=max(len(match.before), len(match.after)) > lines,
    )
