"""What a reference means, and what variables, functions and written types stand for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from homein.graph.imports import Resolution, imports_in
from homein.graph.resolver import bare_names, chains, members, overloads
from homein.graph.resolver.extensions import Extensions
from homein.graph.resolver.files import Files
from homein.graph.resolver.hierarchy import Hierarchy
from homein.graph.resolver.naming.modules import Modules
from homein.graph.resolver.naming.names import Names
from homein.graph.resolver.types import values_of
from homein.graph.resolver.values import (
    UNKNOWN,
    Context,
    Instance,
    Module,
    Named,
    Value,
    Values,
    Written,
    distinct,
    is_kind,
)
from homein.graph.symbols import TYPE_KINDS
from homein.index.snapshot import Snapshot
from homein.syntax import Reference
from homein.syntax.references import steps

MAX_ALIASED = 64
DEEPEST = 16  # definitions and types inside each other, for one reference
MAX_FOLLOWED = 1_000  # and in all


class Meaning(NamedTuple):
    """What a reference stands for, and what it is a member of."""

    values: Values
    receivers: Values


class Resolver:
    """For one snapshot and one thread. No value at all stands for null."""

    def __init__(self, snapshot: Snapshot, max_namesakes: int) -> None:
        imports = imports_in(snapshot)
        self.files = Files(snapshot)
        self.modules = Modules(self.files, imports)
        self.names = Names(self.files, self.modules, imports, max_namesakes)
        self.hierarchy = Hierarchy(self.files, self.names, lambda written: self.used((written,)))
        self.extensions = Extensions(self)
        self._known: dict[Named | Written, Values] = {}
        self._depth = self._followed = 0

    def meaning(self, path: str, reference: Reference) -> Meaning:
        if reference.receiver.endswith(steps.BARE):
            return self._in_rebound_block(path, reference)
        context, name = Context(path, reference.line), reference.name
        dialect, is_call = self.files[path].dialect, reference.kind == "call"
        origin = reference.receiver or (steps.SELF if dialect.has_sides and name == "new" else "")
        if origin:
            receivers = chains.values_from(self, context, origin) or (UNKNOWN,)
            each = (self.member(item, name, inherited_only=origin == steps.SUPER) for item in receivers)
            values = tuple(
                value
                for item, found in zip(receivers, each, strict=True)
                for value in members.extended(self, path, item, name, found)
            )
        else:
            is_type = dialect.kin == "csharp" and reference.kind in ("type", "inherit")
            receivers, values = (), self.name(context, name, is_type=is_type)
        values = self.exports(values)
        if dialect.kin == "rust":
            values = bare_names.in_macro_space(self, path, reference, values)
            is_call |= any(isinstance(item, Named) for item in receivers) and reference.kind == "read"  # `Cart::total`
        if dialect.has_sides and reference.kind == "write":  # `cart.total = 1` calls `total=`
            values = tuple(value for value in values if not is_kind(value, "function"))
        return Meaning(overloads.fitting(self.files, values, is_call=is_call, given=reference.given), receivers)

    def _in_rebound_block(self, path: str, reference: Reference) -> Meaning:
        """In Kotlin's `cart.apply { total() }`, a member of `cart` hides whatever else has the name."""
        origin = reference.receiver.removesuffix(steps.BARE).removesuffix("\n")
        inner = self.meaning(path, reference._replace(receiver=origin or steps.UNKNOWN))
        if any(isinstance(value, Named) and not value.is_guess for value in inner.values):
            return inner
        outer = self.meaning(path, reference._replace(receiver=""))
        if UNKNOWN not in inner.receivers:
            return outer
        doubted = (
            replace(value, is_guess=True) if isinstance(value, Named) and value.owner else value
            for value in outer.values
        )
        return Meaning((*doubted, UNKNOWN), inner.receivers)

    def name(self, context: Context, name: str, *, is_type: bool = False) -> Values:
        return bare_names.meant_by(self, context, name, is_type=is_type)

    def namespace(self, context: Context, written: str) -> Values:
        return (self.names.namespace(context.path, written),)

    def member(self, receiver: Value, name: str, *, inherited_only: bool = False) -> Values:
        return members.member_of(self, receiver, name, inherited_only=inherited_only)

    def exports(self, values: Values) -> Values:
        """A module that is used as a value stands for its one export. One that was not resolved could be anything."""
        found: list[Value] = []
        for value in values:
            if not isinstance(value, Module):
                found.append(value)
            elif self.modules.resolution(value) == Resolution(()):
                found += [value, UNKNOWN]
            else:
                found += self.modules.default(value) or [value]
        return tuple(found)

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
            elif value.symbol.definition.kind in TYPE_KINDS or self._is_function_value(value):
                found.append(value)
            else:
                found += self.value_of(value)
        return tuple(found)

    def _is_function_value(self, named: Named) -> bool:
        """Whether a function that is not called stands for itself, and is no getter."""
        is_script = self.files[named.symbol.path].dialect.kin == "javascript"
        has_parameters = is_script and bool(self.files.typing(named.symbol).takes)
        return is_kind(named, "function") and (not named.owner or has_parameters)

    def with_aliased(self, values: Values) -> Values:
        """The values, and then what their types are other names for."""
        found = list(values)
        for value in found:  # the list grows
            if not isinstance(value, Instance) or len(found) > MAX_ALIASED:
                continue
            if value.symbol.definition.kind in ("type", "class") and self.files.typing(value.symbol).value:
                found += [other for other in self.value_of(Named(value.symbol, value)) if other not in found]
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
            self._known[key] = distinct(work_out())
            self._depth -= 1
        return self._known[key]

    def value_of(self, named: Named) -> Values:
        """What a variable holds, or a function returns."""

        def work_out() -> Values:
            path, definition = named.symbol
            origin, line = self.files.typing(named.symbol).value, definition.line
            if definition.kind == "function" and not origin.startswith(steps.TYPE):
                line = min(definition.signature_end + 1, definition.end)
            found = chains.values_from(self, Context(path, line, named), origin)
            if self.files[path].dialect.exports_one_value and definition.kind == "variable":  # a table with functions
                is_table = any(
                    item.qualified.startswith(definition.qualified + ".") for item in self.files[path].definitions
                )
                found = (Instance(named.symbol),) if is_table else found
            return found or (() if definition in self.files[path].attributes else (UNKNOWN,))

        return self._remembered(named, work_out)
