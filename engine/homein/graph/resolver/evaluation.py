"""Follows a reference's receiver through types, values and calls."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from homein.graph.imports import imports_in
from homein.graph.resolver import callbacks, overloads
from homein.graph.resolver.collections import made_by, step_into, yielded
from homein.graph.resolver.extensions import Extensions
from homein.graph.resolver.files import Files
from homein.graph.resolver.fixtures import fixture_for
from homein.graph.resolver.hierarchy import Hierarchy
from homein.graph.resolver.modules import Modules
from homein.graph.resolver.names import Names
from homein.graph.resolver.parts import one_part_each
from homein.graph.resolver.types import type_argument, values_of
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
from homein.workspace.tables import words

MAX_VALUES = 16  # that one expression may stand for
MAX_ALIASED = 64
DEEPEST = 16  # definitions and types inside each other, for one reference
MAX_FOLLOWED = 1_000  # and in all
# Methods that every value has, by kin: those that give the value itself, and those that hand it to a callback.
_GIVE_ITSELF = {"rust": words("clone to_owned unwrap expect"), "jvm": words("apply also takeIf copy")}
_PASS_ITSELF = words("let also takeIf")


def _distinct(values: Iterable[Value]) -> Values:
    found = tuple(values)
    found = tuple(dict.fromkeys(found)) if len(found) > 1 else found
    return found if len(found) <= MAX_VALUES else (*found[:MAX_VALUES], UNKNOWN)


def _is_kind(value: Value, kind: str) -> bool:
    return isinstance(value, Named) and value.symbol.definition.kind == kind


def _uncalled(member: Value, kin: str) -> Value:
    """What a member gives without brackets. In PHP, `$cart->owner` is never the method `owner`."""
    if isinstance(member, Signature):
        return member.result
    return UNKNOWN if kin == "php" and _is_kind(member, "function") else member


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
        self._extensions = Extensions(self)
        self._known: dict[Named | Written, Values] = {}
        self._depth = self._followed = 0

    def meaning(self, path: str, reference: Reference) -> Meaning:
        context, name = Context(path, reference.line), reference.name
        dialect, is_call = self.files[path].dialect, reference.kind == "call"
        origin = reference.receiver or (steps.SELF if dialect.has_sides and name == "new" else "")
        if origin:
            receivers = self._origin(context, origin) or (UNKNOWN,)
            members = (self.member(item, name, inherited_only=origin == steps.SUPER) for item in receivers)
            values = tuple(
                value
                for item, found in zip(receivers, members, strict=True)
                for value in self._extended(path, item, name, found)
            )
        else:
            is_type = dialect.kin == "csharp" and reference.kind in ("type", "inherit")
            receivers, values = (), self.exports(self.name(context, name, is_type=is_type))
        if dialect.kin == "rust":
            values = self._in_macro_space(path, reference, values)
            is_call |= any(isinstance(item, Named) for item in receivers) and reference.kind == "read"  # `Cart::total`
        if dialect.has_sides and reference.kind == "write":  # `cart.total = 1` calls `total=`
            values = tuple(value for value in values if not _is_kind(value, "function"))
        return Meaning(overloads.fitting(self.files, values, is_call=is_call, given=reference.given), receivers)

    def _in_macro_space(self, path: str, reference: Reference, values: Values) -> Values:
        """Rust's macros have names of their own."""
        if reference.given != steps.MACRO_CALL:
            return tuple(value for value in values if not _is_kind(value, "macro")) or (UNKNOWN,)
        found = tuple(value for value in values if _is_kind(value, "macro"))
        is_imported = bool(reference.receiver) or reference.name in self.files[path].imported
        if found or (is_imported and any(isinstance(value, Foreign) for value in values)):
            return found or values
        is_foreign = is_builtin("rust", reference.name) or not is_imported
        return self._names.macros(path, reference.name) or (FOREIGN if is_foreign else UNKNOWN,)

    def _extended(self, path: str, receiver: Value, name: str, found: Values) -> Values:
        """The members that were found, or else what extends the receiver."""
        if not self.files[path].dialect.has_extensions or any(isinstance(value, Named | Module) for value in found):
            return found
        extensions = self._extensions.on(path, receiver, name)
        is_sure = any(isinstance(value, Named) and not value.is_guess for value in extensions)
        return extensions if is_sure else (*found, *extensions, *self._extensions.behind(path, receiver, name))

    def name(self, context: Context, name: str, *, is_type: bool = False) -> Values:
        """What a bare name means."""
        path, line, file = context.path, context.line, self.files[context.path]
        name = (name.lstrip("$") or name) if file.dialect.kin == "javascript" else name  # as definitions are named
        own = self._names.own(path, line, name)
        is_local = any(file.is_local(item.definition) for item in symbols_among(own))
        if file.dialect.has_implicit_self and not is_local and (found := self._own_member(context, name, is_type)):
            return one_part_each(self.files, found)
        if file.dialect.kin == "c" and not any(file.is_private(item.definition) for item in symbols_among(own)):
            own = () if all(_is_kind(value, "declaration") for value in own) else own  # its body is elsewhere
        if file.dialect.kin == "rust" and name in file.imported and not is_local:  # a `use` further in hides it
            holders = set(file.around(line))
            own = () if any(next(file.around(item.line), None) in holders for item in file.imported[name]) else own
        if own and name in file.imported and file.dialect.is_dynamic:  # a variable that an import may assign to
            own += tuple(value for value in self._names.outer(path, line, name) if isinstance(value, Named | Module))
        found_anywhere = one_part_each(self.files, own or self._names.outer(path, line, name))
        if file.dialect.has_extensions:
            found_anywhere = self._extensions.for_bare_name(context, found_anywhere)
        return found_anywhere or (Foreign(name, is_module=True) if is_builtin(file.language, name) else UNKNOWN,)

    def _own_member(self, context: Context, name: str, is_type: bool) -> Values:
        """A member of the classes around a line. In Ruby, only a constant is looked for further out."""
        file = self.files[context.path]
        for instance in self.hierarchy.selves(context.path, context.line):
            members = self.hierarchy.side_members(instance, name, is_static=self._is_static(context))
            found = [item for item in members if item.owner and item.owner.symbol.name != name]
            found = [item for item in found if not is_type or item.symbol.definition.kind in TYPE_KINDS]
            if found or (file.dialect.has_sides and not name[:1].isupper()):
                return tuple(found)
        return ()

    def _is_static(self, context: Context) -> bool:
        """Whether `self` is the class at a line, in a language where that has members of its own."""
        file = self.files[context.path]
        around = (
            (item for item in file.around(context.line) if item.kind != "variable") if file.dialect.has_sides else ()
        )
        inner = next(iter(around), None)
        return inner is not None and (inner.kind in TYPE_KINDS or "static" in file.typing(inner).marks)

    def namespace(self, context: Context, written: str) -> Values:
        return (self._names.namespace(context.path, written),)

    def member(self, receiver: Value, name: str, *, inherited_only: bool = False) -> Values:
        """The receiver is a value as `used` gives it."""
        found: Values = ()
        name = name.lstrip("$") or name
        match receiver:
            case Module():
                found = self.modules.member(receiver, name)
                wholes = () if found else self.used(self.modules.default(receiver))
                others = (self.member(whole, name) for whole in wholes if not isinstance(whole, Module))
                found = found or _distinct(value for values in others for value in values)
            case Named():
                found = self._static_member(receiver, name)
            case Instance():
                found = tuple(
                    self.hierarchy.side_members(receiver, name, is_static=False, inherited_only=inherited_only)
                )
                found = found or self._implied_member(receiver, name)
            case Shape(fields=fields):
                found = tuple(value for field, value in fields if field == name)
            case Foreign(is_module=True):
                found = (Foreign(name, is_module=True),)
            case Foreign() | Signature():
                found = (FOREIGN,)
        return one_part_each(self.files, found) or (UNKNOWN,)

    def _static_member(self, holder: Named, name: str) -> Values:
        """A member of a type or a module itself."""
        path, definition = holder.symbol
        kin, instance = self.files[path].dialect.kin, Instance(holder.symbol)
        if kin == "elixir":
            return self.modules.member(Module(path, definition.qualified), name)
        if kin == "rust" and definition.kind == "module":
            return self.modules.rust.member(holder, name)
        found: Values = tuple(self.hierarchy.side_members(instance, name, is_static=True))
        if not found and kin in ("rust", "c") and definition.kind == "type":  # another name for a type
            found = self._implied_member(instance, name)
        makes_one = name in ("new", "alloc") or (name == "default" and kin == "rust")
        return found or ((Signature((), instance),) if makes_one else ())

    def _implied_member(self, instance: Instance, name: str) -> Values:
        """One that the type does not declare or inherit."""
        kin = self.files[instance.symbol.path].dialect.kin
        if name == "__class__" or (name == "class" and kin == "ruby"):
            return (Named(instance.symbol),)
        takes = (Signature((instance,), UNKNOWN),) if kin == "jvm" and name in _PASS_ITSELF else ()
        is_itself = name in _GIVE_ITSELF.get(kin, ()) or (kin == "c" and name == "init")
        if (takes or is_itself) and not self.files.typing(instance.symbol).value:
            return (Signature(takes, instance if is_itself else UNKNOWN),)
        if kin == "go":  # an embedded field goes by its type's name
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
            elif value.symbol.definition.kind in TYPE_KINDS or self._is_function_value(value):
                found.append(value)
            else:
                found += self._value_of(value)
        return tuple(found)

    def _is_function_value(self, named: Named) -> bool:
        """Whether a function that is not called stands for itself, and is no getter."""
        is_script = self.files[named.symbol.path].dialect.kin == "javascript"
        has_parameters = is_script and bool(self.files.typing(named.symbol).takes)
        return _is_kind(named, "function") and (not named.owner or has_parameters)

    def with_aliased(self, values: Values) -> Values:
        """The values, and then what their types are other names for."""
        found = list(values)
        for value in found:  # the list grows
            if not isinstance(value, Instance) or len(found) > MAX_ALIASED:
                continue
            if value.symbol.definition.kind in ("type", "class") and self.files.typing(value.symbol).value:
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
            if self.files[path].dialect.exports_one_value and definition.kind == "variable":  # a table with functions
                is_table = any(
                    item.qualified.startswith(definition.qualified + ".") for item in self.files[path].definitions
                )
                found = (Instance(named.symbol),) if is_table else found
            return found or (() if definition in self.files[path].attributes else (UNKNOWN,))

        return self._remembered(named, work_out)

    def _origin(self, context: Context, origin: str) -> Values:
        return _distinct(value for chain in steps.chains_of(origin) for value in self.used(self._chain(context, chain)))

    def _chain(self, context: Context, chain: Sequence[str]) -> Values:
        values, dialect = self._head(context, chain[0]), self.files[context.path].dialect
        for at, step in enumerate(chain[1:]):
            if step.startswith(steps.CALL):
                values = self._results(context, values, int(step[1:] or -1))
            elif step.startswith(steps.ARGUMENT):
                position = int(step[1:])
                values = _distinct(found for value in values for found in callbacks.expected(self, value, position))
            elif at == 0 and chain[0] == steps.SUPER:
                values = _distinct(found for value in values for found in self.member(value, step, inherited_only=True))
            else:
                values = _distinct(found for value in self.used(values) for found in self._after(context, value, step))
                is_called = "".join(chain[at + 2 : at + 3]).startswith((steps.CALL, steps.ARGUMENT))
                if dialect.doubts_libraries and step.isidentifier() and not is_called:
                    values = tuple(_uncalled(value, dialect.kin) for value in values)
        return values

    def _after(self, context: Context, value: Value, step: str) -> Values:
        found = self._step(value, step, self.files[context.path].dialect.kin)
        extended = self._extended(context.path, value, step, found) if step.isidentifier() else found
        return found if any(isinstance(item, Named) and item.is_guess for item in extended) else extended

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
        if head.startswith(steps.MODULE) and file.dialect.kin == "c":
            return self._scope(context, head[1:])
        if head.startswith(steps.MODULE):
            return self.namespace(context, head[1:]) if "\\" in head else (Module(context.path, head[1:]),)
        if file.dialect.kin == "rust" and head in (steps.SUPER, "self"):
            return self.modules.rust.module(context.path, context.line, head.lstrip("@")) or (UNKNOWN,)
        if head in (steps.SELF, steps.SUPER):
            own = self.own_instance(context)
            is_class = isinstance(own, Instance) and head == steps.SELF and self._is_static(context)
            return (Named(own.symbol) if isinstance(own, Instance) and is_class else own,)
        found = self.name(context, head)
        return self._undefined(context, head) if found == (UNKNOWN,) and head[:1].isupper() else found

    def _scope(self, context: Context, name: str) -> Values:
        """Before `::` in C++: a template's parameter, a type or a namespace, but never a variable."""
        if argument := type_argument(self, context, name):
            return (argument,)
        if name == "std":
            return (Foreign(name, is_module=True),)
        found = [value for value in self.name(context, name, is_type=True) if isinstance(value, Named)]
        return tuple(value for value in found if value.symbol.definition.kind in TYPE_KINDS) or (UNKNOWN,)

    def _undefined(self, context: Context, name: str) -> Values:
        """Before a dot, a type parameter. Or a library's type, where no import has to name that."""
        file = self.files[context.path]
        if argument := type_argument(self, context, name):
            return (argument,)
        is_open = file.dialect.kin not in ("python", "javascript", "go", "c", "zig") and name not in file.imported
        is_namespace = any(name in path.split(".") for path in (file.package, *(item.module for item in file.imports)))
        is_foreign = is_open and not is_namespace and not name.isupper() and not self.files.holders("defines", name)
        return (Foreign(name, is_module=True) if is_foreign else UNKNOWN,)

    def _results(self, context: Context, callees: Values, given: int) -> Values:
        dialect = self.files[context.path].dialect
        functions: list[Value] = []
        for value in overloads.fitting(self.files, self.exports(callees), is_call=True, given=given):
            is_function = isinstance(value, Named) and value.symbol.definition.kind in ("function", "declaration")
            functions += [value] if is_function else self.with_aliased(self.exports(self.used((value,))))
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
            if kin == "c" and step == steps.INDEX and not self.hierarchy.members(value, "operator[]"):
                found = (value,) if len(self.with_aliased((value,))) == 1 else ()  # an array, or a pointer
        if found not in ((), (UNKNOWN,), (FOREIGN,)):
            return found
        # It may iterate over a collection, be another name for one, or inherit from one.
        iterators = () if is_member else self._through(value, "__iter__")
        others = (*iterators, *self.with_aliased((value,)), *self.hierarchy.foreign_bases(value))
        collection = next((other for other in others if isinstance(other, Foreign) and other.arguments), None)
        return (step_into(collection, step, kin),) if collection else found or (UNKNOWN,)
