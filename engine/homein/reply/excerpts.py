"""Turns the packed runs of lines into numbered chunks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from homein.index.contents import Document
from homein.reply.candidate import Range
from homein.reply.sent import SentLines, checksum, content_of
from homein.result import Excerpt, Pointer
from homein.sessions.state import Sent

MAX_CHUNK_CHARACTERS = 3_600  # about 1,000 tokens with line numbers


@dataclass(frozen=True, eq=False)
class Piece:
    """A run of lines that the host does not have."""

    document: Document
    start: int
    end: int
    symbol: str
    width: int  # longer lines are cut
    sought: Sequence[str] = ()
    function: Range | None = None  # of which it may be only a part

    @property
    def lines(self) -> list[str]:
        return self.document.lines[self.start - 1 : self.end]

    def excerpt(self, number: int, identifier: str, replaces: int, has: Callable[[str, int], bool] | None) -> Excerpt:
        """With `has`, which tells the lines that the host has, it says what is left out of its function."""
        path, text, lines = self.document.path, "\n".join(map(self._cut, self.lines)), self.document.lines
        left_out = []
        if has and self.function:
            filled = (
                at for at in range(self.function[0], min(self.function[1], len(lines)) + 1) if lines[at - 1].strip()
            )
            runs = groupby(filled, key=lambda at: self.start <= at <= self.end or has(path, at))
            left_out = [(run[0], run[-1]) for run in (list(run) for is_held, run in runs if not is_held)]
        return Excerpt(number, identifier, path, self.start, self.end, self.symbol, text, replaces, left_out)

    def _cut(self, line: str) -> str:
        """The start of a long line, or the part around the first of the sought words that it has."""
        width = self.width
        if len(line) <= width:
            return line
        start = _start_for(line, width, self.sought)
        rest = len(line) - start - width
        before = f"[{start:,} characters cut]…" if start else ""
        return before + line[start : start + width] + (f"…[{rest:,} characters cut]" if rest else "")


def cut_around(line: str, width: int, sought: Sequence[str]) -> str:
    """A line without its indentation. A long one keeps the part around the first of the sought words that it has."""
    line = line.strip()
    start = _start_for(line, width, sought) if len(line) > width else 0
    return ("…" if start else "") + line[start : start + width].strip() + ("…" if len(line) > start + width else "")


def _start_for(line: str, width: int, sought: Sequence[str]) -> int:
    found = next(filter(None, (re.search(re.escape(word), line, re.I) for word in sought)), None)
    return max(0, min(found.start() - width // 3, len(line) - width)) if found and found.end() > width else 0


def joined(pieces: Sequence[Piece], has: Callable[[str, int], bool], *, any_neighbour: bool) -> list[Piece]:
    """Neighbouring windows of one definition become one chunk. `has` tells the lines that may not be sent again."""

    def can_join(first: Piece, second: Piece) -> bool:
        document = first.document
        is_one = any_neighbour or first.symbol == second.symbol
        if document is not second.document or not is_one or document.regions is not None:
            return False
        between = range(first.end + 1, second.start)
        return sum(map(len, document.lines[first.start - 1 : second.end])) <= MAX_CHUNK_CHARACTERS and not any(
            document.lines[line - 1].strip() or has(document.path, line) for line in between
        )

    found: list[Piece] = []
    for piece in pieces:
        if found and can_join(found[-1], piece):
            first = found[-1]
            symbol, function = _both(first.symbol, piece.symbol), piece.function or first.function
            found[-1] = replace(first, end=piece.end, symbol=symbol, function=function)
        else:
            found.append(piece)
    return found


def _both(first: str, second: str) -> str:
    """The symbols of two joined spans: `Cart.add, remove`."""
    names = first.split(", ") if first else []
    short = second.removeprefix(names[0].rpartition(".")[0] + ".") if names else second
    return first if not second or second in names or short in names else ", ".join([*names, short])


def numbered(
    asked: Sequence[Piece],
    found: Sequence[Piece],
    copies: Sequence[Piece],
    sent: SentLines,
    has: Callable[[str, int], bool],
) -> tuple[list[Excerpt], list[Sent], list[Pointer]]:
    """The chunks, what the session remembers of them, and a pointer for each copy."""
    excerpts, rows = [], []
    by_number = dict(enumerate([*asked, *found], len(sent.chunks) + 1))
    last_parts = {(piece.document.path, piece.function): piece for piece in by_number.values()}
    for number, piece in by_number.items():
        path, content, first_line = piece.document.path, content_of(piece.lines), checksum(piece.lines[0])
        identifier = content_of([path, content])[:12]
        excerpts.append(
            piece.excerpt(
                number, identifier, replaced_by(piece, sent), has if last_parts[path, piece.function] is piece else None
            )
        )
        rows.append(
            Sent(number, identifier, path, piece.start, piece.end, piece.symbol, content, first_line, piece in asked)
        )

    def original(copy: Piece) -> int:
        """The chunk that holds a copy's text: an earlier one, or one of this reply, which may have been joined."""
        content, text = content_of(copy.lines), "\n".join(copy.lines)
        earlier = (item.number for item in sent.chunks if item.content == content)
        return next(earlier, 0) or next(number for number, piece in by_number.items() if text in "\n".join(piece.lines))

    return excerpts, rows, [Pointer(copy.document.path, copy.start, copy.end, original(copy), True) for copy in copies]


def replaced_by(piece: Piece, sent: SentLines) -> int:
    """The number of the chunk that held an older version of a piece."""
    for old in reversed(sent.outdated(piece.document.path)):
        by_name = old.symbol and piece.symbol and "," not in old.symbol + piece.symbol
        if old.symbol == piece.symbol if by_name else old.start_line <= piece.end and piece.start <= old.end_line:
            return old.number
    return 0
