"""What a bare name means in a file, apart from the members of the class around it."""

import re

from homein.graph.imports import ProjectImports, Resolution
from homein.graph.resolver.files import Files
from homein.graph.resolver.modules import Modules
from homein.graph.resolver.values import Module, Named, Values, symbols_among
from homein.graph.symbols import FileSymbols, Imported, Symbol, folder_of
from homein.syntax import Definition, is_builtin
from homein.workspace import Kind

_GO_VERSION = re.compile(r"/v\d+$|\.v\d+$")


class Names:
    """An empty answer means that the name is not there."""

    def __init__(self, files: Files, modules: Modules, imports: ProjectImports) -> None:
        self._files = files
        self._modules = modules
        self._imports = imports
        self._unimported: dict[tuple[str, str], Values] = {}

    def own(self, path: str, line: int, name: str) -> Values:
        """The file's definitions that a line sees, the innermost ones only."""
        file = self._files[path]
        by_depth: dict[int, list[Definition]] = {}
        for definition in file.named.get(name, ()):
            if (depth := _depth_seen_at(file, definition, line)) is not None:
                by_depth.setdefault(depth, []).append(definition)
        found = by_depth[max(by_depth)] if by_depth else []
        if file.dialect.kin == "javascript" and all(item.kind in ("function", "class") for item in found):
            # Anonymous functions may each define the name anew.
            found = [item for item in found if item.line <= line][-1:] or found
        return tuple(Named(Symbol(path, definition)) for definition in found)

    def outer(self, path: str, line: int, name: str) -> Values:
        """What a name means that the file does not define."""
        entries = _imports_at(self._files[path], line, name)
        if found := tuple(value for entry in entries for value in self._modules.imported(path, entry)):
            return found
        if (path, name) not in self._unimported:
            self._unimported[path, name] = (
                self._whole_module(path, name)
                or self._nearby(path, name)
                or self._modules.starred(path, name)
                or self._anywhere(path, name)
            )
        return self._unimported[path, name]

    def _whole_module(self, path: str, name: str) -> Values:
        """An import of a module that does not say what the file calls it."""
        file = self._files[path]
        for item in file.imports if file.dialect.kin in ("python", "rust", "go") else ():
            if item.names or item.bound:
                continue
            if file.dialect.kin == "python":
                known_as = spelling = item.module.partition(".")[0]
            else:
                spelling, last = item.module, re.split("/|::", _GO_VERSION.sub("", item.module))[-1]
                packages = (self._files[other].package for other in self._imports.resolve(path, spelling).paths[:1])
                known_as = next(packages, "") or last.removeprefix("go-")
            if name == known_as:
                return (Module(path, spelling),)
        return ()

    def _nearby(self, path: str, name: str) -> Values:
        files, file = self._files, self._files[path]
        if file.dialect.reach == "package":
            return self._modules.in_package(path, file.package, name)
        if file.dialect.reach == "folder":
            beside = (other for other in files.holders("defines", name) if folder_of(other) == folder_of(path))
            return files.top_level((other for other in beside if files[other].package == file.package), name)
        return ()

    def _anywhere(self, path: str, name: str) -> Values:
        """The start of a full name, or a name in a language that needs no import."""
        file, module = self._files[path], Module(path, name)
        if file.dialect.kin == "rust":
            return (module,) if name.islower() and self._modules.resolution(module) != Resolution(()) else ()
        if file.dialect.kin == "jvm" and file.package:
            return () if self._files.holders("defines", name) else (module,)
        return self._global(path, name) if file.dialect.reach in ("package", "project") else ()

    def _global(self, path: str, name: str) -> Values:
        """Of several definitions, those that the file imports count. Any other choice is a guess."""
        files, file, entries = self._files, self._files[path], self._files.snapshot.files
        paths = [other for other in files.holders("defines", name) if files[other].dialect.kin == file.dialect.kin]
        found = symbols_among(files.top_level(paths, name))
        found = [item for item in found if entries[item.path].kind in (Kind.SOURCE, entries[path].kind)] or found
        bodies = {item.path for item in found if item.definition.kind not in ("declaration", "module")}
        imported = set(self._imports.files(path))
        stems = {other.rpartition(".")[0] for other in imported}  # a header stands for the file beside it
        if len(bodies) > 1 and (near := {other for other in bodies if other.rpartition(".")[0] in stems}):
            found, bodies = [item for item in found if item.path in near | imported], near
        is_guess = len(bodies) > 1 or (is_builtin(file.language, name) and imported.isdisjoint(paths))
        return tuple(Named(symbol, is_guess=is_guess) for symbol in found)


def _depth_seen_at(file: FileSymbols, definition: Definition, line: int) -> int | None:
    """A number that is higher for a definition that hides others, or None if the line cannot use its bare name."""
    parent = file.parents.get(definition)
    is_inside = parent is not None and parent.start <= line <= parent.end
    if definition in file.attributes or file.is_extension(definition):
        return None
    if file.is_member(definition):
        # In Python, the statements of a class's body see what it has defined.
        bodies = (item for item in file.around(line) if item.kind != "variable" and item.signature_end < line)
        is_seen = file.dialect.kin == "python" and definition.end < line and is_inside and next(bodies, None) == parent
        return parent.line if parent and is_seen else None
    if parent is None:
        return 0
    return parent.line if is_inside else -1 if parent.kind == "module" else None


def _imports_at(file: FileSymbols, line: int, name: str) -> list[Imported]:
    """An import inside a function hides the others. Several at the top are alternatives."""
    entries = file.imported.get(name, [])
    if len(entries) < 2:
        return entries
    start = next((item.start for item in file.around(line) if item.kind in ("function", "section")), line + 1)
    own = [entry for entry in entries if start <= entry.item.line <= line]
    return own[-1:] or [entry for entry in entries if not any(file.around(entry.item.line))] or entries
