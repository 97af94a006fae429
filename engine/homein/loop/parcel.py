"""Collects the lines that one reply sends: none twice, and no more than there is room for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from homein.index.contents import Document
from homein.loop.result import Excerpt, Pointer
from homein.loop.shelf import Shelf, checksum, content_of
from homein.sessions.session import Sent
from homein.tokens import Counter

MAX_FOUND_LINE, MAX_ASKED_LINE = 600, 2_000  # characters; the rest of a line is cut
MAX_CHUNK_CHARACTERS = 3_600  # about 1,000 tokens with line numbers
MIN_COPY_CHARACTERS = 80  # shorter text repeats by chance, and costs no more than a pointer
HEADER_TOKENS = 10  # beside the path and the symbol
MAX_LINES = 4_000  # no reply holds more
MAX_CHARACTERS_A_TOKEN = 16  # on average; it spares counting text that cannot fit
Range = tuple[int, int]


def _cut(line: str, width: int, sought: Sequence[str]) -> str:
    """The start of a long line, or the part around the first of the sought words that it has."""
    if len(line) <= width:
        return line
    found = next(filter(None, (re.search(re.escape(word), line, re.I) for word in sought)), None)
    start = max(0, min(found.start() - width // 3, len(line) - width)) if found and found.end() > width else 0
    rest = len(line) - start - width
    before = f"[{start:,} characters cut]…" if start else ""
    return before + line[start : start + width] + (f"…[{rest:,} characters cut]" if rest else "")


@dataclass(frozen=True, eq=False)
class _Piece:
    document: Document
    start: int
    end: int
    symbol: str
    asked: bool

    @property
    def lines(self) -> list[str]:
        return self.document.lines[self.start - 1 : self.end]


def _both(first: str, second: str) -> str:
    """The symbols of two joined chunks: `Cart.add, remove`."""
    names = first.split(", ") if first else []
    short = second.removeprefix(names[0].rpartition(".")[0] + ".") if names else second
    return first if not second or second in names or short in names else ", ".join([*names, short])


class Parcel:
    """What was asked for by name goes in first, and then what a search found."""

    def __init__(
        self, shelf: Shelf, counter: Counter, room: int, width: int = MAX_ASKED_LINE, *, insist: bool = False
    ) -> None:
        """Lines are cut at `width`. With `insist`, the first line, match or outline entry goes in whatever it costs."""
        self.shelf = shelf
        self.room = self.capacity = room
        self.width = width
        self._insist = insist
        self.joins_neighbours = False  # where many small chunks go, adjacent ones share a heading
        self.sought: Sequence[str] = ()  # a search's words, the most telling first
        self.saved = 0  # tokens that deduplication kept out
        self.dropped: list[dict[str, object]] = []  # for the trace
        self._counter = counter
        self._pieces: list[_Piece] = []
        self._lines: dict[str, set[int]] = {}
        self._pointers: list[Pointer] = []
        self._copies: list[_Piece] = []
        self._contents = {sent.content for sent in shelf.sent}

    def has(self, path: str, line: int) -> bool:
        """Whether the host will have a line once this reply has gone."""
        return line in self._lines.get(path, ()) or line in self.shelf.delivered(path)

    @property
    def paths(self) -> list[str]:
        """The files that this reply has code of, copies included."""
        return list(dict.fromkeys(piece.document.path for piece in (*self._pieces, *self._copies)))

    def price(self, text: str) -> int:
        return self._counter.count(text)

    def spend(self, price: int) -> bool:
        """Takes room for a match or an outline entry, if there is enough."""
        if price > self.room and not self._insist:
            return False
        self.room -= price
        self._insist = False
        return True

    def cost(self, document: Document, ranges: Sequence[Range], symbol: str) -> int:
        return sum(map(self._cost, self._new_pieces(document, ranges, symbol, resend=False, asked=False)))

    def fits(self, document: Document, start: int, end: int, symbol: str, room: int, *, resend: bool) -> bool:
        """Whether what the host lacks of a range that it asked for takes no more than `room`."""
        pieces = list(self._new_pieces(document, [(start, end)], symbol, resend=resend, asked=True))
        characters = sum(min(len(line), self.width) for piece in pieces for line in piece.lines)
        return not pieces or (characters <= MAX_CHARACTERS_A_TOKEN * room and sum(map(self._cost, pieces)) <= room)

    def add(
        self, document: Document, ranges: Sequence[Range], symbol: str, *, asked: bool = False, resend: bool = False
    ) -> bool:
        """Adds what the host lacks of some ranges, if all of it fits."""
        pieces = list(self._new_pieces(document, ranges, symbol, resend=resend, asked=asked))
        copies = [] if resend else [piece for piece in pieces if self._is_copy(piece)]
        pieces = [piece for piece in pieces if piece not in copies]
        cost = sum(map(self._cost, pieces)) + 2 * HEADER_TOKENS * len(copies)
        if pieces + copies and not self.spend(cost):
            self.dropped.append({"path": document.path, "lines": list(ranges), "why": "no room"})
            return False
        self.saved += sum(map(self._cost, copies))
        self._pieces += pieces
        self._copies += copies
        for piece in (*pieces, *copies):
            self._lines.setdefault(document.path, set()).update(range(piece.start, piece.end + 1))
            self._contents.add(content_of(piece.lines))
        return True

    def add_start(self, document: Document, start: int, end: int, symbol: str, *, resend: bool) -> int:
        """Adds as much of a range as fits, and returns the last line that is taken care of."""
        low, high = start - 1, min(end, start + MAX_LINES)
        middle = high  # most ranges fit whole
        while low < high:
            fits = self.fits(document, start, middle, symbol, self.room, resend=resend)
            low, high = (middle, high) if fits else (low, middle - 1)
            middle = (low + high + 1) // 2
        first = start
        if self._insist and low < end:
            first = low = low + 1
        if not self.add(document, [(first, low)], symbol, asked=True, resend=resend):
            return start - 1
        if not resend:
            self.point_to(document, start, low)
        return low

    def point_to(self, document: Document, start: int, end: int) -> None:
        """Names the chunks under which the host got these lines before."""
        delivered = self.shelf.delivered(document.path)
        for number, run in groupby(range(start, end + 1), key=delivered.get):
            lines = list(run)
            if number and (pointer := Pointer(document.path, lines[0], lines[-1], number)) not in self._pointers:
                self._pointers.append(pointer)
                self.room -= HEADER_TOKENS + len(document.path) // 3
                self.saved += self._cost(_Piece(document, lines[0], lines[-1], "", asked=False))

    def seal(self) -> tuple[list[Excerpt], list[Sent], list[Pointer]]:
        """Numbers the chunks: those asked for as they were asked, the others file by file."""
        order = {path: at for at, path in enumerate(self.paths)}
        found = sorted(
            (piece for piece in self._pieces if not piece.asked), key=lambda p: (order[p.document.path], p.start)
        )
        pieces = [*(piece for piece in self._pieces if piece.asked), *self._joined(found)]
        numbered = dict(enumerate(pieces, len(self.shelf.sent) + 1))
        excerpts, sent = [], []
        for number, piece in numbered.items():
            path, lines = piece.document.path, piece.lines
            content = content_of(lines)
            identifier = content_of([path, content])[:12]
            text = "\n".join(self._shown(piece))
            excerpts.append(
                Excerpt(number, identifier, path, piece.start, piece.end, piece.symbol, text, self._replaced(piece))
            )
            sent.append(
                Sent(number, identifier, path, piece.start, piece.end, piece.symbol, content, checksum(lines[0]))
            )
        copies = [
            Pointer(copy.document.path, copy.start, copy.end, self._original(copy, numbered), is_copy=True)
            for copy in self._copies
        ]
        return excerpts, sent, [*self._pointers, *copies]

    def _original(self, copy: _Piece, numbered: dict[int, _Piece]) -> int:
        """The chunk that holds a copy's text: an earlier one, or one of this reply, which may have been joined."""
        content, text = content_of(copy.lines), "\n".join(copy.lines)
        earlier = (item.number for item in self.shelf.sent if item.content == content)
        return next(earlier, 0) or next(number for number, piece in numbered.items() if text in "\n".join(piece.lines))

    def _shown(self, piece: _Piece) -> list[str]:
        width, sought = (self.width, ()) if piece.asked else (min(self.width, MAX_FOUND_LINE), self.sought)
        return [_cut(line, width, sought) for line in piece.lines]

    def _replaced(self, piece: _Piece) -> int:
        for old in reversed(self.shelf.outdated(piece.document.path)):
            overlaps = old.start_line <= piece.end and piece.start <= old.end_line
            if (
                old.symbol == piece.symbol
                if old.symbol and piece.symbol and "," not in old.symbol + piece.symbol
                else overlaps
            ):
                return old.number
        return 0

    def _is_copy(self, piece: _Piece) -> bool:
        lines = piece.lines
        return sum(map(len, lines)) >= MIN_COPY_CHARACTERS and content_of(lines) in self._contents

    def _new_pieces(
        self, document: Document, ranges: Sequence[Range], symbol: str, *, resend: bool, asked: bool
    ) -> Iterator[_Piece]:
        here = self._lines.get(document.path, set())
        before = {} if resend else self.shelf.delivered(document.path)
        wanted = {line for start, end in ranges for line in range(start, min(end, len(document.lines)) + 1)}
        if document.regions is not None:
            wanted &= {line for start, end in document.regions for line in range(start, end + 1)}
        new = sorted(line for line in wanted if line not in here and line not in before)
        for _, run in groupby(enumerate(new), key=lambda item: item[1] - item[0]):
            lines = [line for _, line in run]
            filled = [line for line in lines if document.lines[line - 1].strip()]
            if filled:
                kept = lines if asked else filled
                yield _Piece(document, kept[0], kept[-1], symbol, asked)

    def _cost(self, piece: _Piece) -> int:
        numbered = (f"{number} {line}" for number, line in enumerate(self._shown(piece), piece.start))
        return HEADER_TOKENS + self.price("\n".join([f"{piece.document.path} {piece.symbol}", *numbered]))

    def _joined(self, pieces: list[_Piece]) -> list[_Piece]:
        """Neighbouring windows of one definition become one chunk."""
        joined: list[_Piece] = []
        for piece in pieces:
            if joined and self._can_join(joined[-1], piece):
                symbol = _both(joined[-1].symbol, piece.symbol)
                joined[-1] = _Piece(piece.document, joined[-1].start, piece.end, symbol, asked=False)
            else:
                joined.append(piece)
        return joined

    def _can_join(self, first: _Piece, second: _Piece) -> bool:
        document = first.document
        is_one = first.symbol == second.symbol or self.joins_neighbours
        if document is not second.document or not is_one or document.regions is not None:
            return False
        between = range(first.end + 1, second.start)
        return sum(map(len, document.lines[first.start - 1 : second.end])) <= MAX_CHUNK_CHARACTERS and not any(
            document.lines[line - 1].strip() or self.has(document.path, line) for line in between
        )
