"""Finds the uses of a definition: resolves each reference that has its name, or a name under which it is imported."""

from collections.abc import Iterable, Iterator

from homein.control import Control
from homein.graph.dialects import dialect_of
from homein.graph.edges import USE_KINDS, Use, UseKind, Uses, could_mean
from homein.graph.mentions import may_mention, mentions_in
from homein.graph.resolver import Resolver
from homein.graph.resolver.files import MAX_FILES
from homein.graph.resolver.values import UNKNOWN, Instance, Module, Named, Shape, Value
from homein.graph.symbols import FileSymbols, Imported, Symbol, folder_of
from homein.index.facts import Facts
from homein.index.snapshot import stem_of
from homein.index.terms import terms_of
from homein.syntax import Reference, language_of
from homein.syntax.references.steps import SUPER

MAX_ALIASES = 40


def uses_of(resolver: Resolver, target: Symbol, control: Control) -> Uses:
    return _Users(resolver, target, control).find()


def dangling(resolver: Resolver, gone: Symbol, control: Control) -> Uses:
    """The references to a name that lead nowhere now. They are sure if they lead to where it was."""
    found = _Found(resolver, gone, control)
    for path, facts, user in found.holding(gone.name, "uses", "reads", "imports"):
        if user.dialect.kin != dialect_of(language_of(gone.path)).kin:
            continue
        broken = [
            entry
            for entries in user.imported.values()
            for entry in entries
            if entry.name == gone.name == gone.definition.qualified
            and UNKNOWN in resolver.modules.imported(path, entry)
        ]
        is_imported = any(_leads_to(resolver, Module(path, entry.item.module), gone) for entry in broken)
        for entry in broken:
            found.add(path, _import_line(facts, entry, gone.name), "import", is_imported)
        for reference in facts.references_to(gone.name):
            values, receivers = resolver.meaning(path, reference)
            is_member = gone.definition.qualified != gone.name
            if UNKNOWN in values and (reference.receiver or not is_member or user.dialect.has_implicit_self):
                is_beside = path == gone.path or (
                    user.dialect.reach != "file" and folder_of(path) == folder_of(gone.path)
                )
                is_sure = any(_leads_to(resolver, receiver, gone) for receiver in receivers)
                if is_sure or not receivers or UNKNOWN in receivers:
                    found.add(
                        path,
                        reference.line,
                        USE_KINDS[reference.kind],
                        is_sure or (not receivers and (is_imported or is_beside)),
                    )
    return found.uses()


def _leads_to(resolver: Resolver, receiver: Value, gone: Symbol) -> bool:
    if isinstance(receiver, Module):
        resolution = resolver.modules.resolution(receiver)
        return gone.path in (*resolution.paths, *resolution.missing)
    kinds = resolver.hierarchy.lineage(Instance(receiver.symbol)) if isinstance(receiver, Instance | Named) else []
    return any(
        f"{kind.symbol.definition.qualified}.{gone.name}" == gone.definition.qualified
        and folder_of(kind.symbol.path) == folder_of(gone.path)
        for kind in kinds
    )


def _import_line(facts: Facts, entry: Imported, written: str) -> int:
    """An import of several names may span lines."""
    lines = facts.lines_with(terms[0]) if (terms := terms_of(written)) else []
    return next((line for line in lines if line >= entry.item.line), entry.item.line)


class _Found:
    """The uses of one definition, one a line."""

    def __init__(self, resolver: Resolver, target: Symbol, control: Control) -> None:
        self._files = resolver.files
        self._target = target
        self._control = control
        self.by_line: dict[tuple[str, int], Use] = {}
        self.is_capped = False

    def holding(self, name: str, *fields: str) -> Iterator[tuple[str, Facts, FileSymbols]]:
        found = [self._files.holders(field, name) for field in fields]
        self.is_capped |= any(len(paths) >= MAX_FILES for paths in found)
        for path in dict.fromkeys(path for paths in found for path in paths):
            self._control.check_cancelled()
            if facts := self._files.snapshot.facts(path):
                yield path, facts, self._files[path]

    def add(self, path: str, line: int, kind: UseKind, is_sure: bool) -> None:
        known = self.by_line.get((path, line))
        if known is None or (is_sure, kind not in ("reference", "mention")) > (
            known.is_sure,
            known.kind != "reference",
        ):
            self.by_line[path, line] = Use(path, line, kind, is_sure, self._target)

    def uses(self) -> Uses:
        return Uses(list(self.by_line.values()), self.is_capped)


