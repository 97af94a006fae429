"""The members of the project's types, and which type inherits from which."""

from collections.abc import Callable, Iterator

from homein.graph.resolver.files import Files
from homein.graph.resolver.names import Names
from homein.graph.resolver.values import Context, Foreign, Instance, Named, Value, Values, Written, symbols_among
from homein.graph.symbols import TYPE_KINDS, Symbol
from homein.syntax.references.steps import chains_of

MAX_ANCESTORS = 40


class Hierarchy:
    def __init__(self, files: Files, names: Names, look_up: Callable[[Written], Values]) -> None:
        self._files = files
        self._names = names
        self._look_up = look_up
        self._lineages: dict[Instance, list[Instance]] = {}
        self._open: list[Symbol] = []  # types whose lineage is being worked out
        self._declared: dict[tuple[Symbol, str], list[Symbol]] = {}
        self._owners: dict[Symbol, Symbol | None] = {}
        self._fits: dict[tuple[Symbol, Symbol], bool] = {}

    def lineage(self, instance: Instance) -> list[Instance]:
        """A type and its ancestors in the project, each before those that it inherits from."""
        if instance not in self._lineages:
            if instance.symbol in self._open or len(self._open) >= MAX_ANCESTORS:
                return [instance]
            self._open.append(instance.symbol)
            bases = [base for base in self._bases(instance) if isinstance(base, Instance)]
            above = [other for base in bases for other in self.lineage(base) if other.symbol != instance.symbol]
            self._open.pop()
            last = {other.symbol: other for other in reversed(above)}
            self._lineages[instance] = [instance, *reversed(last.values())][:MAX_ANCESTORS]
        return self._lineages[instance]

    def foreign_bases(self, instance: Instance) -> list[Foreign]:
        return [base for kind in self.lineage(instance) for base in self._bases(kind) if isinstance(base, Foreign)]

    def _bases(self, instance: Instance) -> Iterator[Value]:
        path, definition = instance.symbol
        file = self._files[path]
        for block in (definition, *filter(file.is_extension, file.named.get(definition.name, ()))):
            for chain in chains_of(file.typing(block).bases):
                context = Context(path, block.line, Named(instance.symbol, instance))
                yield from self._look_up(Written(chain[0][1:], context))

    def members(self, receiver: Instance, name: str, *, inherited_only: bool = False) -> list[Named]:
        """The nearest declarations. An attribute that is only assigned hides nothing, and nor does an overload."""
        found: list[Named] = []
        overridden: set[str] = set()
        for owner in self.lineage(receiver)[inherited_only:]:
            hides, signatures = False, set()
            for symbol in self.declared(owner.symbol, name):
                file = self._files[symbol.path]
                if file.dialect.has_overloads and symbol.definition.kind == "function":
                    signatures.add(takes := file.typing(symbol.definition).takes)
                    if takes in overridden:
                        continue
                else:
                    hides |= symbol.definition not in file.attributes
                found.append(Named(symbol, owner, receiver))
            if hides:
                break
            overridden |= signatures
        return found

    def declared(self, owner: Symbol, name: str) -> list[Symbol]:
        """A type's own members of that name, wherever they stand."""
        if (owner, name) not in self._declared:
            paths = dict.fromkeys([owner.path, *self._files.holders("attaches", f"{owner.name}.{name}")])
            namesakes = (Symbol(path, item) for path in paths for item in self._files[path].named.get(name, ()))
            self._declared[owner, name] = [symbol for symbol in namesakes if self.owner_of(symbol) == owner]
        return self._declared[owner, name]

    def owner_of(self, symbol: Symbol) -> Symbol | None:
        """The type, object, module or function that a definition belongs to."""
        if symbol not in self._owners:
            self._owners[symbol] = self._find_owner(symbol)
        return self._owners[symbol]

    def _find_owner(self, symbol: Symbol) -> Symbol | None:
        path, definition = symbol
        file, qualified = self._files[path], symbol.qualifier
        for parent in file.around(definition.line) if definition in file.attributes else file.above(definition):
            is_owner = parent.qualified == qualified or (parent.kind == "module" and not qualified)
            if is_owner and not file.is_extension(parent):
                return Symbol(path, parent)
        if not qualified:
            return None
        name, line = qualified.rpartition(".")[2], definition.line
        owners = symbols_among(self._names.own(path, line, name) or self._names.outer(path, line, name))
        owners = owners or [Symbol(path, item) for item in file.named.get(name, ()) if item.qualified == qualified]
        return min(owners, key=lambda owner: owner.definition.kind not in TYPE_KINDS, default=None)

    def selves(self, path: str, line: int) -> Iterator[Instance]:
        """What `self` is at a line, and then what it is in the classes around that."""
        file = self._files[path]
        for definition in file.around(line):
            symbol = Symbol(path, definition)
            if definition.kind in ("class", "type") or (definition.kind == "module" and file.dialect.has_implicit_self):
                yield Instance(symbol)
            elif definition.kind == "function" and file.is_member(definition):
                if owner := self.owner_of(symbol):
                    yield Instance(owner)
            elif definition in file.assigning:  # a constructor function
                yield Instance(symbol)

    def constructors(self, kind: Symbol) -> list[Symbol]:
        """Those that a class has or inherits."""
        if kind.definition.kind not in TYPE_KINDS:
            return []
        names = (*self._files[kind.path].dialect.constructors.split(), kind.name)
        found = (member.symbol for name in names for member in self.members(Instance(kind), name))
        return list(filter(self.is_constructor, found))

    def is_constructor(self, symbol: Symbol) -> bool:
        dialect, owner = self._files[symbol.path].dialect, self.owner_of(symbol)
        if not owner or symbol.definition.kind not in ("function", "declaration"):
            return False
        return symbol.name in dialect.constructors.split() or (symbol.name == owner.name and dialect.has_implicit_self)

    def methods(self, kind: Symbol) -> list[str]:
        """The names of those that stand inside a type."""
        parents = self._files[kind.path].parents
        return [item.name for item, parent in parents.items() if parent == kind.definition and item.kind != "variable"]

    def overrides(self, method: Symbol) -> Iterator[tuple[Symbol, bool]]:
        """The members that stand in for a method in other types, and whether those surely are below its own."""
        files, owner = self._files, self.owner_of(method)
        if not owner or owner.definition.kind not in TYPE_KINDS or self.is_constructor(method):
            return
        for path in files.holders("defines", method.name):
            file = files[path]
            is_kin = file.dialect.kin == files[method.path].dialect.kin
            for definition in file.named.get(method.name, ()) if is_kin else ():
                other = self.owner_of(symbol := Symbol(path, definition))
                if not other or other == owner or definition in file.attributes:
                    continue
                if self.inherits(other, owner):
                    yield symbol, True
                elif file.dialect.has_overloads and other.definition.kind not in TYPE_KINDS:
                    if path in files.holders("uses", owner.name):  # it may have an anonymous class of that type
                        yield symbol, False
                elif definition.kind == "function" and self.fits(other, owner):
                    yield symbol, False

    def inherits(self, kind: Symbol, ancestor: Symbol) -> bool:
        return any(other.symbol == ancestor for other in self.lineage(Instance(kind))[1:])

    def fits(self, kind: Symbol, interface: Symbol) -> bool:
        """Whether a type has every method of an interface, in a language where that is enough."""
        is_interface = interface.definition.kind == "type" or "Protocol" in self._files.typing(interface).bases
        if not is_interface or kind == interface or not self._files[interface.path].dialect.is_structural:
            return False
        if (kind, interface) not in self._fits:
            wanted = {name for owner in self.lineage(Instance(interface)) for name in self.methods(owner.symbol)}
            self._fits[kind, interface] = all(self.members(Instance(kind), name) for name in wanted)
        return self._fits[kind, interface]
