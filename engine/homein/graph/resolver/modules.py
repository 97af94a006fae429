"""What a module or a package gives under a name, through any re-exports."""

import re

from homein.graph.imports import ProjectImports, Resolution
from homein.graph.resolver.files import Files
from homein.graph.resolver.values import UNKNOWN, Foreign, Module, Named, Value, Values, symbols_among
from homein.graph.symbols import Imported, Symbol, folder_of

LONGEST_REEXPORT = 24  # modules that a name is followed through
_SEPARATOR = re.compile(r"[.\\]")
_LAST_COMPONENT = re.compile(r"(\w[\w.:\\]{0,200}?)(?:::|[.\\])(\w+)")


class Modules:
    """An empty answer means that the name is not there."""

    def __init__(self, files: Files, imports: ProjectImports) -> None:
        self._files = files
        self._imports = imports
        self._exported: dict[tuple[str, str], Values] = {}
        self._members: dict[tuple[Module, str], Values] = {}
        self._depth = 0

    def resolution(self, module: Module) -> Resolution:
        return self._imports.resolve(module.importer, module.spelling)

    def imported(self, path: str, entry: Imported) -> Values:
        """What one name of an import stands for."""
        module = Module(path, entry.item.module)
        if not module.spelling:
            return self.exported(path, entry.name)
        if not entry.name:
            return (module,)
        if found := self.member(module, entry.name):
            return found
        if entry.name == "default" and self.resolution(module).paths:  # of a CommonJS module, it is the module
            return (module,)
        return self._member_of_type(module, entry.name) or (UNKNOWN,)

    def member(self, module: Module, name: str) -> Values:
        if self._depth:  # within a cycle of imports, the answer may be partial
            return self._member(module, name)
        if (module, name) not in self._members:
            self._members[module, name] = self._member(module, name)
        return self._members[module, name]

    def _member(self, module: Module, name: str) -> Values:
        files, dialect = self._files, self._files[module.importer].dialect
        if dialect.reach == "package" and (found := self.in_package(module.importer, module.spelling, name)):
            return found
        resolution = self.resolution(module)
        if dialect.reach in ("folder", "package"):  # they pass on nothing that they import
            paths = set(resolution.paths)
            found = (
                files.top_level((path for path in files.holders("defines", name) if path in paths), name)
                if paths
                else ()
            )
        else:
            found = tuple(value for path in resolution.paths for value in self.exported(path, name))
        separator = dialect.module_separator
        if separator and not any(isinstance(value, Named | Module) for value in found):
            below = Module(module.importer, module.spelling.removesuffix(separator) + separator + name)
            paths_below = self.resolution(below).paths
            if paths_below not in ((), resolution.paths) or resolution == Resolution(()):
                return (below,)
        return found or ((Foreign(name, is_module=True),) if resolution.is_foreign else ())

    def exported(self, path: str, name: str) -> Values:
        """A file's own definitions of a name, or what it passes on under it."""
        if (path, name) not in self._exported and self._depth < LONGEST_REEXPORT:
            self._exported[path, name] = ()  # modules may import each other
            self._depth += 1
            entries = self._files[path].imported.get(name, ())
            self._exported[path, name] = (
                self._files.top_level([path], name)
                or tuple(value for entry in entries for value in self.imported(path, entry))
                or (self.starred(path, name) if name != "default" else ())
            )
            self._depth -= 1
        return self._exported.get((path, name), ())

    def default(self, module: Module) -> Values:
        """What `require` gives for a module that assigns to `module.exports`."""
        found = (value for path in self.resolution(module).paths for value in self.exported(path, "default"))
        return tuple(value for value in found if isinstance(value, Named))

    def starred(self, path: str, name: str) -> Values:
        """From the modules that a file takes everything from. A library among them may have any name."""
        file = self._files[path]
        items = [entry.item for entry in file.imported.get("*", ())]
        if file.dialect.imports_all:
            items += [item for item in file.imports if not item.bound and not item.names]
        found = [
            value
            for module in (Module(path, item.module) for item in items)
            for value in self.member(module, name) or self._member_of_type(module, name)
            if not isinstance(value, Module) or self.resolution(value).paths
        ]
        own: list[Value] = [value for value in found if isinstance(value, Named | Module)]
        return tuple(dict.fromkeys(own or (found if file.dialect.reach == "file" else ())))

    def in_package(self, user: str, package: str, name: str) -> Values:
        """By the packages that files declare. Of several source trees that have it, the user's own folder counts."""
        files, parts = self._files, _SEPARATOR.split(package)
        paths = [
            path
            for path in files.holders("defines", name)
            if files[path].dialect.kin == files[user].dialect.kin and _SEPARATOR.split(files[path].package) == parts
        ]
        beside = [path for path in paths if folder_of(path) == folder_of(user)]
        return files.top_level(beside, name) or files.top_level(paths, name)

    def _member_of_type(self, module: Module, name: str) -> Values:
        """An import may take a nested class, a static method or an enum's variant."""
        split = _LAST_COMPONENT.fullmatch(module.spelling)
        if not split:
            return ()
        outer = Module(module.importer, split[1])
        owners = symbols_among(self.member(outer, split[2])) or symbols_among(self._member_of_type(outer, split[2]))
        return tuple(
            Named(Symbol(path, item))
            for path, owner in owners
            for item in self._files[path].named.get(name, ())
            if item.qualified == f"{owner.qualified}.{name}"
        )
