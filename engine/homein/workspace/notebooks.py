"""The cell sources of a Jupyter notebook, left on the lines where the file has them."""

import re
from collections.abc import Iterator

# An unclosed string ends with its line, so that a damaged file or one with conflict markers is still read.
_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?([ \t]*:)?|[\[\]{}]')
_SOURCE_KEYS = (
    ['"cells"', '"source"'],
    ['"worksheets"', '"cells"', '"source"'],
    ['"worksheets"', '"cells"', '"input"'],
)
_MAX_DEPTH = 6
_FRAME = re.compile(r'[\s\[\],]*+(?:"(?:source|input)"\s*:)?[\s\[\],]*+')


def cell_sources(text: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The text with all but cell sources blanked, and the line range of each cell."""
    lines = text.split("\n")
    literals: dict[int, list[str]] = {}
    regions: list[tuple[int, int]] = []
    line, counted, current = 1, 0, -1
    for cell, token in _source_strings(text):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        literals.setdefault(line, []).append(token[0])
        if regions and (cell == current or regions[-1][1] == line):
            regions[-1] = (regions[-1][0], line)
        else:
            regions.append((line, line))
        current = cell
    kept = [""] * len(lines)
    for number, found in literals.items():
        whole = lines[number - 1]
        holds_nothing_else = len(found) == 1 and _FRAME.fullmatch(whole.replace(found[0], "", 1))
        kept[number - 1] = whole if holds_nothing_else else ", ".join(found)
    return "\n".join(kept), tuple(regions)


def _source_strings(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each string of a cell's source, with a number that is the same within a cell."""
    keys: list[str] = []  # The current key of each open container; "" in an array.
    cell = 0
    for token in _TOKEN.finditer(text):
        first = text[token.start()]
        if first in "[{":
            keys.append("")
        elif first in "]}":
            del keys[-1:]
        elif token[1]:
            keys[-1:] = [token[0].rstrip(": \t")]
            cell += 1
        elif len(keys) <= _MAX_DEPTH and [key for key in keys if key] in _SOURCE_KEYS:
            yield cell, token
