"""Follows a reference's receiver through types, values and calls."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from homein.graph.imports import imports_in
from homein.graph.resolver import callbacks, overloads
from homein.graph.resolver.collections import made_by, step_into, yielded
from homein.graph.resolver.files import Files
from homein.graph.resolver.fixtures import fixture_for
from homein.graph.resolver.hierarchy import Hierarchy
from homein.graph.resolver.modules import Modules
from homein.graph.resolver.names import Names
from homein.graph.resolver.types import values_of
from homein.graph.resolver.values import (
    FOREIGN,
    UNKNOWN,
    Context,
    Foreign,
    Instance,
    Module,
    Named,
    Shape,
    Signature,
    Value,
    Values,
    Written,
    symbols_among,
)
from homein.graph.symbols import TYPE_KINDS
from homein.index.snapshot import Snapshot
from homein.syntax import Reference, is_builtin
from homein.syntax.references import steps

MAX_VALUES = 16  # that one expression may stand for
MAX_ALIASED = 64
DEEPEST = 16  # definitions and types inside each other, for one reference
MAX_FOLLOWED = 1_000  # and in all


def _distinct(values: Iterable[Value]) -> Values:
    found = tuple(values)
    found = tuple(dict.fromkeys(found)) if len(found) > 1 else found
    return found if len(found) <= MAX_VALUES else (*found[:MAX_VALUES], UNKNOWN)


class Meaning(NamedTuple):
    """What a reference stands for, and what it is a member of."""

    values: Values
    receivers: Values


class Resolver:
    """For one snapshot and one thread. No value at all stands for null."""

    def __init__(self, snapshot: Snapshot) -> None:
        imports = imports_in(snapshot)
        self.files = Files(snapshot)
        self.modules = Modules(self.files, imports)
        self._names = Names(self.files, self.modules, imports)
        self.hierarchy = Hierarchy(self.files, self._names, lambda written: self.used((written,)))
        self._known: dict[Named | Written, Values] = {}
        self._depth = self._followed = 0

    def meaning(self, path: str, reference: Reference) -> Meaning:
        context, name = Context(path, reference.line), reference.name
        if reference.receiver:
            receivers = self._origin(context, reference.receiver) or (UNKNOWN,)
            inherited = reference.receiver == steps.SUPER
            values = tuple(value for item in receivers for value in self.member(item, name, inherited_only=inherited))
        else:
            receivers, values = (), self.exports(self.name(context, name))
        values = overloads.fitting(self.files, values, is_call=reference.kind == "call", given=reference.given)
        return Meaning(values, receivers)

    def name(self, context: Context, name: str) -> Values:
        """What a bare name means."""
        path, line, file = context.path, context.line, self.files[context.path]
        own = self._names.own(path, line, name)
        if file.dialect.has_implicit_self and not any(file.is_local(item.definition) for item in symbols_among(own)):
            for instance in self.hierarchy.selves(path, line):
                members = self.hierarchy.members(instance, name)
                if found := tuple(item for item in members if item.owner and item.owner.symbol.name != name):
                    return found
        if own and name in file.imported and file.dialect.is_dynamic:  # a variable that an import may assign to
            own += tuple(value for value in self._names.outer(path, line, name) if isinstance(value, Named | Module))
        found_anywhere = own or self._names.outer(path, line, name)
        return found_anywhere or (Foreign(name, is_module=True) if is_builtin(file.language, name) else UNKNOWN,)

    def member(self, receiver: Value, name: str, *, inherited_only: bool = False) -> Values:
        """The receiver is a value as `used` gives it."""
        found: Values = ()
        match receiver:
            case Module():
                found = self.modules.member(receiver, name)
                wholes = () if found else self.used(self.modules.default(receiver))
                others = (self.member(whole, name) for whole in wholes if not isinstance(whole, Module))
                found = found or _distinct(value for values in others for value in values)
            case Named(symbol=symbol):
                found = tuple(self.hierarchy.members(Instance(symbol), name))
                found = found or ((Signature((), Instance(symbol)),) if name == "new" else ())
            case Instance(symbol=symbol):
                found = tuple(self.hierarchy.members(receiver, name, inherited_only=inherited_only))
                found = found or self._implied_member(receiver, name)
            case Shape(fields=fields):
                found = tuple(value for field, value in fields if field == name)
            case Foreign(is_module=True):
                found = (Foreign(name, is_module=True),)
            case Foreign() | Signature():
                found = (FOREIGN,)
        return found or (UNKNOWN,)

    def _implied_member(self, instance: Instance, name: str) -> Values:
        """One that the type does not declare or inherit."""
        if name == "__class__":
            return (Named(instance.symbol),)
        if self.files[instance.symbol.path].dialect.kin == "go":  # an embedded field goes by its type's name
            for embedded in self.hierarchy.lineage(instance)[1:]:
                if embedded.symbol.name == name:
                    return (embedded,)
        return _distinct(
            value
            for other in self.with_aliased((instance,))[1:]
            for value in (
                self.hierarchy.members(other, name) if isinstance(other, Instance) else self.member(other, name)
            )
        )

    def exports(self, values: Values) -> Values:
        """A module that is used as a value stands for its one export."""
        return tuple(
            found
            for value in values
            for found in (isinstance(value, Module) and self.modules.default(value)) or [value]
        )

    def used(self, values: Values) -> Values:
        """A variable or a property stands for its value, and a written type for what it names."""
        found: list[Value] = []
        for value in overloads.fitting(self.files, values, is_call=False, given=-1) if len(values) > 1 else values:
            if isinstance(value, Written):
                found += self._remembered(value, partial(values_of, self, value))
            elif not isinstance(value, Named):
                found.append(value)
            elif value.is_guess:
                found.append(UNKNOWN)
            elif (kind := value.symbol.definition.kind) in TYPE_KINDS or (kind == "function" and not value.owner):
                found.append(value)
            else:
                found += self._value_of(value)
        return tuple(found)

    def with_aliased(self, values: Values) -> Values:
        """The values, and then what their types are other names for."""
        found = list(values)
        for value in found:  # the list grows
            if not isinstance(value, Instance) or len(found) > MAX_ALIASED:
                continue
            if value.symbol.definition.kind == "type" and self.files.typing(value.symbol).value:
                found += [other for other in self._value_of(Named(value.symbol, value)) if other not in found]
        return tuple(found)

    def own_instance(self, context: Context) -> Value:
        """`self`. In what a member returns, it is the value through which that was reached."""
        if context.named and context.named.receiver:
            return context.named.receiver
        return next(self.hierarchy.selves(context.path, context.line), UNKNOWN)

    def _remembered(self, key: Named | Written, work_out: Callable[[], Values]) -> Values:
        if key not in self._known:
            self._followed = self._followed + 1 if self._depth else 0
            if self._depth >= DEEPEST or self._followed > MAX_FOLLOWED:
                return (UNKNOWN,)
            self._known[key] = ()  # it may be made from itself
            self._depth += 1
            self._known[key] = _distinct(work_out())
            self._depth -= 1
        return self._known[key]

    def _value_of(self, named: Named) -> Values:
        """What a variable holds, or a function returns."""

        def work_out() -> Values:
            path, definition = named.symbol
            origin, line = self.files.typing(named.symbol).value, definition.line
            if definition.kind == "function" and not origin.startswith(steps.TYPE):
                line = min(definition.signature_end + 1, definition.end)
            found = self._origin(Context(path, line, named), origin)
            return found or (() if definition in self.files[path].attributes else (UNKNOWN,))

        return self._remembered(named, work_out)

    def _origin(self, context: Context, origin: str) -> Values:
        return _distinct(value for chain in steps.chains_of(origin) for value in self.used(self._chain(context, chain)))

    def _chain(self, context: Context, chain: Sequence[str]) -> Values:
        values, kin = self._head(context, chain[0]), self.files[context.path].dialect.kin
        for at, step in enumerate(chain[1:]):
            if step.startswith(steps.CALL):
                values = self._results(context, values, int(step[1:] or -1))
            elif step.startswith(steps.ARGUMENT):
                position = int(step[1:])
                values = _distinct(found for value in values for found in callbacks.expected(self, value, position))
            elif at == 0 and chain[0] == steps.SUPER:
                values = _distinct(found for value in values for found in self.member(value, step, inherited_only=True))
            else:
                values = _distinct(found for value in self.used(values) for found in self._step(value, step, kin))
        return values

    def _head(self, context: Context, head: str) -> Values:
        file = self.files[context.path]
        if head == steps.LITERAL:
            return (FOREIGN,)
        if head.startswith(steps.TYPE):
            return (Written(head[1:], context),)
        if head.startswith(steps.UNKNOWN):
            fixture = fixture_for(self.files, self.modules, context, head[1:])
            return tuple(map(yielded, self._value_of(fixture))) if fixture else (UNKNOWN,)
        if head == steps.OBJECT:
            return (Instance(context.named.symbol) if context.named else UNKNOWN,)
        if head == steps.SUPER and file.dialect.kin == "rust":
            is_inline = any(item.kind == "module" for item in file.around(context.line))
            return (Module(context.path, "self" if is_inline else "super"),)
        return (self.own_instance(context),) if head in (steps.SELF, steps.SUPER) else self.name(context, head)

    def _results(self, context: Context, callees: Values, given: int) -> Values:
        dialect = self.files[context.path].dialect
        functions: list[Value] = []
        for value in overloads.fitting(self.files, self.exports(callees), is_call=True, given=given):
            is_function = isinstance(value, Named) and value.symbol.definition.kind in ("function", "declaration")
            functions += [value] if is_function else self.with_aliased(self.used((value,)))
        results = [self._result(function, dialect.kin) for function in functions]
        if dialect.has_overloads and overloads.differ(tuple(functions), results):
            return (UNKNOWN,)
        return _distinct(result for some in results for result in some)

    def _result(self, function: Value, kin: str) -> Values:
        match function:
            case Named(is_guess=False, symbol=symbol):
                results = () if symbol.definition.kind in TYPE_KINDS else self._value_of(function)
                is_constructor = kin == "javascript" and results == (UNKNOWN,) and symbol.name[:1].isupper()
                return (Instance(symbol),) if is_constructor or symbol.definition.kind in TYPE_KINDS else results
            case Signature(result=result):
                return (result,)
            case Instance() if kin == "python":  # `cls` is written like `self`
                return self._through(function, "__call__") or (function,)
            case Instance():
                return ()  # what it is another name for comes next
            case Foreign():
                return (made_by(function, kin),)
        return (UNKNOWN,)

    def _through(self, instance: Instance, method: str) -> Values:
        return tuple(result for member in self.hierarchy.members(instance, method) for result in self._value_of(member))

    def _step(self, value: Value, step: str, kin: str) -> Values:
        if step.startswith(steps.WRAP):
            return (Foreign(step[1:], (value,)),)
        if step.startswith(steps.PARAMETER):
            return tuple(callbacks.given(self, value, int(step[1:]))) if value != UNKNOWN else (UNKNOWN,)
        if step.startswith(steps.ITEM) and kin == "go" and not (isinstance(value, Foreign) and value.name == "tuple"):
            return (value if step == f"{steps.ITEM}0" else FOREIGN,)  # as in `value, ok := cache[key]`
        if isinstance(value, Foreign) and not value.is_module:
            return (step_into(value, step, kin),)
        is_member = step not in (steps.INDEX, steps.EACH) and not step.startswith(steps.ITEM)
        if not isinstance(value, Instance):  # what is in brackets after a class is its type arguments
            return self.member(value, step) if is_member else (value if isinstance(value, Named) else UNKNOWN,)
        if is_member:
            found = self.member(value, step)
        else:
            found = self._through(value, "__getitem__") if step == steps.INDEX else ()
        if found not in ((), (UNKNOWN,), (FOREIGN,)):
            return found
        # It may iterate over a collection, be another name for one, or inherit from one.
        iterators = () if is_member else self._through(value, "__iter__")
        others = (*iterators, *self.with_aliased((value,)), *self.hierarchy.foreign_bases(value))
        collection = next((other for other in others if isinstance(other, Foreign) and other.arguments), None)
        return (step_into(collection, step, kin),) if collection else found or (UNKNOWN,)
