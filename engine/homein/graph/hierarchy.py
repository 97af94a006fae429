"""The members of the project's types, and which type inherits from which."""

from collections.abc import Callable, Iterator

from homein.graph.names import Names
from homein.graph.symbols import TYPE_KINDS, FileSymbols, Symbol, folder_of
from homein.graph.values import Context, Foreign, Instance, Named, Value, Values, Written
from homein.syntax import Definition
from homein.syntax.references.steps import chains_of

MAX_ANCESTORS = 60


class Hierarchy:
    def __init__(self, names: Names, look_up: Callable[[Written], Values]) -> None:
        self._names = names
        self._look_up = look_up
        self._lineages: dict[Instance, list[Instance]] = {}
        self._declared: dict[tuple[Symbol, str], list[Symbol]] = {}
        self._owners: dict[Symbol, Symbol | None] = {}

    def lineage(self, instance: Instance) -> list[Instance]:
        """A type and its ancestors in the project, each before those that it inherits from."""
        if instance not in self._lineages:
            self._lineages[instance] = [instance]  # a type may be its own ancestor by mistake
            if len(self._lineages) < 50 * MAX_ANCESTORS or not instance.arguments:
                above = [
                    other
                    for base in self._bases(instance)
                    if isinstance(base, Instance)
                    for other in self.lineage(base)
                ]
                last = {other.symbol: other for other in reversed(above) if other.symbol != instance.symbol}
                self._lineages[instance] = [instance, *reversed(last.values())][:MAX_ANCESTORS]
        return self._lineages[instance]

    def foreign_bases(self, instance: Instance) -> list[Foreign]:
        return [base for kind in self.lineage(instance) for base in self._bases(kind) if isinstance(base, Foreign)]

    def sole_method(self, interface: Instance) -> list[Named]:
        """The method that a function literal stands for, if an interface has only one."""
        file, definition = self._names.file(interface.symbol.path), interface.symbol.definition
        methods = (
            [item for item, parent in file.parents.items() if parent == definition and item.kind == "function"]
            if file
            else []
        )
        return self.members(interface, methods[0].name) if len(methods) == 1 and definition.kind == "type" else []

    def _bases(self, instance: Instance) -> Iterator[Value]:
        path, definition = instance.symbol
        if file := self._names.file(path):
            blocks = [item for item in file.named.get(definition.name, ()) if file.is_extension(item)]
            for block in (definition, *blocks):
                context = Context(path, block.line, Named(instance.symbol, instance))
                for chain in chains_of(file.typing(block).bases):
                    yield from self._look_up(Written(chain[0][1:], context))

    def members(self, receiver: Instance, name: str, *, inherited_only: bool = False) -> list[Named]:
        """The nearest declarations. An attribute that is only assigned hides nothing, and nor does an overload."""
        found: list[Named] = []
        signatures: set[str] = set()
        for owner in self.lineage(receiver)[inherited_only:]:
            declared = [
                (symbol, file)
                for symbol in self.declared(owner.symbol, name)
                if (file := self._names.file(symbol.path))
            ]
            takes = [(symbol, _signature(file, symbol.definition)) for symbol, file in declared]
            found += [Named(symbol, owner, receiver) for symbol, signature in takes if signature not in signatures]
            if any(
                symbol.definition not in file.attributes
                and not (file.dialect.has_overloads and symbol.definition.kind == "function")
                for symbol, file in declared
            ):
                break
            signatures.update(signature for symbol, signature in takes if symbol.definition.kind == "function")
        return found

    def declared(self, owner: Symbol, name: str) -> list[Symbol]:
        """A type's own members of that name, wherever they stand."""
        if (owner, name) not in self._declared:
            self._declared[owner, name] = []
            paths = [owner.path, *self._names.holders("attaches", f"{owner.name}.{name}")]
            self._declared[owner, name] = [
                symbol
                for path in dict.fromkeys(paths)
                if (file := self._names.file(path))
                for definition in file.named.get(name, ())
                if self.owner_of(symbol := Symbol(path, definition)) == owner
            ]
        return self._declared[owner, name]

    def owner_of(self, symbol: Symbol) -> Symbol | None:
        """The type, object or module that a definition is a member of."""
        if symbol not in self._owners:
            self._owners[symbol] = None
            file = self._names.file(symbol.path)
            self._owners[symbol] = self._find_owner(symbol, file) if file else None
        return self._owners[symbol]

    def _find_owner(self, symbol: Symbol, file: FileSymbols) -> Symbol | None:
        path, definition = symbol
        qualified = definition.qualified.removesuffix(definition.name).removesuffix(".")
        around = file.around(definition.line) if definition in file.attributes else _ancestors(file, definition)
        for parent in around:
            if (parent.qualified == qualified or parent.kind == "module") and not file.is_extension(parent):
                return Symbol(path, parent)
        if not qualified:
            return None
        name = qualified.rpartition(".")[2]
        found = self._names.lexical(path, file, definition.line, name) or self._names.outer(
            path, file, definition.line, name
        )
        owners = [value.symbol for value in found if isinstance(value, Named)]
        owners = owners or [Symbol(path, item) for item in file.named.get(name, ()) if item.qualified == qualified]
        return min(
            owners,
            key=lambda owner: (owner.definition.kind not in TYPE_KINDS, folder_of(owner.path) != folder_of(path)),
            default=None,
        )

    def selves(self, path: str, file: FileSymbols, line: int) -> Iterator[Instance]:
        """What `self` is at a line, and then what it is in the classes around that."""
        for definition in file.around(line):
            if definition.kind in ("class", "type") or (definition.kind == "module" and file.dialect.has_implicit_self):
                yield Instance(Symbol(path, definition))
            elif file.is_member(definition) and definition.kind == "function":
                if owner := self.owner_of(Symbol(path, definition)):
                    yield Instance(owner)
            elif definition.kind == "function" and any(
                item.qualified.startswith(definition.qualified + ".") for item in file.attributes
            ):
                yield Instance(Symbol(path, definition))  # a constructor function

    def constructors(self, kind: Symbol) -> list[Symbol]:
        """Those that a class has or inherits."""
        file = self._names.file(kind.path)
        names = (*file.dialect.constructors.split(), kind.name) if file and kind.definition.kind in TYPE_KINDS else ()
        found = (member.symbol for name in names for member in self.members(Instance(kind), name))
        return [symbol for symbol in found if self.is_constructor(symbol)]

    def is_constructor(self, symbol: Symbol) -> bool:
        file, owner = self._names.file(symbol.path), self.owner_of(symbol)
        if not file or not owner or symbol.definition.kind not in ("function", "declaration"):
            return False
        return symbol.name in file.dialect.constructors.split() or (
            symbol.name == owner.name and file.dialect.has_implicit_self
        )

    def overrides(self, method: Symbol) -> Iterator[tuple[Symbol, bool]]:
        """The members that stand in for a method in other types, and whether those surely are below its own."""
        owner, own = self.owner_of(method), self._names.file(method.path)
        if not own or not owner or owner.definition.kind not in TYPE_KINDS or self.is_constructor(method):
            return
        for path in self._names.holders("defines", method.name):
            file = self._names.file(path)
            if not file or file.dialect.kin != own.dialect.kin:
                continue
            for definition in file.named.get(method.name, ()):
                other = self.owner_of(symbol := Symbol(path, definition))
                if not other or other == owner or definition in file.attributes:
                    continue
                is_anonymous = file.dialect.has_overloads and other.definition.kind not in TYPE_KINDS
                if self.inherits(other, owner):
                    yield symbol, True
                elif definition.kind == "function" and (
                    self._is_seen(owner, path) if is_anonymous else self.fits(other, owner)
                ):
                    yield symbol, False

    def _is_seen(self, kind: Symbol, path: str) -> bool:
        """Whether a file names a type, as it must to have an anonymous class of it."""
        return path in self._names.holders("uses", kind.name)

    def inherits(self, kind: Symbol, ancestor: Symbol) -> bool:
        return any(other.symbol == ancestor for other in self.lineage(Instance(kind))[1:])

    def fits(self, kind: Symbol, interface: Symbol) -> bool:
        """Whether a type has every method of an interface, in a language where that is enough."""
        file = self._names.file(interface.path)
        if (
            not file
            or not file.dialect.is_structural
            or kind == interface
            or not _is_interface(file, interface.definition)
        ):
            return False
        wanted = {
            item.name
            for owner in self.lineage(Instance(interface))
            if (known := self._names.file(owner.symbol.path))
            for item, parent in known.parents.items()
            if parent == owner.symbol.definition and item.kind != "variable"
        }
        return all(self.members(Instance(kind), name) for name in wanted)


def _ancestors(file: FileSymbols, definition: Definition) -> Iterator[Definition]:
    while parent := file.parents.get(definition):
        yield (definition := parent)


def _is_interface(file: FileSymbols, definition: Definition) -> bool:
    return definition.kind == "type" or "Protocol" in file.typing(definition).bases


def _signature(file: FileSymbols, definition: Definition) -> str:
    return file.typing(definition).takes if definition.kind == "function" else str(definition)
