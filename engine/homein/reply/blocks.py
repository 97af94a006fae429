"""Where an excerpt from a long function may end. Indentation tells, so it holds for any language."""

import re
from collections.abc import Sequence

from homein.index.contents import Document

MAX_BLOCK_REACH = 25  # lines that a window may grow by
_GOES_ON = re.compile(r"\s*(?:[)\]}.?:|&+]|(?:else|elif|elsif|except|catch|finally|rescue|ensure|end|fi|done)\b)")
_UNFINISHED = re.compile(r"[(\[{,:=\\|&+.]\s*$|^\s*(?:#|//|/\*|--|@)")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def function_at(document: Document, line: int) -> tuple[int, int] | None:
    """The function that goes on after a line."""
    around = document.facts.enclosing(line)
    return (around.start, around.end) if around and around.kind == "function" and line < around.end else None


def block_end(lines: Sequence[str], function: tuple[int, int], start: int, end: int, low: int, high: int) -> int:
    """The line from `low` to `high` on which an excerpt should end instead of `end`.

    It closes every block that the excerpt opens, or as many as can be closed in that range.
    """
    last = min(function[1], len(lines))
    filled = [at for at in range(start, last + 1) if lines[at - 1].strip()]
    outer = min(map(_indent, filter(str.strip, lines[function[0] - 1 : last])), default=0)
    own = min((depth for at in filled if at <= end and (depth := _indent(lines[at - 1])) > outer), default=0)
    ends = []
    for at, following in zip(filled, [*filled[1:], 0], strict=False):
        if low <= at <= high:
            line, after = lines[at - 1], lines[following - 1] if following else ""
            if not (after and (_GOES_ON.match(after) or _UNFINISHED.search(line) or _indent(after) > _indent(line))):
                ends.append((max(_indent(after), own) if own else 0, at < end, abs(at - end), at))
    return min(ends)[-1] if ends else end
