"""Names that the grammar does not parse: a macro's arguments and body, and `$name` in a string."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from homein.syntax.references.chains import Chains
from homein.syntax.references.steps import CALL, INDEX, UNKNOWN, origin_of

_PATH_REACH = 120  # bytes before a name
_PATH_BEFORE = re.compile(rb"(?<![\w.:)\]>?$])(?:\$?\w++(?:\([^()]*+\))?\??(?:\.|::|->))+\Z")
_STEP = re.compile(rb"\$?\w+|\([^()]*\)|\?")
_SEPARATORS = (b".", b"::", b"->")
NAMES_IN_CODE = re.compile(
    rb"""/\*.*?\*/|//[^\n]*|"(?:[^"\\]|\\.)*+"|'\\?.'|##\s*\w+|\w++\s*##|\b([A-Za-z_]\w*)""", re.DOTALL
)
NAMES_IN_STRING = re.compile(rb"\\.|\$([A-Za-z_]\w*)")


def has_receiver(source: bytes, offset: int) -> bool:
    return source.endswith(_SEPARATORS, 0, offset) and not source.endswith(b"..", 0, offset)


def path_before(source: bytes, offset: int, chains: Chains) -> str:
    """The origin of a name's receiver, if that is a path of names and simple calls."""
    path = _PATH_BEFORE.search(source, max(0, offset - _PATH_REACH), offset)
    if not path:
        return UNKNOWN
    head, *rest = _STEP.findall(path[0].replace(b"$crate", b"crate"))
    steps = [CALL if step.startswith(b"(") else INDEX if step == b"?" else step.decode() for step in rest]
    return origin_of((*chain, *steps) for chain in chains.of_name(head, path.start())) or UNKNOWN


def names_in_text(node: Node, source: bytes, pattern: re.Pattern[bytes]) -> Iterator[tuple[int, int, int]]:
    """The first byte, the end and the line of each."""
    line, counted = node.start_point[0] + 1, node.start_byte
    for match in pattern.finditer(source, node.start_byte, node.end_byte):
        if match[1]:
            line, counted = line + source.count(b"\n", counted, match.start(1)), match.start(1)
            yield *match.span(1), line
