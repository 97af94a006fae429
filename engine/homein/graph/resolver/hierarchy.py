"""The members of the project's types, and which type inherits from which."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from homein.graph.resolver.files import Files
from homein.graph.resolver.naming.names import Names
from homein.graph.resolver.naming.parts import Identity, identity_of, parts_of
from homein.graph.resolver.values import Context, Foreign, Instance, Named, Value, Values, Written, symbols_among
from homein.graph.symbols import TYPE_KINDS, Symbol
from homein.index.copies import made_from
from homein.syntax.references.steps import chains_of

MAX_ANCESTORS = 40
MAX_VISITED = 200  # for one lineage: templates whose specialisations inherit from each other have countless orders


def _is_field(symbol: Symbol) -> bool:
    return symbol.definition.kind == "variable"


class Hierarchy:
    def __init__(self, files: Files, names: Names, look_up: Callable[[Written], Values]) -> None:
        self._files = files
        self._names = names
        self._look_up = look_up
        self._lineages: dict[Instance, list[Instance]] = {}
        self._open: list[Symbol] = []  # types whose lineage is being worked out
        self._visited = 0
        self._declared: dict[tuple[Symbol, str], list[Symbol]] = {}
        self._owners: dict[Symbol, Symbol | None] = {}
        self._wholes: dict[Identity, Symbol] = {}
        self._blocks: dict[Symbol, list[Symbol]] = {}
        self._fits: dict[tuple[Symbol, Symbol], bool] = {}

    def _whole(self, symbol: Symbol) -> Symbol:
        """The first part of a type that is met stands for all."""
        identity = identity_of(self._files, symbol)
        return self._wholes.setdefault(identity, symbol) if identity else symbol

    def is_same(self, symbol: Symbol, other: Symbol) -> bool:
        return symbol.name == other.name and self._whole(symbol) == self._whole(other)

    def lineage(self, instance: Instance) -> list[Instance]:
        """A type and its ancestors in the project, each before those that it inherits from."""
        if instance not in self._lineages:
            self._visited = self._visited if self._open else 0
            if instance.symbol in self._open or len(self._open) >= MAX_ANCESTORS or self._visited >= MAX_VISITED:
                return [instance]
            self._visited += 1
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
        for block in self._blocks_of(instance.symbol):
            for chain in chains_of(self._files.typing(block).bases):
                context = Context(block.path, block.definition.line, Named(instance.symbol, instance))
                yield from self._look_up(Written(chain[0][1:], context))

    def _blocks_of(self, kind: Symbol) -> list[Symbol]:
        """Where a type's bases may be written: its parts, and the blocks that extend it."""
        if kind not in self._blocks:
            files, dialect = self._files, self._files[kind.path].dialect
            is_namespace = kind.definition.kind == "module" and not dialect.is_dynamic
            blocks = self._blocks[kind] = [kind] if is_namespace else parts_of(files, kind)
            for path in files.holders("defines", kind.name) if dialect.has_extension_blocks else ():
                blocks += [
                    Symbol(path, item)
                    for item in files[path].named.get(kind.name, ())
                    if item.kind == "declaration" and files[path].typing(item).bases
                    if self._type_named(path, item.line, item.qualified) == kind
                ]
        return self._blocks[kind]

    def side_members(
        self, receiver: Instance, name: str, *, is_static: bool, inherited_only: bool = False
    ) -> list[Named]:
        """Those of the class itself, or those of its instances. A module's methods may be either."""
        if not self._files[receiver.symbol.path].dialect.has_sides or name[:1].isupper():
            return self.members(receiver, name, inherited_only=inherited_only)
        for owner in self.lineage(receiver)[inherited_only:]:
            declared = self.declared(owner.symbol, name)
            declared = [symbol for symbol in declared if symbol.definition not in self._files[symbol.path].attributes]
            if found := [item for item in declared if ("static" in self._files.typing(item).marks) == is_static]:
                others = [item for item in self.members(owner, name) if item.symbol.definition.kind == "variable"]
                held = [item for item in others if item.symbol.definition in self._files[item.symbol.path].attributes]
                return [*(Named(symbol, owner, receiver) for symbol in found), *held]
        return [
            replace(member, is_guess=True)
            if member.owner
            and member.owner.symbol.definition.kind != "module"
            and member.symbol.definition.kind == "function"
            else member
            for member in self.members(receiver, name, inherited_only=inherited_only)
        ]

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
        if len(found) > 1 and self._files[receiver.symbol.path].dialect.kin == "php":  # a declared type says more
            typed = [
                item
                for item in found
                if item.symbol.definition.kind == "variable" and self._files.typing(item.symbol).value
            ]
            if any(not self._is_attribute(item.symbol) for item in typed):
                return [item for item in found if not self._is_attribute(item.symbol)]
        return found

    def _is_attribute(self, symbol: Symbol) -> bool:
        return symbol.definition in self._files[symbol.path].attributes

    def declared(self, owner: Symbol, name: str) -> list[Symbol]:
        """A type's own members of that name, wherever they stand."""
        if (owner, name) not in self._declared:
            files, whole = self._files, self._whole(owner)
            paths = [owner.path, *files.holders("attaches", f"{owner.name}.{name}")]
            if identity_of(files, owner):
                parts = set(files.holders("defines", owner.name))
                paths += [path for path in files.holders("defines", name) if path in parts]
            self._declared[owner, name] = [
                Symbol(path, item)
                for path in dict.fromkeys(paths)
                for item in files[path].named.get(name, ())
                if not files[path].is_free_extension(item) and self.owner_of(Symbol(path, item)) == whole
            ]
        return self._declared[owner, name]

    def owner_of(self, symbol: Symbol) -> Symbol | None:
        """The type, object, module or function that a definition belongs to."""
        if symbol not in self._owners:
            owner = self._find_owner(symbol)
            self._owners[symbol] = self._whole(owner) if owner else None
        return self._owners[symbol]

    def _find_owner(self, symbol: Symbol) -> Symbol | None:
        path, definition = symbol
        file, qualified = self._files[path], symbol.qualifier
        for parent in file.around(definition.line) if definition in file.attributes else file.above(definition):
            is_owner = parent.qualified == qualified or (parent.kind == "module" and not qualified)
            if is_owner and not file.is_extension(parent):
                return Symbol(path, parent)
        return self._type_named(path, definition.line, qualified) if qualified else None

    def _type_named(self, path: str, line: int, qualified: str) -> Symbol | None:
        """The type that a member or a block outside it names."""
        files, name = self._files, qualified.rpartition(".")[2]
        values = self._names.own(path, line, name) or self._names.outer(path, line, name)
        owners = symbols_among(value for value in values if isinstance(value, Named) and not value.is_guess)
        if not owners or (files[path].dialect.has_sides and name != qualified):
            is_global = files[path].dialect.reach == "project" and name != qualified
            paths = [path, *(files.holders("defines", name) if is_global else ())]
            namesakes = (Symbol(other, item) for other in paths for item in files[other].named.get(name, ()))
            exact = [item for item in namesakes if item.definition.qualified == qualified]
            exact.sort(key=lambda item: item.path != path and bool(made_from(files.snapshot, item.path)))
            owners = [item for item in exact if not files[item.path].is_extension(item.definition)] or owners
        return min(owners, key=lambda owner: owner.definition.kind not in TYPE_KINDS, default=None)

    def are_one(self, symbol: Symbol, target: Symbol) -> bool:
        """Overloads, a declaration and its body, the parts of a type, and a property's getter and setter are one."""
        if symbol.name != target.name or self.is_same(symbol, target):
            return symbol.name == target.name
        if (owner := self.owner_of(target)) != self.owner_of(symbol):
            return False
        file, other = self._files[target.path], self._files[symbol.path]
        own, others = file.typing(target.definition), other.typing(symbol.definition)
        is_beside = symbol.path == target.path and symbol.qualifier == target.qualifier
        if file.dialect.kin in ("rust", "php") and _is_field(symbol) != _is_field(target):
            return bool(owner) and _is_field(target)  # `Cart.total` leads to the field, and also names its getter
        if file.dialect.kin == "rust":  # each trait has its own
            return is_beside and file.parents.get(symbol.definition) == file.parents.get(target.definition)
        if file.dialect.has_sides and ("static" in own.marks) != ("static" in others.marks):
            return False
        if not is_beside and ("private" in (*own.marks, *others.marks) or file.is_free_extension(target.definition)):
            return file.dialect.kin == "c" and owner is not None and owner.definition.kind != "module"
        if owner and owner.definition.kind in ("function", "variable") and symbol.path == target.path:
            return "declaration" in (symbol.definition.kind, target.definition.kind)  # each closure has its own
        if owner:
            return True
        if file.dialect.kin == "c" and not is_beside and symbol.qualifier == target.qualifier:
            return target.definition.kind == "declaration"
        return is_beside and not any(map(file.is_local, (symbol.definition, target.definition)))

    def selves(self, path: str, line: int) -> Iterator[Instance]:
        """What `self` is at a line, and then what it is in the classes around that."""
        file = self._files[path]
        for definition in file.around(line):
            symbol = Symbol(path, definition)
            if definition.kind in ("class", "type") or (definition.kind == "module" and file.dialect.has_implicit_self):
                yield Instance(symbol)
            elif (definition.kind == "function" and file.is_member(definition)) or file.is_free_extension(definition):
                if owner := self.owner_of(symbol):
                    yield Instance(owner)
            elif file.is_extension(definition):
                if owner := self._type_named(path, definition.line, definition.qualified):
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

    def required(self, interface: Symbol) -> list[str]:
        """The names of the methods that it leaves to others."""
        file = self._files[interface.path]
        methods = (item for item, parent in file.parents.items() if parent == interface.definition)
        methods = (item for item in methods if file.dialect.kin != "jvm" or item.end == item.signature_end)
        return [item.name for item in methods if item.kind != "variable"]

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
                if not other and file.dialect.kin == "rust" and owner in self._traits_around(symbol):
                    yield symbol, True  # for a library's type
                if not other or other == owner or definition in file.attributes or file.is_free_extension(definition):
                    continue
                if file.dialect.kin in ("rust", "php") and _is_field(symbol) != _is_field(method):
                    continue
                if file.dialect.has_sides and file.typing(definition).marks != files.typing(method).marks:
                    continue
                if file.dialect.kin == "rust" and owner not in self._traits_around(symbol):
                    continue
                if self.inherits(other, owner):
                    if (is_sure := self._matches_an_overload(symbol, owner)) is not None:
                        yield symbol, is_sure
                elif (
                    file.dialect.has_overloads or file.dialect.kin == "php"
                ) and other.definition.kind not in TYPE_KINDS:
                    if path in files.holders("uses", owner.name):  # it may have an anonymous class of that type
                        yield symbol, False
                elif definition.kind == "function" and self.fits(other, owner):
                    yield symbol, False

    def _matches_an_overload(self, method: Symbol, base: Symbol) -> bool | None:
        """Whether a method surely takes what one of its name in a base type does. None if it cannot."""
        files, takes = self._files, self._files.typing(method).takes
        if not files[method.path].dialect.has_overloads or files[method.path].language != files[base.path].language:
            return True
        above = [files.typing(other) for other in self.declared(base, method.name)]
        alike = [typing for typing in above if len(chains_of(typing.takes)) == len(chains_of(takes))]
        is_generic = bool(files.typing(base).generics)
        return any(is_generic or typing.generics or typing.takes == takes for typing in alike) if alike else None

    def _traits_around(self, method: Symbol) -> list[Symbol]:
        """The trait of the `impl` block that a method stands in."""
        file = self._files[method.path]
        block = file.parents.get(method.definition)
        chains = chains_of(file.typing(block).bases) if block and file.is_extension(block) else []
        written = (Written(chain[0][1:], Context(method.path, method.definition.line)) for chain in chains)
        return [base.symbol for text in written for base in self._look_up(text) if isinstance(base, Instance)]

    def inherits(self, kind: Symbol, ancestor: Symbol) -> bool:
        return any(self.is_same(other.symbol, ancestor) for other in self.lineage(Instance(kind))[1:])

    def fits(self, kind: Symbol, interface: Symbol) -> bool:
        """Whether a type has every method of an interface, in a language where that is enough."""
        is_interface = interface.definition.kind == "type" or "Protocol" in self._files.typing(interface).bases
        if not is_interface or kind == interface or not self._files[interface.path].dialect.is_structural:
            return False
        if (kind, interface) not in self._fits:
            wanted = {name for owner in self.lineage(Instance(interface)) for name in self.required(owner.symbol)}
            self._fits[kind, interface] = all(self.members(Instance(kind), name) for name in wanted)
        return self._fits[kind, interface]