class _Users:
    def __init__(self, resolver: Resolver, target: Symbol, control: Control) -> None:
        self._resolver = resolver
        self._hierarchy = resolver.hierarchy
        self._target = target
        self._file = resolver.files[target.path]
        self._found = _Found(resolver, target, control)
        self._owner = resolver.hierarchy.owner_of(target)
        self._is_constructor = resolver.hierarchy.is_constructor(target)

    def find(self) -> Uses:
        target, found, files = self._target, self._found, self._resolver.files
        for name in self._spellings():
            for path, facts, user in found.holding(name, "uses", "reads"):
                for reference in facts.references_to(name) if user.dialect.kin == self._file.dialect.kin else ():
                    if (is_sure := self._judge(path, user, reference)) is not None:
                        found.add(path, reference.line, USE_KINDS[reference.kind], is_sure)
        kind: UseKind = "implementation" if self._owner and self._owner.definition.kind == "type" else "override"
        for other, is_sure in self._hierarchy.overrides(target):
            found.add(other.path, other.definition.line, kind, is_sure)
        for path in may_mention(files, target.name):
            for line in mentions_in(files, path, target.name, self._file.dialect.kin):
                found.by_line.setdefault((path, line), Use(path, line, "mention", False, target))
        return found.uses()

    def _spellings(self) -> list[str]:
        """The names that the target goes by. Its imports are found on the way."""
        spellings = [self._target.name, *([self._owner.name] if self._owner and self._is_constructor else ())]
        exporters = {self._target.path}
        for name in spellings:  # the list grows
            # A default export is imported under any name, so its importers are found by its file's.
            for word in sorted(map(stem_of, exporters)) if name == "default" else (name,):
                for path, facts, user in self._found.holding(word, "imports"):
                    for alias in self._aliases(path, facts, user, name):
                        exporters.add(path)
                        spellings += [alias] if alias not in spellings and len(spellings) < MAX_ALIASES else []
        self._found.is_capped |= len(spellings) >= MAX_ALIASES
        return list(
            dict.fromkeys(
                [*spellings, "new"] if self._is_constructor and self._file.dialect.kin == "ruby" else spellings
            )
        )

    def _aliases(self, path: str, facts: Facts, user: FileSymbols, name: str) -> Iterator[str]:
        """What a file calls the target where it imports it under a name."""
        for alias, entries in user.imported.items() if user.dialect.kin == self._file.dialect.kin else ():
            for entry in (entry for entry in entries if (entry.name or "default") == name):
                values = self._resolver.exports(self._resolver.modules.imported(path, entry))
                is_sure = bool(self._among(values))
                if is_sure:
                    yield alias
                is_open = UNKNOWN in values and name == self._target.name != "default" and not self._owner
                if (is_sure or is_open) and not self._is_constructor and (entry.item.module or alias != "default"):
                    self._found.add(
                        path, _import_line(facts, entry, alias if name == "default" else name), "import", is_sure
                    )

    def _judge(self, path: str, user: FileSymbols, reference: Reference) -> bool | None:
        """Whether a reference surely means the target, or None if it cannot mean it."""
        values, receivers = self._resolver.meaning(path, reference)
        if reference.name == "new" and self._is_constructor and self._among(receivers):
            return True
        if found := self._among(values, is_call=reference.kind == "call"):
            # Of overloads that take as many arguments, an inherited one is only possible.
            is_hidden = user.dialect.has_overloads and len(receivers) <= 1 and values[0] not in found
            return not is_hidden and not all(value.is_guess for value in found)
        if reference.name != self._target.name:
            return None
        if UNKNOWN in values or (user.dialect.is_dynamic and any(isinstance(value, Shape) for value in receivers)):
            return False if could_mean(path, user, reference, self._target, self._file) else None
        owner = self._owner
        if not owner or self._is_constructor or reference.receiver == SUPER:
            return None
        # A call through a base class or an interface may arrive here.
        kinds = [value.receiver.symbol for value in values if isinstance(value, Named) and value.receiver]
        return (
            False
            if any(self._hierarchy.inherits(owner, kind) or self._hierarchy.fits(owner, kind) for kind in kinds)
            else None
        )

    def _among(self, values: Iterable[Value], *, is_call: bool = True) -> list[Named]:
        """A call of a class is a use of the constructor that it has or inherits."""
        return [
            value
            for value in values
            if isinstance(value, Named)
            if self._is_target(value.symbol)
            or (
                is_call
                and self._is_constructor
                and any(map(self._is_target, self._hierarchy.constructors(value.symbol)))
            )
        ]

    def _is_target(self, symbol: Symbol) -> bool:
        """Overloads, a declaration and its body, and a property's getter and setter are one."""
        target, file = self._target, self._file
        if symbol == target or symbol.name != target.name:
            return symbol == target
        if self._owner or symbol.qualifier or target.qualifier:
            return self._hierarchy.owner_of(symbol) == self._owner and (
                bool(self._owner) or symbol.qualifier == target.qualifier
            )
        is_beside = symbol.path == target.path and file.parents.get(symbol.definition) == file.parents.get(
            target.definition
        )
        return is_beside and not file.is_local(target.definition)
