"""Packs the candidates of one call into its reply: no line twice, and no more than there is room for."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice, tee
from typing import Any, TypeVar

from homein.index.contents import Document
from homein.reply.budget import ReplyBudget
from homein.reply.candidate import Candidate, Page, Range, Selection, Stop
from homein.reply.excerpts import Piece, joined, numbered, replaced_by
from homein.reply.files import FileCache
from homein.reply.sent import SentLines, content_of
from homein.result import Excerpt, Match, Outline, Pointer
from homein.sessions.state import Sent

MAX_FOUND_LINE, MAX_ASKED_LINE = 600, 2_000  # characters; the rest of a line is cut
NARROW_WIDTHS = (MAX_ASKED_LINE, MAX_FOUND_LINE, 200, 60, 20)  # for a line that is too long for a reply of its own
MIN_COPY_CHARACTERS = 80  # shorter text repeats by chance, and costs no more than a pointer
MAX_CHARACTERS_A_TOKEN = 16  # on average; it spares counting text that has no chance
MAX_UNSPLIT_TOKENS = 400  # a shorter passage is not split between two pages
MIN_CHUNK_TOKENS = 40  # with less room, no further chunk is tried
Item = TypeVar("Item")
Part = dict[str, Any]  # fields of a result


@dataclass
class Packed:
    """What a reply holds, and what was left for lack of room."""

    earlier: SentLines
    room: int
    chunks: list[Excerpt] = field(default_factory=list)
    sent: list[Sent] = field(default_factory=list)
    pointers: list[Pointer] = field(default_factory=list)
    outlines: list[Outline] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    lines: dict[str, set[int]] = field(default_factory=dict)  # of each file with code here, copies included
    stops: list[Stop | None] = field(default_factory=list)  # one for each page; None if nothing is left of it
    held: list[Candidate] = field(default_factory=list)  # of the search, sent now or before
    passed_over: list[str] = field(default_factory=list)  # files whose path alone would fill the reply
    saved: int = 0  # tokens that deduplication kept out
    dropped: list[dict[str, object]] = field(default_factory=list)  # for the trace

    def has(self, path: str, line: int) -> bool:
        """Whether the host will have a line once this reply has gone."""
        return line in self.lines.get(path, ()) or line in self.earlier.delivered(path)

    @property
    def is_empty(self) -> bool:
        return not (self.lines or self.pointers or self.outlines or self.matches)


def pack(
    pages: Sequence[Page],
    selection: Selection | None,
    files: FileCache,
    sent: SentLines,
    budget: ReplyBudget,
    room: int,
) -> Packed:
    """What was asked for by name goes in first, and then what a search found."""
    packer = _Packer(Packed(sent, room), files, budget)
    packer.packed.stops = [packer.add_page(page, page.share if selection else 1.0) for page in pages]
    if selection:
        packer.add_selection(selection)
    return packer.sealed(any_neighbour=bool(selection and selection.joins_neighbours))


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


class _Packer:
    def __init__(self, packed: Packed, files: FileCache, budget: ReplyBudget) -> None:
        self.packed = packed
        self._files = files
        self._budget = budget
        self._capacity = packed.room
        self._width = min(MAX_ASKED_LINE, budget.longest_line)
        self._asked: list[Piece] = []
        self._found: list[Piece] = []
        self._copies: list[Piece] = []
        self._contents = {chunk.content for chunk in packed.earlier.chunks}

    def add_page(self, page: Page, share: float) -> Stop | None:
        candidates, before = iter(page.candidates), page.entries_before
        for candidate in candidates:
            if candidate.match:
                return self._add_matches(chain([candidate], candidates), share)
            if stop := self._add_passage(candidate, before, resend=page.resend):
                return stop
            before = 0
        return None

    def _add_matches(self, candidates: Iterable[Candidate], share: float) -> Stop | None:
        def part(some: list[Candidate]) -> Part:
            return {"matches": [_narrowed(candidate.match, self._width) for candidate in some if candidate.match]}

        candidates, again = tee(candidates)
        taken, following = self._take(candidates, part, int(share * self.packed.room))
        self.packed.matches += part(taken)["matches"]
        if following and self.packed.is_empty:
            self.packed.passed_over.append(following.path)
            return self._add_matches((other for other in again if other.path != following.path), share)
        return Stop(taken[-1].position + 1 if taken else following.position) if following else None

    def _add_passage(self, candidate: Candidate, entries_before: int, *, resend: bool) -> Stop | None:
        document = self._files.document(candidate.path)
        assert document

        def pieces(end: int) -> list[Piece]:
            return self._pieces(document, [(candidate.start, end)], candidate.symbol, resend=resend)

        whole = pieces(candidate.end)
        characters = sum(min(len(line), self._width) for piece in whole for line in piece.lines)
        is_long = characters > MAX_CHARACTERS_A_TOKEN * self._capacity
        price = self._capacity + 1 if is_long else self._budget.price(self._part(whole))
        # What a reply of its own would hold is left to `more`: an outline would cost the host another call.
        if len(candidate.outline) > 1 and (entries_before or price > self._capacity):
            stop = self._add_outline(candidate, entries_before)
        elif self.packed.room < price <= min(self._capacity, MAX_UNSPLIT_TOKENS) and not self.packed.is_empty:
            stop = Stop(candidate.position)
        else:
            last = candidate.end
            if price <= self.packed.room or not whole:
                self._add(whole, self._asked, self.packed.room, resend=resend)
            else:
                ends = [at for piece in whole for at, line in enumerate(piece.lines, piece.start) if line.strip()]
                taken, _ = self._take(ends, lambda some: self._part(pieces(some[-1])), self.packed.room)
                last = candidate.end if len(taken) == len(ends) else taken[-1] if taken else whole[0].start - 1
                self._keep(pieces(taken[-1]) if taken else [], [], self._asked)
            if not resend:
                self._point_back(document, candidate.start, last)
            stop = Stop(candidate.position, last) if last < candidate.end else None
        if stop and self.packed.is_empty:
            self.packed.passed_over.append(candidate.path)
            return None
        return stop

    def _add_outline(self, candidate: Candidate, before: int) -> Stop | None:
        entries = candidate.outline[before:]

        def part(some: list[tuple[int, int, str]]) -> Part:
            shown = [(start, end, name[: self._width]) for start, end, name in some]
            outline = Outline(candidate.path, candidate.start, candidate.end, shown, len(entries) - len(some))
            return {"outlines": [outline] if some else []}

        taken, _ = self._take(entries, part, self.packed.room)
        self.packed.outlines += part(taken)["outlines"]
        return Stop(candidate.position, entries=before + len(taken)) if len(taken) < len(entries) else None

    def _take(
        self, items: Iterable[Item], part: Callable[[list[Item]], Part], room: int
    ) -> tuple[list[Item], Item | None]:
        """Spends room on the first items. A page must advance, so an empty reply takes one, however cut."""
        taken, following = _leading(items, lambda some: self._budget.price(part(some)), room)
        if following and not taken and self.packed.is_empty:
            usual = self._width
            for width in NARROW_WIDTHS:
                self._width = width
                if self._budget.price(part([following])) <= self._budget.most:
                    self.packed.room = 0
                    return [following], following
            self._width = usual
        self.packed.room -= self._budget.price(part(taken)) if taken else 0
        return taken, following

    def add_selection(self, selection: Selection) -> None:
        packed, start = self.packed, self.packed.room
        kept_free = min(start // 4, selection.kept_free)
        for candidate in selection.candidates:
            path, is_ranked = candidate.path, candidate.reason == "ranked"
            room = min(packed.room - (kept_free if is_ranked else 0), candidate.limit or packed.room)
            was_sent = all(packed.has(path, line) for line in _probes(candidate))
            if was_sent and candidate.reason in ("ranked", "later"):
                packed.held.append(candidate)
            elif (
                candidate.reason != "later"
                and not (candidate.reason == "glance" and path in packed.lines)
                and not (is_ranked and (start - packed.room >= selection.aim or room < MIN_CHUNK_TOKENS))
            ):
                self._add_found(candidate, selection, room, was_sent=was_sent)

    def _add_found(self, candidate: Candidate, selection: Selection, room: int, *, was_sent: bool) -> None:
        packed, path = self.packed, candidate.path
        document = self._files.document(path)
        if not document or document.facts.key != candidate.version:
            packed.dropped.append({"path": path, "why": "changed during the call"})
            return
        if was_sent and selection.points_back and candidate.reason == "named":
            self._point_back(document, candidate.start, candidate.end)
        heading = 0 if path in packed.lines else self._budget.price({"files": [selection.describe(path)]})
        for ranges in candidate.extents:
            pieces = [
                replace(piece, width=min(self._width, MAX_FOUND_LINE), sought=selection.sought)
                for piece in self._pieces(document, ranges, candidate.symbol, trimmed=True)
            ]
            if self._add(pieces, self._found, min(room, packed.room - heading)):
                packed.room -= heading if pieces else 0
                packed.held.append(candidate)
                return
        packed.dropped.append({"path": path, "lines": [(candidate.start, candidate.end)], "why": "no room"})

    def _add(self, pieces: list[Piece], group: list[Piece], room: int, *, resend: bool = False) -> bool:
        """Adds all of the pieces or none. Text that the host has from another place becomes a pointer."""
        copies = [] if resend else [piece for piece in pieces if self._is_copy(piece)]
        new = [piece for piece in pieces if piece not in copies]
        pointers = [Pointer(copy.document.path, copy.start, copy.end, self._number, True) for copy in copies]
        price = self._budget.price({**self._part(new), "pointers": pointers}) if pieces else 0
        if pieces and price > room:
            return False
        self.packed.room -= price
        self.packed.saved += self._budget.price(self._part(copies)) if copies else 0
        self._keep(new, copies, group)
        return True

    def _keep(self, new: list[Piece], copies: list[Piece], group: list[Piece]) -> None:
        group += new
        self._copies += copies
        for piece in (*new, *copies):
            self.packed.lines.setdefault(piece.document.path, set()).update(range(piece.start, piece.end + 1))
            self._contents.add(content_of(piece.lines))

    def _point_back(self, document: Document, start: int, end: int) -> None:
        """Names the chunks under which the host got these lines before."""
        packed = self.packed
        for number, run in groupby(range(start, end + 1), key=packed.earlier.delivered(document.path).get):
            lines = list(run)
            if number and (pointer := Pointer(document.path, lines[0], lines[-1], number)) not in packed.pointers:
                packed.pointers.append(pointer)
                packed.room -= self._budget.price({"pointers": [pointer]})
                packed.saved += self._budget.price(self._part([Piece(document, lines[0], lines[-1], "", self._width)]))

    def _is_copy(self, piece: Piece) -> bool:
        return sum(map(len, piece.lines)) >= MIN_COPY_CHARACTERS and content_of(piece.lines) in self._contents

    def _pieces(
        self, document: Document, ranges: Sequence[Range], symbol: str, *, resend: bool = False, trimmed: bool = False
    ) -> list[Piece]:
        """The runs of lines that the host lacks. `trimmed` ones lose the blank lines at their ends."""
        here = self.packed.lines.get(document.path, set())
        before = {} if resend else self.packed.earlier.delivered(document.path)
        wanted = {line for start, end in ranges for line in range(start, min(end, len(document.lines)) + 1)}
        if document.regions is not None:
            wanted &= {line for start, end in document.regions for line in range(start, end + 1)}
        pieces = []
        for _, run in groupby(enumerate(sorted(wanted - here - before.keys())), key=lambda item: item[1] - item[0]):
            lines = [line for _, line in run]
            if filled := [line for line in lines if document.lines[line - 1].strip()]:
                kept = filled if trimmed else lines
                pieces.append(Piece(document, kept[0], kept[-1], symbol, self._width))
        return pieces

    @property
    def _number(self) -> int:
        """About that of the next chunk, for its price."""
        return len(self.packed.earlier.chunks) + len(self._asked) + len(self._found) + 1

    def _part(self, pieces: Iterable[Piece]) -> Part:
        return {
            "chunks": [piece.excerpt(self._number, "", replaced_by(piece, self.packed.earlier)) for piece in pieces]
        }

    def sealed(self, *, any_neighbour: bool) -> Packed:
        """Numbers the chunks: those asked for as they were asked, the others file by file."""
        packed, order = self.packed, list(self.packed.lines)
        found = sorted(self._found, key=lambda piece: (order.index(piece.document.path), piece.start))
        pieces = [*self._asked, *joined(found, packed.has, any_neighbour=any_neighbour)]
        packed.chunks, packed.sent, copies = numbered(pieces, self._copies, packed.earlier)
        packed.pointers += copies
        return packed


def _narrowed(match: Match, width: int) -> Match:
    text = match.text if len(match.text) <= width else match.text[:width] + "…"
    return replace(match, symbol=match.symbol[:width], text=text)


def _probes(candidate: Candidate) -> tuple[int, int, int]:
    """If the host has these lines of a span, it counts as sent."""
    return candidate.start, (candidate.start + candidate.end) // 2, candidate.end
