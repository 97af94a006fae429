"""Turns the matches of a references query into references and typings.

docs/graph.md lists the capture names that such a query may use.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from tree_sitter import Node

from homein.syntax.outline import Definition, Reference, ReferenceKind, Typing
from homein.syntax.references.chains import LONGEST_NAME, Chains
from homein.syntax.references.declarations import Declarations, declare
from homein.syntax.references.groups import Groups
from homein.syntax.references.nodes import count_of
from homein.syntax.references.steps import UNKNOWN, Chain, origin_of
from homein.syntax.references.typings import typings_in

# Of several captures of one name, the later in this table says what it is.
_KINDS: dict[str, ReferenceKind] = {
    "read": "read",
    "token": "read",
    "key": "read",
    "write": "write",
    "use": "type",
    "call": "call",
    "method": "call",
    "inherit": "inherit",
}
_NEVER_LOCAL = ("use", "method")
_ASSIGNS = re.compile(rb" *(?:[-+*/%|&^]|<<|>>|\?\?|\|\|)?=(?![=>~])|\+\+|--")
_PATH_BEFORE = re.compile(rb"(?<![\w.:)\]])(?:\w+(?:\.|::))+\Z")
_PATH_REACH = 120  # bytes before a name among a macro's tokens
_NO_NAMES = frozenset((b"self", b"this", b"$this", b"cls", b"super", b"_", b"undefined", b""))
Row = tuple[str, int, ReferenceKind, str, int]


class Uses(NamedTuple):
    references: list[Reference]
    typings: list[Typing]
    package: str


def extract_uses(
    groups: Groups,
    source: bytes,
    definitions: Sequence[Definition],
    defined: Collection[int],
    import_lines: Collection[int],
) -> Uses:
    """`defined` has the offset of each definition's name."""
    declared = declare(groups, source, defined, import_lines)
    chains = Chains(source, declared.scopes)
    ignored = {*defined, *declared.offsets, *(node.start_byte for node in groups.nodes("ignored"))}
    rows = dict.fromkeys(_references(groups, source, declared, chains, ignored))
    for local in declared.destructured:
        origins = chains.of_local(local, declared.scopes.at(local.name.start_byte))
        rows.update(dict.fromkeys(_last_names(origins, local.name, "read")))
    # What an import statement names is known from the import.
    kept = (row for row in rows if row[1] not in import_lines or row[2] != "read")
    package = next((source[node.start_byte : node.end_byte] for node in groups.nodes("package")), b"")
    return Uses(
        list(map(Reference._make, sorted(kept, key=itemgetter(1)))),
        typings_in(groups, source, definitions, declared, chains),
        package[:LONGEST_NAME].decode(errors="replace"),
    )


def _references(
    groups: Groups, source: bytes, declared: Declarations, chains: Chains, ignored: set[int]
) -> Iterator[Row]:
    uses: dict[int, tuple[Node, str]] = {}
    receivers: dict[int, Node] = {}
    for capture in _KINDS:
        for group in groups[capture]:
            uses.update({(node := item[capture][0]).start_byte: (node, capture) for item in group.matches})
            receivers.update(
                {item[capture][0].start_byte: item["receiver"][0] for item in group.matches if "receiver" in item}
            )
    scopes = declared.scopes
    given = {item["method"][0].start_byte: count_of(item["given"][0]) for item, _ in groups.matches("given")}
    for offset in sorted(uses.keys() - ignored):
        node, capture = uses[offset]
        end, receiver, kind, origin = node.end_byte, receivers.get(offset), _KINDS[capture], ""
        name = source[offset:end]
        if kind == "read" and source.startswith(b"(", end):
            kind = "call"
        if receiver:
            name, origin = name.lstrip(b"$@"), origin_of(chains.of(receiver)) or UNKNOWN
        elif name in _NO_NAMES:
            continue
        elif capture == "key":  # a field of a type that is not written there, or else a value
            kind, origin = "write", UNKNOWN
        elif capture == "token" and source.endswith((b".", b"::"), 0, offset):
            origin = _path_before(source, offset, chains)
        elif name in scopes.names and capture not in _NEVER_LOCAL and scopes.holding(name, offset):
            if kind == "call":
                yield from _last_names(chains.of_name(name, offset), node, kind)
            continue
        if kind == "read" and _ASSIGNS.match(source, end):
            kind = "write"
        if 0 < len(name) <= LONGEST_NAME:
            yield name.decode(errors="replace"), node.start_point[0] + 1, kind, origin, given.get(offset, -1)


def _path_before(source: bytes, offset: int, chains: Chains) -> str:
    """The receiver of a name among tokens that are not parsed, if it is a plain path."""
    path = _PATH_BEFORE.search(source, max(0, offset - _PATH_REACH), offset)
    if not path:
        return UNKNOWN
    head, *members = re.findall(rb"\w+", path[0])
    steps = [member.decode() for member in members]
    return origin_of((*chain, *steps) for chain in chains.of_name(head, path.start())) or UNKNOWN


def _last_names(chains: list[Chain], node: Node, kind: ReferenceKind) -> list[Row]:
    """A local that holds `a.b` stands for the member `b` of `a`."""
    line = node.start_point[0] + 1
    return [(chain[-1], line, kind, origin_of([chain[:-1]]), -1) for chain in chains if chain[-1].isidentifier()]
