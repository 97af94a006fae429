"""Turns an expression into chains, with each local variable replaced by its type or its value."""

from tree_sitter import Node

from homein.syntax.references.nodes import EXPRESSIONS, PARENTS, count_of, operands, type_head
from homein.syntax.references.scopes import MAX_ASSIGNMENTS, Local, Scope, Scopes, reaching
from homein.syntax.references.steps import (
    ARGUMENT,
    CALL,
    EACH,
    INDEX,
    ITEM,
    LITERAL,
    OBJECT,
    PARAMETER,
    SELF,
    SUPER,
    UNKNOWN,
    WRAP,
    Chain,
)

LONGEST_CHAIN = 24
LONGEST_NAME = 200
LONGEST_TYPE = 400  # bytes; what is cut off is unknown
_DEEPEST = 60  # nodes and variables followed for one expression
_UNKNOWN: list[Chain] = [(UNKNOWN,)]
_HEADS = {
    **dict.fromkeys((b"self", b"this", b"$this", b"cls", b"Self", b"static"), SELF),
    **dict.fromkeys((b"super", b"parent"), SUPER),
}
_TAKE_A_TYPE = (("new",), ("make",), ("cast",), ("typing", "cast"), ("t", "cast"))  # and give a value of it
_CHOICES = frozenset(("or", "||", "??", "?:"))


def _then(chains: list[Chain], *steps: str) -> list[Chain]:
    """Nothing follows from an unknown value."""
    if UNKNOWN in steps:
        return _UNKNOWN
    return [(*chain, *steps) if chain != (UNKNOWN,) and len(chain) < LONGEST_CHAIN else (UNKNOWN,) for chain in chains]


def any_of(chains: list[Chain]) -> list[Chain]:
    distinct = list(dict.fromkeys(chains))
    return distinct if len(distinct) <= MAX_ASSIGNMENTS else [*distinct[:MAX_ASSIGNMENTS], (UNKNOWN,)]


