"""What a bare name means in a file, and what a module gives under a name. It knows nothing of types."""

import re
from collections.abc import Iterable

from homein.graph.imports import Resolution, imports_in
from homein.graph.symbols import TYPE_KINDS, FileSymbols, Imported, Symbol, folder_of, symbols_in
from homein.graph.values import UNKNOWN, Foreign, Module, Named, Value, Values
from homein.index.snapshot import Snapshot
from homein.syntax import Definition, is_builtin
from homein.workspace import Kind

MAX_FILES = 3_000  # that are looked at for one name
MAX_GUESSES = 12
LONGEST_REEXPORT = 24  # modules that a name is followed through
_FOREIGN_MODULE = Foreign(is_module=True)
_SEPARATOR = re.compile(r"[.\\]")
_LAST_COMPONENT = re.compile(r"(\w[\w.:\\]{0,200}?)(?:::|[.\\])(\w+)")
_GO_VERSION = re.compile(r"/v\d+$|\.v\d+$")


def _named(path: str, definitions: Iterable[Definition]) -> Values:
    return tuple(Named(Symbol(path, definition)) for definition in definitions)


class Names:
    """An empty answer means that the name is not there."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.imports = imports_in(snapshot)
        self._files: dict[str, FileSymbols | None] = {}
        self._holders: dict[tuple[str, str], list[str]] = {}
        self._outer: dict[tuple[str, str], Values] = {}
        self._exported: dict[tuple[str, str], Values] = {}
        self._depth = 0

    def file(self, path: str) -> FileSymbols | None:
        if path not in self._files:
            facts = self.snapshot.facts(path)
            self._files[path] = symbols_in(facts) if facts else None
        return self._files[path]

    def holders(self, field: str, name: str) -> list[str]:
        if (field, name) not in self._holders:
            self._holders[field, name] = self.snapshot.holders(field, name, MAX_FILES)
        return self._holders[field, name]

    def defines_type(self, name: str) -> bool:
        files = filter(None, map(self.file, self.holders("defines", name)[:MAX_GUESSES]))
        return any(item.kind in TYPE_KINDS for file in files for item in file.named.get(name, ()))

    def lexical(self, path: str, file: FileSymbols, line: int, name: str) -> Values:
        """The file's own definitions that a line sees, the innermost ones only."""
        seen: dict[int, list[Definition]] = {}
        for definition in file.named.get(name, ()):
            parent = file.parents.get(definition)
            if definition in file.attributes or file.is_extension(definition):
                continue
            if file.is_member(definition):
                # The statements of a class's body see what it has defined.
                inner = (item for item in file.around(line) if item.kind != "variable" and item.signature_end < line)
                is_seen = parent is not None and parent.kind == "class" and next(inner, None) == parent
                is_seen = is_seen and definition.end < line and file.dialect.kin == "python"
            else:
                is_seen = not parent or parent.kind == "module" or parent.start <= line <= parent.end
            if is_seen:
                is_inside = parent is not None and parent.start <= line <= parent.end
                seen.setdefault(parent.line if parent and is_inside else -bool(parent), []).append(definition)
        found = seen[max(seen)] if seen else []
        earlier = [definition for definition in found if definition.line <= line]
        # Anonymous functions may each define the name anew.
        return _named(
            path,
            earlier[-1:]
            if earlier
            and file.dialect.kin == "javascript"
            and len(found) > 1
            and all(item.kind != "declaration" for item in found)
            else found,
        )

    def outer(self, path: str, file: FileSymbols, line: int, name: str) -> Values:
        """What a name means that the file does not define."""
        if imported := file.imported.get(name):
            if len(imported) > 1 and (above := [entry for entry in imported if entry.item.line <= line]):
                # Of the imports in a function, only its own count; others may be alternatives.
                start = next((item.start for item in file.around(line) if item.kind in ("function", "section")), 0)
                own = [entry for entry in above if start and entry.item.line >= start]
                imported = own[-1:] or [entry for entry in above if not any(file.around(entry.item.line))] or above[-1:]
            if found := tuple(value for entry in imported for value in self.imported(path, entry)):
                return found
        if (path, name) not in self._outer:
            self._outer[path, name] = (
                self._module_named(path, file, name)
                or self._nearby(path, file, name)
                or self._starred(path, file, name)
                or self._anywhere(path, file, name)
            )
        return self._outer[path, name]

    def member(self, module: Module, name: str) -> Values:
        """What a module gives under a name."""
        importer = self.file(module.importer)
        if importer is None:
            return (UNKNOWN,)
        dialect = importer.dialect
        if dialect.reach == "package" and (found := self._in_package(importer, module.spelling, name)):
            return found
        resolution = self.resolution(module)
        if dialect.reach == "folder":
            found = self._in_files([path for path in self.holders("defines", name) if path in resolution.paths], name)
        else:
            found = tuple(value for path in resolution.paths[:MAX_GUESSES] for value in self.exported(path, name))
        separator = dialect.module_separator or ("." if dialect.reach == "package" else "")
        if separator and not any(isinstance(value, Named | Module) for value in found):
            below = Module(module.importer, module.spelling.removesuffix(separator) + separator + name)
            paths = self.resolution(below).paths
            if (paths and paths != resolution.paths) or (not resolution.paths and not resolution.is_foreign):
                return (below,)
        return found or ((_FOREIGN_MODULE,) if resolution.is_foreign else ())

    def resolution(self, module: Module) -> Resolution:
        return self.imports.resolve(module.importer, module.spelling)

    def exported(self, path: str, name: str) -> Values:
        """A file's own definitions of a name, or what it passes on under it."""
        if (path, name) not in self._exported:
            self._exported[path, name] = ()  # modules may import each other
            file = self.file(path)
            if file and self._depth < LONGEST_REEXPORT:
                self._depth += 1
                self._exported[path, name] = (
                    _named(path, file.top_level(name))
                    or tuple(value for entry in file.imported.get(name, ()) for value in self.imported(path, entry))
                    or (self._starred(path, file, name) if name != "default" else ())
                )
                self._depth -= 1
        return self._exported[path, name]

    def imported(self, path: str, entry: Imported) -> Values:
        module = Module(path, entry.item.module)
        if not module.spelling:
            return self.exported(path, entry.name)
        if not entry.name:
            return (module,)
        if found := self.member(module, entry.name):
            return found
        return (
            (module,)
            if entry.name == "default" and self.resolution(module).paths
            else self._of_type(module, entry.name) or (UNKNOWN,)
        )

    def _of_type(self, module: Module, name: str) -> Values:
        """An import may take a member of a type: a nested class, a static method, an enum's variant."""
        split = _LAST_COMPONENT.fullmatch(module.spelling)
        if not split:
            return ()
        outer = Module(module.importer, split[1])
        owners = [value.symbol for value in self.member(outer, split[2]) if isinstance(value, Named)]
        owners = owners or [value.symbol for value in self._of_type(outer, split[2]) if isinstance(value, Named)]
        return tuple(
            Named(Symbol(path, item))
            for path, owner in owners
            if (file := self.file(path))
            for item in file.named.get(name, ())
            if item.qualified == f"{owner.qualified}.{name}"
        )

    def _module_named(self, path: str, file: FileSymbols, name: str) -> Values:
        """An import of a whole module that does not say what the file calls it."""
        for item in file.imports:
            if item.names or item.bound:
                continue
            if file.dialect.kin == "python" and item.module.partition(".")[0] == name:
                return (Module(path, name),)
            if file.dialect.kin == "rust" and item.module.rpartition("::")[2] == name:
                return (Module(path, item.module),)
            if file.dialect.kin == "go":
                first = next(filter(None, map(self.file, self.imports.resolve(path, item.module).paths[:1])), None)
                last = _GO_VERSION.sub("", item.module).rpartition("/")[2].removeprefix("go-")
                if name == (first.package if first else last):
                    return (Module(path, item.module),)
        return ()

    def _nearby(self, path: str, file: FileSymbols, name: str) -> Values:
        if file.dialect.reach == "package":
            return self._in_package(file, file.package, name, folder_of(path))
        if file.dialect.reach != "folder":
            return ()
        beside = [other for other in self.holders("defines", name) if folder_of(other) == folder_of(path)]
        same = [other for other in beside if (known := self.file(other)) and known.package == file.package]
        return self._in_files(same, name)

    def _in_package(self, user: FileSymbols, package: str, name: str, folder: str = "") -> Values:
        """Of several source trees with the same package, the user's own folder comes first."""
        parts = _SEPARATOR.split(package)
        paths = [
            path
            for path in self.holders("defines", name)
            if (file := self.file(path)) and file.dialect.kin == user.dialect.kin
            if _SEPARATOR.split(file.package) == parts and file.top_level(name)
        ]
        return self._in_files([path for path in paths if folder_of(path) == folder] or paths, name)

    def _in_files(self, paths: Iterable[str], name: str) -> Values:
        return tuple(
            value for path in paths if (file := self.file(path)) for value in _named(path, file.top_level(name))
        )

    def _starred(self, path: str, file: FileSymbols, name: str) -> Values:
        """From the modules that the file takes everything from. A library among them may have any name."""
        modules = [Module(path, entry.item.module) for entry in file.imported.get("*", ())]
        if file.dialect.kin == "csharp":
            modules = [Module(path, item.module) for item in file.imports if not item.bound]
        found = [
            value
            for module in modules
            for value in self.member(module, name) or self._of_type(module, name)
            if not isinstance(value, Module) or self.resolution(value).paths
        ]
        own: list[Value] = [value for value in found if isinstance(value, Named | Module)]
        if not own and found and file.dialect.reach == "package":
            return ()  # its own packages may be open to it in ways that no import shows
        return tuple(dict.fromkeys(own or found))

    def _anywhere(self, path: str, file: FileSymbols, name: str) -> Values:
        """In a language whose names need no import. Of several definitions, those that the file imports come first."""
        dialect = file.dialect
        if dialect.kin == "rust":
            module = Module(path, name)
            is_module = (
                name.islower() and not is_builtin(file.language, name) and self.resolution(module) != Resolution(())
            )
            return (module,) if is_module else ()
        if dialect.reach in ("file", "folder") or (dialect.kin == "jvm" and file.package):
            return (Module(path, name),) if dialect.kin == "jvm" and not self.holders("defines", name) else ()
        files = self.snapshot.files
        paths = [
            other
            for other in self.holders("defines", name)
            if (known := self.file(other)) and known.dialect.kin == dialect.kin and known.top_level(name)
        ]
        paths = [other for other in paths if files[other].kind in (Kind.SOURCE, files[path].kind)] or paths
        found = [value.symbol for value in self._in_files(paths, name) if isinstance(value, Named)]
        bodies = {symbol.path for symbol in found if symbol.definition.kind != "declaration"}
        imported = set(self.imports.files(path))
        stems = {other.rpartition(".")[0] for other in imported}  # a header stands for the file beside it
        if len(bodies) > 1 and (near := {other for other in bodies if other.rpartition(".")[0] in stems}):
            found, bodies = [symbol for symbol in found if symbol.path in near | imported], near
        is_guess = len(bodies) > 1 or (is_builtin(file.language, name) and imported.isdisjoint(paths))
        return tuple(Named(symbol, is_guess=is_guess) for symbol in found[:MAX_GUESSES])
