"""Whether a file's new version is half-written, so that what its parser found cannot be trusted."""

import re
from collections.abc import Iterable
from typing import Literal

from homein.index.contents import Document
from homein.lookup.targets import Defined

Fault = Literal["conflict", "syntax"]
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|//.*|\s#.*""")


def is_in_conflict(document: Document) -> bool:
    return all(any(line.startswith(mark) for line in document.lines) for mark in ("<<<<<<< ", ">>>>>>> "))


def is_overlooked(gone: Defined, new: Document) -> bool:
    """Whether the line that defined something is still there, and defines nothing."""
    return _idle_lines(gone, new) > _idle_lines(gone, gone.document)


def is_still_written(gone: Defined, new: Document) -> bool:
    return _lines_like(gone, new) != []


def leaves_open(before: Iterable[str], after: Iterable[str], brackets: str = "(){}[]") -> bool:
    """Whether an edit changes how many brackets stay open."""

    def still_open(lines: Iterable[str]) -> list[int]:
        code = "".join(_QUOTED.sub("", line) for line in lines)
        return [code.count(left) - code.count(right) for left, right in zip(brackets[::2], brackets[1::2], strict=True)]

    return still_open(before) != still_open(after)


def _lines_like(gone: Defined, document: Document) -> list[int]:
    """A line with a keyword counts up to the name, since the fault is often in what follows."""
    own = gone.definition
    line = gone.document.lines[own.line - 1].rstrip()
    head = line[: line.find(own.name) + len(own.name)]
    if own.kind != "variable" and len(head.split()) > 1:
        is_alike = re.compile(rf"{re.escape(head)}(?![\w$?!])").match
    else:
        is_alike = re.compile(rf"{re.escape(line)}\s*").fullmatch
    found = (number for number, text in enumerate(document.lines, 1) if text.startswith(head) and is_alike(text))
    return [number for number in found if not document.facts.comment_lines[number - 1]]


def _idle_lines(gone: Defined, document: Document) -> int:
    defining = {item.line for item in document.facts.definitions}
    return sum(number not in defining for number in _lines_like(gone, document))