class Chains:
    """No chain at all stands for null."""

    def __init__(self, source: bytes, scopes: Scopes) -> None:
        self._source = source
        self._scopes = scopes
        self._known: dict[int, list[Chain]] = {}  # by node; a local goes by its name's node
        self._depth = 0

    def of(self, node: Node) -> list[Chain]:
        role = EXPRESSIONS.get(node.type)
        if role == "name":
            if node.type == "base":
                return [(SUPER,)]
            return self.of_name(self._source[node.start_byte : node.end_byte], node.start_byte)
        if role == "type":
            return self.type_of(node)
        if role is None or self._depth > _DEEPEST:
            return _UNKNOWN
        if (found := self._known.get(node.id)) is None:
            self._depth += 1
            found = self._known[node.id] = self._compound(node, role)
            self._depth -= 1
        return found

    def of_name(self, name: bytes, offset: int) -> list[Chain]:
        if name in self._scopes.names and (scope := self._scopes.holding(name, offset)):
            declared = scope.locals[name]
            if len(declared) == 1:
                return self.of_local(declared[0], scope)
            chains = [chain for local in reaching(declared, offset) for chain in self.of_local(local, scope)]
            if not chains or (UNKNOWN,) in chains:  # what it was declared as still holds
                typed = [local for local in declared if local.typed and not local.end]
                assigned = [chain for local in declared for chain in self.of_local(local, scope)]
                chains = self.of_local(typed[0], scope) if typed else chains or assigned
            return any_of(chains)
        if name in _HEADS and (name != b"parent" or self._source.startswith(b"::", offset + len(name))):
            return [(_HEADS[name],)]
        if name.startswith(b"@"):  # an instance variable in Ruby
            return [(SELF, name.lstrip(b"@").decode(errors="replace"))]
        return [(name.decode(errors="replace"),)] if 0 < len(name) <= LONGEST_NAME else _UNKNOWN

    def of_local(self, local: Local, scope: Scope) -> list[Chain]:
        if (found := self._known.get(local.name.id)) is None:
            self._known[local.name.id] = _UNKNOWN  # it may be assigned from itself
            self._depth += 1
            found = self._known[local.name.id] = self._assigned(local, scope) if self._depth <= _DEEPEST else _UNKNOWN
            self._depth -= 1
        return found

    def type_of(self, node: Node) -> list[Chain]:
        return self.type_between(node.start_byte, node.end_byte)

    def type_between(self, start: int, end: int) -> list[Chain]:
        return [(type_head(self._source[start : min(end, start + LONGEST_TYPE)]),)]

    def _assigned(self, local: Local, scope: Scope) -> list[Chain]:
        steps, value = local.steps, local.value
        if local.typed and (typed := self.type_of(local.typed)) not in ([(":var",)], [(":auto",)]):
            return _then(typed, *(steps[1:] if steps[:1] == (EACH,) else steps))  # in a loop, it is the element's
        if local.position >= 0:
            name = self._source[local.name.start_byte : local.name.end_byte]
            if _HEADS.get(name) == SELF:
                return [(SELF,)]
            expected = self._expected(scope)
            return _then(expected, f"{PARAMETER}{local.position}", *steps) or [(UNKNOWN + self._text(local.name),)]
        if value is None:
            return []
        if steps and steps[0].startswith(ITEM) and EXPRESSIONS.get(value.type) == "sequence":
            parts, position = operands(value), int(steps[0][1:])
            if len(parts) > max(position, 1):
                return _then(self.of(parts[position]), *steps[1:])
        return _then(self.of(value), *steps)

    def _expected(self, function: Scope) -> list[Chain]:
        """The type that a function literal has to have where it stands."""
        node = function.node
        parent = node.parent if node else None
        if not node or not parent or not function.parent:
            return []
        if parent.type in PARENTS and (call := parent.parent):
            return _then(self._callee(call), f"{ARGUMENT}{operands(parent).index(node)}") if node.is_named else []
        outer = function.parent.function
        if outer.returns and (parent.type == "return_statement" or parent == outer.node):
            return self.type_of(outer.returns)
        typed = parent.child_by_field_name("type") if parent.child_by_field_name("value") == node else None
        return self.type_of(typed) if typed else []

    def _compound(self, node: Node, role: str) -> list[Chain]:
        if role in ("literal", "object", "nothing"):
            return [] if role == "nothing" else [(LITERAL if role == "literal" else OBJECT,)]
        if role == "call":
            return self._called(node)
        parts = operands(node)
        if role == "sequence":
            if node.type == "expression_list" and len(parts) == 1:
                return self.of(parts[0])
            members = any_of([chain for part in parts[: MAX_ASSIGNMENTS + 1] for chain in self.of(part)])
            is_uniform = len(members) == 1 and node.type in ("list", "array", "array_expression")
            return [(*(members[0] if is_uniform else (UNKNOWN,)), f"{WRAP}list")]
        if not parts:
            return _UNKNOWN
        if role == "member":
            return _then(self.of(parts[0]), self._member_name(parts[-1])) if len(parts) > 1 else self.of(parts[0])
        if role == "index":
            return self.of(parts[0]) if parts[-1].type == "slice" else _then(self.of(parts[0]), INDEX)
        if role == "typed":
            typed = node.child_by_field_name("type") or node.child_by_field_name("name")
            if typed is None and node.type == "as_expression":
                return self.type_of(parts[-1]) if len(parts) > 1 else self.of(parts[0])
            return self.type_of(typed or parts[0])
        if role == "either":
            return self._either(node, parts)
        if self._source.startswith(b"<-", node.start_byte):
            return _then(self.of(parts[0]), INDEX)
        return self.of(parts[0] if role == "first" else parts[-1])

    def _either(self, node: Node, parts: list[Node]) -> list[Chain]:
        operator = node.child_by_field_name("operator")
        if operator and operator.type not in _CHOICES:
            return self.of(parts[-1]) if operator.type in ("and", "&&") else _UNKNOWN
        first = node.child_by_field_name("consequence") or parts[0]
        return any_of(self.of(first) + self.of(parts[-1]))

    def _called(self, node: Node) -> list[Chain]:
        if node.type == "new_expression" and (arguments := node.child_by_field_name("type_arguments")):
            return self.type_between(node.start_byte + len("new"), arguments.end_byte)
        callee = self._callee(node)
        given = node.child_by_field_name("arguments")
        if given and len(callee) == 1 and callee[0] in _TAKE_A_TYPE:
            return next(map(self.type_of, operands(given)), _UNKNOWN)
        return callee if callee == [(SUPER,)] else _then(callee, f"{CALL}{count_of(given)}" if given else CALL)

    def _callee(self, call: Node) -> list[Chain]:
        field = call.child_by_field_name
        name = field("function") or field("name") or field("method") or call.named_child(0)
        if name is None:
            return _UNKNOWN
        receiver = field("object") or field("receiver") or field("scope")
        return _then(self.of(receiver), self._member_name(name)) if receiver else self.of(name)

    def _member_name(self, node: Node) -> str:
        while node.named_child_count and node.type in ("generic_name", "navigation_suffix", "template_method"):
            node = operands(node)[0]
        name = self._text(node)
        return name if name.lstrip("#").replace("$", "_").rstrip("?!").isidentifier() else UNKNOWN

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : min(node.end_byte, node.start_byte + LONGEST_NAME)].decode(
            errors="replace"
        )
