"""A file's local variables, and which assignments of one a place can see."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from homein.syntax.references.nodes import PATTERNS, operands
from homein.syntax.references.steps import EACH, INDEX, ITEM, UNKNOWN, Chain

MAX_ASSIGNMENTS = 3  # that one use of a variable may stand for
_DEEPEST_PATTERN = 8


class Local(NamedTuple):
    """One declaration of a name, or one assignment to it."""

    start: int  # the byte from which it holds
    name: Node
    typed: Node | None
    value: Node | None
    steps: Chain  # from its type or value to the name, as in a loop or a destructuring
    position: int = -1  # among its function's parameters
    end: int = 0  # the byte at which a narrowed type stops holding


@dataclass
class Scope:
    node: Node | None  # None for the file
    end: int
    parent: "Scope | None"
    is_function: bool
    locals: dict[bytes, list[Local]] = field(default_factory=dict)
    parameters: list[Node | None] = field(default_factory=list)  # the type of each
    is_variadic: bool = False
    returns: Node | None = None

    @property
    def function(self) -> "Scope":
        """The function that it is or lies in, or else the file."""
        scope = self
        while not scope.is_function and scope.parent:
            scope = scope.parent
        return scope


class Scopes:
    def __init__(self, nodes: list[tuple[Node, int, bool]], size: int) -> None:
        """Takes each function and block, the byte at which it ends, and whether it is a function."""
        self.all = [Scope(None, size + 1, None, False)]
        self.names: set[bytes] = set()
        self._starts = [-1]
        for node, end, is_function in sorted(nodes, key=lambda item: (item[0].start_byte, -item[1])):
            parent = self.at(node.start_byte)
            self.all.append(Scope(node, end, parent, is_function))
            self._starts.append(node.start_byte)

    def at(self, offset: int) -> Scope:
        scope = self.all[bisect_right(self._starts, offset) - 1]
        while scope.end <= offset and scope.parent:
            scope = scope.parent
        return scope

    def declare(self, scope: Scope, name: bytes, local: Local) -> None:
        scope.locals.setdefault(name, []).append(local)
        self.names.add(name)

    def holding(self, name: bytes, offset: int) -> Scope | None:
        """The scope whose variable a name is at a place. A closure also sees what is declared below it."""
        scope: Scope | None = self.at(offset)
        in_closure = False
        while scope:
            found = scope.locals.get(name)
            if found and any(
                local.start <= offset < local.end if local.end else in_closure or local.start <= offset
                for local in found
            ):
                return scope
            in_closure |= scope.is_function
            scope = scope.parent
        return None


def reaching(locals_: list[Local], offset: int) -> list[Local]:
    """The assignments whose value a variable may have at a place, the latest first."""
    if len(locals_) == 1:
        return locals_
    earlier = [local for local in locals_ if local.start <= offset and (not local.end or offset < local.end)]
    found = []
    for local in sorted(earlier, key=lambda local: -local.start)[:MAX_ASSIGNMENTS]:
        found.append(local)
        if local.end or local.position >= 0 or _always_precedes(local.name, offset):
            break
    return found or locals_[:1]


def _always_precedes(name: Node, offset: int) -> bool:
    """Whether a place lies in the block that assigns to a name, or in the loop or clause that binds it."""
    node = name.parent
    while node and node.end_byte <= offset:
        if node.type.endswith(("block", "statement_list", "_clause", "_case", "if_statement", "body")):
            return False
        node = node.parent
    return True


def names_in(pattern: Node, source: bytes, steps: Chain = ()) -> Iterator[tuple[Node, Chain]]:
    """The names that a pattern binds, each with the steps that lead to it from the whole value."""
    role = PATTERNS.get(pattern.type)
    if role == "name":
        yield pattern, steps
    elif role and len(steps) < _DEEPEST_PATTERN and (parts := operands(pattern)):
        if role == "sequence":
            for position, part in enumerate(parts):
                is_whole = len(parts) == 1 and pattern.type == "expression_list"
                yield from names_in(part, source, steps if is_whole else (*steps, f"{ITEM}{position}"))
        elif role == "object":
            for part in parts:
                yield from _names_in_field(part, source, steps)
        elif role == "variant":
            is_wrapper = source[parts[0].start_byte : parts[0].end_byte] in (b"Some", b"Ok")
            for part in parts[1:]:
                yield from names_in(part, source, (*steps, INDEX if is_wrapper else UNKNOWN))
        elif role == "any":
            for part in parts[pattern.type in ("struct_pattern", "field_pattern") and len(parts) > 1 :]:
                if part.type != "type_identifier":
                    yield from names_in(part, source, (*steps, UNKNOWN))
        else:
            inner = parts[-1] if role == "last" else pattern.child_by_field_name("declarator") or parts[0]
            yield from names_in(inner, source, (*steps, UNKNOWN, EACH) if role == "opaque" else steps)


def _names_in_field(part: Node, source: bytes, steps: Chain) -> Iterator[tuple[Node, Chain]]:
    """Of `{a}`, `{a = 1}`, `{a: b}` or `{...a}`."""
    key, inner = part.child_by_field_name("key"), part.child_by_field_name("value")
    if PATTERNS.get(part.type) == "opaque":
        yield from names_in(part, source, steps)
    elif key and inner:
        member = source[key.start_byte : key.end_byte].decode(errors="replace")
        yield from names_in(inner, source, (*steps, member if member.isidentifier() else UNKNOWN))
    else:
        name = part.child_by_field_name("left") or part
        if not name.named_child_count:
            yield name, (*steps, source[name.start_byte : name.end_byte].decode(errors="replace"))
