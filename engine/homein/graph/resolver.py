"""What a name means at a place: follows receivers through types, values and calls."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from posixpath import join
from typing import NamedTuple

from homein.graph.collections import element_of, step_into
from homein.graph.hierarchy import Hierarchy
from homein.graph.names import Names
from homein.graph.symbols import TYPE_KINDS, FileSymbols, Symbol, folder_of
from homein.graph.values import (
    FOREIGN,
    UNKNOWN,
    Context,
    Foreign,
    Instance,
    Module,
    Named,
    Shape,
    Signature,
    Unknown,
    Value,
    Values,
    Written,
)
from homein.graph.written import form_of, type_parameters
from homein.index.snapshot import Snapshot
from homein.syntax import Reference, is_builtin
from homein.syntax.references import steps
from homein.workspace import Kind

MAX_VALUES = 12  # that one expression may stand for
DEEPEST = 16  # definitions and types that are followed for one expression
_ANYTHING = frozenset(("any", "Any", "unknown", "object", "Object", "dynamic", "mixed", "var", "auto", "interface"))
_CALLED_AS = {steps.CALL: "__call__", steps.INDEX: "__getitem__", steps.EACH: "__iter__"}


def _distinct(values: Iterable[Value]) -> Values:
    found = tuple(values)
    found = tuple(dict.fromkeys(found)) if len(found) > 1 else found
    return found if len(found) <= MAX_VALUES else (*found[:MAX_VALUES], UNKNOWN)


def _differ(functions: Values, results: list[Values]) -> bool:
    """Whether overloads of one type give different things. Those that it inherits may be what they override."""
    nearest = functions[0].owner if functions and isinstance(functions[0], Named) else None
    own = (
        some
        for value, some in zip(functions, results, strict=False)
        if isinstance(value, Named) and value.owner == nearest
    )
    return len({tuple(value.symbol if isinstance(value, Instance) else None for value in some) for some in own}) > 1


class Meaning(NamedTuple):
    """What a reference stands for, and what it is a member of."""

    values: Values
    receivers: Values


class Resolver:
    """For one snapshot and one thread. No value at all stands for null."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.names = Names(snapshot)
        self.hierarchy = Hierarchy(self.names, self.look_up)
        self._known: dict[Named | Written, Values] = {}
        self._depth = 0

    def meaning(self, path: str, reference: Reference) -> Meaning:
        context, name = Context(path, reference.line), reference.name
        if reference.receiver:
            receivers = self.receivers(context, reference.receiver) or (UNKNOWN,)
            inherited = reference.receiver == steps.SUPER
            values = tuple(value for item in receivers for value in self.member(item, name, inherited_only=inherited))
        else:
            receivers, values = (), self.callee(self.name(context, name))
        if len(values) > 1:
            values = self.fitting(values, is_call=reference.kind == "call", given=reference.given)
        return Meaning(values, receivers)

    def name(self, context: Context, name: str) -> Values:
        """What a bare name means."""
        path, line, names = context.path, context.line, self.names
        file = names.file(path)
        if file is None:
            return (UNKNOWN,)
        own = names.lexical(path, file, line, name)
        if file.dialect.has_implicit_self and not any(
            file.is_local(value.symbol.definition) for value in own if isinstance(value, Named)
        ):
            for instance in self.hierarchy.selves(path, file, line):
                found = self.hierarchy.members(instance, name)
                if found := [member for member in found if not (member.owner and member.owner.symbol.name == name)]:
                    return tuple(found)
        if own and name in file.imported and file.dialect.is_dynamic:  # a variable that an import may assign to
            own += tuple(value for value in names.outer(path, file, line, name) if isinstance(value, Named | Module))
        return (
            own
            or names.outer(path, file, line, name)
            or (Foreign(name, is_module=True) if is_builtin(file.language, name) else UNKNOWN,)
        )

    def receivers(self, context: Context, origin: str) -> Values:
        """What stands before a dot."""
        return _distinct(
            value for chain in steps.chains_of(origin) for value in self._used(self._chain(context, chain))
        )

    def member(self, receiver: Value, name: str, *, inherited_only: bool = False) -> Values:
        """Takes one of `receivers`."""
        match receiver:
            case Module():
                found = self.names.member(receiver, name)
                return (
                    found
                    or _distinct(
                        value
                        for whole in self._used(self._default(receiver))
                        for value in self.member(whole, name)
                        if whole != receiver
                    )
                    or (UNKNOWN,)
                )
            case Named(symbol=symbol):
                members = self.hierarchy.members(Instance(symbol), name)
                return tuple(members) or ((Signature((), Instance(symbol)),) if name == "new" else (UNKNOWN,))
            case Instance():
                if name == "__class__":
                    return (Named(receiver.symbol),)
                members = self.hierarchy.members(receiver, name, inherited_only=inherited_only)
                embedded = (kind for kind in self.hierarchy.lineage(receiver)[1:] if kind.symbol.name == name)
                if not members and receiver.symbol.path.endswith(".go") and (field := next(embedded, None)):
                    return (field,)
                return (
                    tuple(members)
                    or _distinct(value for other in self._aliased(receiver) for value in self.member(other, name))
                    or (UNKNOWN,)
                )
            case Shape(fields=fields):
                return (dict(fields).get(name, UNKNOWN),)
            case Foreign(is_module=True):
                return (Foreign(name, is_module=True),)
            case Foreign() | Signature():
                return (FOREIGN,)
        return (UNKNOWN,)

    def _default(self, module: Module) -> Values:
        """What `require` gives for a module that assigns to `module.exports`."""
        paths = self.names.resolution(module).paths
        return tuple(
            value
            for path in paths[:1]
            for value in self.names.exported(path, "default")
            if not isinstance(value, Module)
        )

    def callee(self, values: Values) -> Values:
        """A module that is called stands for its one export."""
        return tuple(
            found
            for value in values
            for found in ((self._default(value) or (value,)) if isinstance(value, Module) else (value,))
        )

    def fitting(self, values: Values, *, is_call: bool, given: int) -> Values:
        """Of a field, a method and its overloads that share a name, those that a use can mean."""
        named = [value for value in values if isinstance(value, Named)]
        file = self.names.file(named[0].symbol.path) if len(named) > 1 else None
        if not file or file.dialect.is_dynamic:
            return values
        kept = [value for value in named if (value.symbol.definition.kind != "variable") == is_call] or named
        if given >= 0 and file.dialect.has_overloads:
            kept = [value for value in kept if self._takes(value.symbol, given)] or kept
        return tuple(value for value in values if value in kept or not isinstance(value, Named))

    def _takes(self, function: Symbol, given: int) -> bool:
        file = self.names.file(function.path)
        takes = file.typing(function.definition).takes if file else ""
        count = len(steps.chains_of(takes))
        return given >= count - 1 if takes.endswith("...") else given == count

    def _chain(self, context: Context, chain: Sequence[str]) -> Values:
        values = self._head(context, chain[0])
        file = self.names.file(context.path)
        kin = file.dialect.kin if file else ""
        for at, step in enumerate(chain[1:]):
            is_call = step.startswith(steps.CALL)
            if len(values) > 1 and not step.startswith(steps.ARGUMENT):
                values = self.fitting(values, is_call=is_call, given=int(step[1:] or -1) if is_call else -1)
            if values == (UNKNOWN,) and not step.startswith(steps.WRAP):
                continue
            if is_call:
                results = [self._called(value, file) for value in self.callee(values)]
                is_overloaded = file and file.dialect.has_overloads and _differ(values, results)
                values = (UNKNOWN,) if is_overloaded else _distinct(result for some in results for result in some)
            elif step.startswith(steps.ARGUMENT):
                values = _distinct(found for value in values for found in self._expected(value, int(step[1:])))
            elif at == 0 and chain[0] == steps.SUPER and kin != "rust":
                values = _distinct(found for value in values for found in self.member(value, step, inherited_only=True))
            else:
                values = _distinct(found for value in self._used(values) for found in self._step(value, step, kin))
        return values

    def _head(self, context: Context, head: str) -> Values:
        if head == steps.LITERAL:
            return (FOREIGN,)
        if head.startswith(steps.TYPE):
            return self.look_up(Written(head[1:], context))
        if head.startswith(steps.UNKNOWN):
            return self._fixture(context, head[1:]) or (UNKNOWN,)
        if head == steps.OBJECT:
            return (Instance(context.named.symbol),) if context.named else (UNKNOWN,)
        if head in (steps.SELF, steps.SUPER):
            return self._self(context, head)
        return self.name(context, head)

    def _self(self, context: Context, head: str) -> Values:
        file = self.names.file(context.path)
        if file and file.dialect.kin == "rust" and head == steps.SUPER:
            is_inline = any(item.kind == "module" for item in file.around(context.line))
            return (Module(context.path, "self" if is_inline else "super"),)
        if head == steps.SELF and context.named and context.named.receiver:
            return (context.named.receiver,)
        return (next(self.hierarchy.selves(context.path, file, context.line), UNKNOWN) if file else UNKNOWN,)

    def _fixture(self, context: Context, parameter: str) -> Values:
        """pytest gives a test the result of the function that is named as its parameter."""
        path, snapshot = context.path, self.names.snapshot
        if not parameter or not path.endswith(".py") or snapshot.files[path].kind != Kind.TEST:
            return ()
        file = self.names.file(path)
        user = (
            next(
                (item for item in file.around(context.line) if item.kind == "function" and not file.is_local(item)),
                None,
            )
            if file
            else None
        )
        if not user or not (user.name.startswith("test") or user.start < user.line):
            return ()
        paths = [path]
        while path:
            path = folder_of(path)
            paths.append(join(path, "conftest.py"))
        for path in paths:
            for value in self.names.exported(path, parameter):
                if (
                    isinstance(value, Named)
                    and (item := value.symbol.definition) != user
                    and item.kind == "function"
                    and item.start < item.line
                ):
                    results = self.value_of(value)
                    return self._used(
                        tuple(
                            element_of(result)
                            if isinstance(result, Foreign) and result.name in ("Generator", "Iterator")
                            else result
                            for result in results
                        )
                    )
        return ()

    def _used(self, values: Values) -> Values:
        """A variable or a property stands for its value, and a written type for what it names."""
        found: list[Value] = []
        for value in values:
            if isinstance(value, Written):
                found += self.look_up(value)
            elif isinstance(value, Named) and value.is_guess:
                found.append(UNKNOWN)
            elif (
                isinstance(value, Named)
                and value.symbol.definition.kind not in TYPE_KINDS
                and not self._has_members(value)
            ):
                found += self.value_of(value)
            else:
                found.append(value)
        return tuple(found)

    def _has_members(self, named: Named) -> bool:
        """A function that is no property is an object itself."""
        return named.symbol.definition.kind == "function" and not named.owner

    def value_of(self, named: Named) -> Values:
        """What a variable holds, or a function returns."""
        if named not in self._known:
            if self._depth >= DEEPEST:
                return (UNKNOWN,)
            self._known[named] = ()  # it may be made from itself
            path, definition = named.symbol
            file = self.names.file(path)
            origin = file.typing(definition).value if file else ""
            self._depth += 1
            line = (
                min(definition.signature_end + 1, definition.end)
                if definition.kind == "function" and not origin.startswith(steps.TYPE)
                else definition.line
            )
            self._known[named] = self.receivers(Context(path, line, named), origin)
            self._depth -= 1
            if not self._known[named] and (not file or definition not in file.attributes or not origin):
                self._known[named] = (UNKNOWN,)
        return self._known[named]

    def _called(self, value: Value, caller: FileSymbols | None) -> Values:
        match value:
            case Named(is_guess=True):
                return (UNKNOWN,)
            case Named(symbol=symbol) if symbol.definition.kind in TYPE_KINDS:
                return (Instance(symbol),)
            case Named(symbol=symbol) if symbol.definition.kind in ("function", "declaration"):
                results = self.value_of(value)
                is_constructor = (
                    results == (UNKNOWN,)
                    and symbol.name[:1].isupper()
                    and caller
                    and caller.dialect.kin == "javascript"
                )
                return (Instance(symbol),) if is_constructor else results
            case Named() | Written():
                return tuple(
                    result for held in self._used((value,)) if held != value for result in self._called(held, caller)
                )
            case Signature(result=result):
                return self._used((result,))
            case Instance():
                if aliased := self._aliased(value):
                    return tuple(result for other in aliased for result in self._called(other, caller))
                methods = self.hierarchy.members(value, _CALLED_AS[steps.CALL])
                # Python's `cls` is written like `self`.
                return tuple(result for method in methods for result in self.value_of(method)) or (
                    value if caller and caller.dialect.kin != "javascript" else UNKNOWN,
                )
            case Foreign(name=name):
                is_made = value.is_module and (name[:1].isupper() or name in ("str", "int", "bytes", "open"))
                if value.is_module and name in ("list", "dict", "set", "tuple", "sorted", "deque", "defaultdict"):
                    return (Foreign("list", (UNKNOWN,)),)
                return (FOREIGN if is_made or (caller and caller.dialect.foreign_stays_foreign) else UNKNOWN,)
        return (UNKNOWN,)

    def _step(self, value: Value, step: str, kin: str) -> Values:
        if step.startswith(steps.WRAP):
            return (Foreign(step[1:], (value,)),)
        if step.startswith(steps.PARAMETER):
            return self._parameter(value, int(step[1:]))
        is_member = step not in _CALLED_AS and not step.startswith(steps.ITEM)
        if step.startswith(steps.ITEM) and kin == "go" and not (isinstance(value, Foreign) and value.name == "tuple"):
            return (value if step == f"{steps.ITEM}0" else FOREIGN,)  # as in `value, ok := cache[key]`
        if isinstance(value, Foreign) and not value.is_module:
            return (FOREIGN if kin == "go" and not value.arguments else step_into(value, step, kin),)
        if is_member:
            found = self.member(value, step)
            collections = self._collections(value) if found == (UNKNOWN,) else []
            return tuple(step_into(other, step, kin) for other in collections) or found
        if isinstance(value, Named) and step == steps.INDEX and value.symbol.definition.kind != "variable":
            return (value,)  # type arguments
        if isinstance(value, Instance):
            methods = self.hierarchy.members(value, _CALLED_AS.get(step, "__iter__"))
            results = [result for method in methods for result in self.value_of(method)]
            if results and step == steps.INDEX:
                return tuple(results)
            inner = [other for other in results if isinstance(other, Foreign)] or self._collections(value)
            return tuple(step_into(other, step, kin) for other in inner) or (UNKNOWN,)
        return (UNKNOWN,)

    def _collections(self, value: Value) -> list[Foreign]:
        """The collection that a type of the project stands for or inherits from."""
        if not isinstance(value, Instance):
            return []
        others = [*self._aliased(value), *self.hierarchy.foreign_bases(value)]
        return [other for other in others if isinstance(other, Foreign) and other.arguments][:1]

    def _aliased(self, instance: Instance) -> Values:
        """What a type is another name for."""
        file = self.names.file(instance.symbol.path)
        if not file or instance.symbol.definition.kind != "type" or not file.typing(instance.symbol.definition).value:
            return ()
        found = self.value_of(Named(instance.symbol, instance))
        return _distinct(
            other
            for value in found
            for other in (
                (self._aliased(value) or (value,))
                if isinstance(value, Instance) and value.symbol != instance.symbol and self._depth < DEEPEST
                else (value,)
            )
            if other != instance
        )

    def _expected(self, callee: Value, position: int) -> Values:
        """The type of a function's parameter. The last one may take the rest."""
        takes: Sequence[Value] = ()
        if isinstance(callee, Named) and not callee.is_guess and (file := self.names.file(callee.symbol.path)):
            path, definition = callee.symbol
            if definition.kind in TYPE_KINDS:
                makers = (
                    found
                    for name in (*file.dialect.constructors.split(), definition.name)
                    for found in self.hierarchy.members(Instance(callee.symbol), name)
                )
                return tuple(
                    value
                    for maker in makers
                    if maker.symbol.definition.kind == "function"
                    for value in self._expected(maker, position)
                ) or (UNKNOWN,)
            if definition.kind == "variable":
                return tuple(
                    value
                    for held in self.value_of(callee)
                    if held != callee
                    for value in self._expected(held, position)
                )
            context = Context(path, definition.line, callee)
            takes = [Written(chain[0][1:], context) for chain in steps.chains_of(file.typing(definition).takes)]
        elif isinstance(callee, Signature):
            takes = callee.parameters
        elif isinstance(callee, Instance):
            return tuple(
                value
                for other in self._aliased(callee)
                if not isinstance(other, Instance)
                for value in self._expected(other, position)
            ) or (UNKNOWN,)
        else:
            return (UNKNOWN,)
        return (takes[min(position, len(takes) - 1)],) if takes else ()

    def _parameter(self, callback: Value, position: int) -> Values:
        """What a callback of some type is given. A type that is no function is for another overload."""
        match callback:
            case Signature(parameters=parameters):
                return parameters[position : position + 1]
            case Foreign(name=name, arguments=arguments) if name in ("list", "tuple", "Array"):
                return tuple(
                    found
                    for inner in self._used(arguments)
                    if not isinstance(inner, Foreign)
                    for found in self._parameter(inner, position)
                )
            case Foreign(name=name, arguments=arguments) if name.endswith(
                ("Consumer", "Function", "Predicate", "Action", "Func")
            ):
                return arguments[position : position + 1]
            case Instance():
                if aliased := self._aliased(callback):
                    return tuple(
                        found
                        for other in aliased
                        if not isinstance(other, Instance)
                        for found in self._parameter(other, position)
                    )
                return tuple(
                    found
                    for method in self.hierarchy.sole_method(callback)
                    for found in self._expected(method, position)
                )
        return (UNKNOWN,) if isinstance(callback, Unknown) else ()

    def look_up(self, written: Written) -> Values:
        """The values of a type."""
        if written not in self._known:
            if self._depth >= DEEPEST:
                return (UNKNOWN,)
            self._known[written] = (UNKNOWN,)
            self._depth += 1
            self._known[written] = _distinct(self._look_up(written))
            self._depth -= 1
        return self._known[written]

    def _look_up(self, written: Written) -> Values:
        context, form = written.context, form_of(written.text)
        parts = tuple(Written(part, context) for part in form.parts)
        file = self.names.file(context.path)
        if form.kind == "unknown" or file is None:
            return (UNKNOWN,)
        if form.kind == "function":
            return (Signature(parts[:-1], parts[-1]),)
        if form.kind == "shape":
            return (Shape(tuple(zip(form.names, parts, strict=True))),)
        last = form.names[-1] if form.names else ""
        if (
            form.kind == "union"
            or last == "Union"
            or (last == "tuple" and file.dialect.kin == "python" and written.text.startswith("("))
        ):
            return self._used(parts)
        if parts and last in file.dialect.wrappers.split():
            return self._used(parts[:1])
        if last in ("Self", "this", "self", "static"):
            return self._self(context, steps.SELF)
        if len(form.names) == 1 and (bound := self._type_argument(context, file, last)) is not None:
            return self._used((bound,))
        values = (
            self.name(context, form.names[0])
            if not written.text.lstrip("*&").startswith(("[", "(", "map["))
            else (UNKNOWN,)
        )
        for name in form.names[1:]:
            values = _distinct(found for value in self._used(values) for found in self.member(value, name))
        types = [value for value in values if isinstance(value, Named) and value.symbol.definition.kind in TYPE_KINDS]
        return tuple(found for value in types or values for found in self._as_type(value, last, parts))

    def _as_type(self, value: Value, name: str, arguments: Values) -> Values:
        if isinstance(value, Named):
            if value.is_guess:
                return (UNKNOWN,)
            if value.symbol.definition.kind == "variable":  # another name for a type
                return tuple(
                    Instance(held.symbol, arguments)
                    if isinstance(held, Named)
                    else held
                    if isinstance(held, Instance)
                    else UNKNOWN
                    for held in self.value_of(value)
                )
            return (Instance(value.symbol, arguments),)
        is_own = (
            isinstance(value, Unknown | Module)
            and name not in ("list", "map", "tuple")
            and self.names.defines_type(name)
        )
        return (UNKNOWN,) if is_own or name in _ANYTHING else (Foreign(name, arguments),)

    def _type_argument(self, context: Context, file: FileSymbols, name: str) -> Value | None:
        """What a type parameter stands for, or else its bound."""
        owner = context.named.owner if context.named else None
        around = [Symbol(context.path, item) for item in file.around(context.line)]
        for symbol in (*around, *([owner.symbol] if owner else ())):
            known = self.names.file(symbol.path)
            parameters = type_parameters(known.typing(symbol.definition).generics) if known else {}
            if name in parameters:
                position = list(parameters).index(name)
                if owner and owner.symbol == symbol and position < len(owner.arguments):
                    return owner.arguments[position]
                return Written(parameters[name], replace(context, named=None)) if parameters[name] else UNKNOWN
        return None
