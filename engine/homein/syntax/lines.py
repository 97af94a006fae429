"""A text as lines, and how a range of them is cut into windows."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from itertools import accumulate, count
from operator import add

# A window may be this much shorter or longer than asked, to end at a good place.
_SHORTEST, _LONGEST = 0.45, 1.25
# What speaks against starting a window at a line, in columns of indentation.
_NO_BLANK_LINE_COST = 5
_AFTER_COMMENT_COST = 12
_MID_STATEMENT_COST = 16
_WRONG_SIZE_COST = 4

_CONTINUES = re.compile(r"[)\]}{.?:|&+]|(?:else|elif|elsif|elseif|except|catch|finally|rescue|ensure|end)\b")


class Lines:
    """Lines by their 1-based number."""

    def __init__(self, text: str) -> None:
        self.text = ["", *text.split("\n")]
        self.count = len(self.text) - 1
        self._ends: list[int] = list(map(add, accumulate(map(len, self.text)), count(1)))

    def size(self, start: int, end: int) -> int:
        """The characters in a range, with the line ends between its lines."""
        return self._ends[end] - self._ends[start - 1] - 1

    def is_blank(self, number: int) -> bool:
        return not self.text[number].strip()

    def trim(self, start: int, end: int) -> tuple[int, int]:
        """The range without blank lines at its edges; start is past end if nothing is left."""
        text = self.text
        while start <= end and not text[start].strip():
            start += 1
        while start < end and not text[end].strip():
            end -= 1
        return start, end

    def windows(self, start: int, end: int, size: int, comments: Container[int] = ()) -> Iterator[tuple[int, int]]:
        """Ranges of about `size` characters that cover every non-blank line from start to end."""
        start, end = self.trim(start, end)
        while start <= end:
            is_last = start == end or self.size(start, end) <= size * _LONGEST
            following = end + 1 if is_last else self._cut(start, end, size, comments)
            yield self.trim(start, following - 1)
            start = self.trim(following, end)[0]

    def _cut(self, start: int, end: int, size: int, comments: Container[int]) -> int:
        """The best line at which to begin the window after the one that begins at `start`."""
        text, ends = self.text, self._ends
        origin = ends[start - 1]
        last = max(start + 1, bisect_right(ends, origin + size * _LONGEST, start, end))
        first = bisect_right(ends, origin + size * _SHORTEST, start, end) + 1
        best, lowest = last, float("inf")
        for number in range(first, last + 1):
            line = text[number]
            code = line.lstrip()
            if not code:
                continue
            indent = len(line) - len(code)
            cost = indent + 3 * line.count("\t", 0, indent)
            before = text[number - 1].rstrip()
            if before:
                cost += _NO_BLANK_LINE_COST + _AFTER_COMMENT_COST * (number - 1 in comments)
            if before.endswith(("\\", "(", "=")) or _CONTINUES.match(code):
                cost += _MID_STATEMENT_COST
            if ends[end] - ends[number - 1] < size * _SHORTEST / 2:
                cost += _NO_BLANK_LINE_COST + _WRONG_SIZE_COST
            total = cost + _WRONG_SIZE_COST * abs(ends[number - 1] - origin - size) / size
            if total < lowest:
                best, lowest = number, total
        return best
