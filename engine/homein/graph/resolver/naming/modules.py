"""What a module or a package gives under a name, through any re-exports."""

import re

from homein.graph.imports import ProjectImports, Resolution
from homein.graph.imports.file_tree import folder_of
from homein.graph.resolver.files import Files
from homein.graph.resolver.naming.rust_paths import WHOLE_FILE, RustPaths
from homein.graph.resolver.values import UNKNOWN, Foreign, Module, Named, Value, Values, symbols_among
from homein.graph.symbols import Imported, Symbol
from homein.syntax import Definition, Import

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
        self.rust = RustPaths(files, imports, self)

    def resolution(self, module: Module) -> Resolution:
        if module.spelling == WHOLE_FILE and self._files[module.importer].dialect.kin == "rust":
            return Resolution((module.importer,))
        return self._imports.resolve(module.importer, module.spelling)

    def imported(self, path: str, entry: Imported) -> Values:
        """What one name of an import stands for."""
        module = Module(path, entry.item.module)
        if not module.spelling:
            return self._files.top_level([path], entry.name) or self.exported(path, entry.name)
        dialect = self._files[path].dialect
        if dialect.kin == "rust":
            return self._used(path, entry.item, entry.name) or (UNKNOWN,)
        if not entry.name:  # where files declare packages, it may be a type
            split = _LAST_COMPONENT.fullmatch(module.spelling)
            package, name = split.groups() if split else ("", module.spelling)
            return (self.in_package(path, package, name) if dialect.reach == "package" else ()) or (module,)
        if found := self.member(module, entry.name):
            return found
        if entry.name == "default" and self.resolution(module).paths:  # of a CommonJS module, it is the module
            return (module,)
        return self._member_of_type(module, entry.name) or (UNKNOWN,)

    def _used(self, path: str, item: Import, name: str) -> Values:
        """What a `use` of Rust's brings under a name, or without one its module."""
        holders = self.rust.module(path, item.line, item.module)
        return tuple(found for holder in holders for found in self.rust.member(holder, name)) if name else holders

    def member(self, module: Module, name: str) -> Values:
        if self._depth:  # within a cycle of imports, the answer may be partial
            return self._member(module, name)
        if (module, name) not in self._members:
            self._members[module, name] = self._member(module, name)
        return self._members[module, name]

    def _member(self, module: Module, name: str) -> Values:
        files, dialect = self._files, self._files[module.importer].dialect
        if dialect.kin == "rust":
            holders = self.rust.module(module.importer, 0, module.spelling)
            return tuple(value for holder in holders for value in self.rust.member(holder, name))
        if dialect.kin == "elixir":
            return self._by_full_name(module, name)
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
        is_type = dialect.has_extensions and not f"{module.spelling}.{name[:1]}".islower()
        separator = "" if is_type else dialect.module_separator
        if separator and not any(isinstance(value, Named | Module) for value in found):
            below = Module(module.importer, module.spelling.removesuffix(separator) + separator + name)
            paths_below = self.resolution(below).paths
            if paths_below not in ((), resolution.paths) or resolution == Resolution(()):
                return (below,)
        return found or ((Foreign(name, is_module=True),) if resolution.is_foreign else ())

    def _by_full_name(self, module: Module, name: str) -> Values:
        """In Elixir, a module's name says nothing of its file."""
        files, full = self._files, f"{module.spelling}.{name}".removeprefix(".")
        found = tuple(
            Named(Symbol(path, item))
            for path in files.holders("defines", name)
            for item in files[path].named.get(name, ())
            if item.qualified == full and item.kind != "declaration" and files[path].dialect.kin == "elixir"
        )
        if found or name[:1].isupper():
            return found or (Module(module.importer, full),)
        return () if files.holders("defines", module.spelling.rpartition(".")[2]) else (Foreign(name, is_module=True),)

    def exported(self, path: str, name: str) -> Values:
        """A file's own definitions of a name, or what it passes on under it."""
        if (path, name) not in self._exported and self._depth < LONGEST_REEXPORT:
            self._exported[path, name] = ()  # modules may import each other
            self._depth += 1
            self._exported[path, name] = self._defined(path, name) or self._passed_on(path, name, None)
            self._depth -= 1
        return self._exported.get((path, name), ())

    def _defined(self, path: str, name: str) -> Values:
        file = self._files[path]
        found = file.top_level(name)
        if file.dialect.kin == "rust":
            found = [item for item in found if item not in file.parents]
        return tuple(Named(Symbol(path, item)) for item in found if not file.is_private(item))

    def passed_on(self, path: str, name: str, inline: Definition) -> Values:
        """What a module inside a file imports under a name."""
        key = path, f"{inline.line} {name}"
        if key not in self._exported and self._depth < LONGEST_REEXPORT:
            self._exported[key] = ()
            self._depth += 1
            self._exported[key] = self._passed_on(path, name, inline)
            self._depth -= 1
        return self._exported.get(key, ())

    def _passed_on(self, path: str, name: str, inline: Definition | None) -> Values:
        file = self._files[path]
        entries = file.imported.get(name, [])
        if file.dialect.kin == "rust":
            entries = [entry for entry in entries if next(file.around(entry.item.line), None) == inline]
        elif file.dialect.exports_one_value:
            entries = [entry for entry in entries if not entry.item.module]
        found = tuple(value for entry in entries for value in self.imported(path, entry))
        return found or (self.starred(path, name, inline.line if inline else 0) if name != "default" or inline else ())

    def default(self, module: Module) -> Values:
        """What `require` gives for a module that assigns to `module.exports`."""
        files = ((path, self._files[path]) for path in self.resolution(module).paths)
        paths = [path for path, file in files if file.dialect.kin != "javascript" or file.is_commonjs]
        found = (value for path in paths for value in self.exported(path, "default"))
        return tuple(value for value in found if isinstance(value, Named))

    def starred(self, path: str, name: str, line: int) -> Values:
        """From the modules that a file takes everything from. A library among them may have any name."""
        file = self._files[path]
        items = [entry.item for entry in file.imported.get("*", ())]
        if file.dialect.kin == "rust":
            return self._globbed(path, items, name, line)
        if file.dialect.imports_all and not self._depth:  # such imports are not passed on
            items += [item for item in file.imports if not item.bound and not item.names]
        found = [
            value
            for module in (Module(path, item.module) for item in items)
            for value in self.member(module, name) or self._member_of_type(module, name)
            if not isinstance(value, Module) or self.resolution(value).paths
        ]
        own: list[Value] = [value for value in found if isinstance(value, Named | Module)]
        return tuple(dict.fromkeys(own or (found if file.dialect.reach == "file" else ())))

    def _globbed(self, path: str, items: list[Import], name: str, line: int) -> Values:
        """Of Rust's `use a::*`, those count that stand in a function or a module around the line."""
        file = self._files[path]
        around = {None, *file.around(line)}
        holders = (
            holder
            for item in items
            if next(file.around(item.line), None) in around
            for holder in self.rust.module(path, item.line, item.module)
        )
        found = (
            value for holder in holders if not isinstance(holder, Foreign) for value in self.rust.member(holder, name)
        )
        return tuple(dict.fromkeys(found))

    def in_package(self, user: str, package: str, name: str) -> Values:
        """By the packages that files declare. Of several source trees that have it, the user's own folder counts."""
        files, parts = self._files, _SEPARATOR.split(package)
        paths = [
            path
            for path in files.holders("defines", name)
            if files[path].dialect.kin == files[user].dialect.kin and _SEPARATOR.split(files[path].package) == parts
        ]
        paths = [
            path for path in paths if path == user or not all(map(files[path].is_private, files[path].top_level(name)))
        ]
        beside = [path for path in paths if folder_of(path) == folder_of(user)]
        if len(paths) > 1 and files[user].dialect.kin == "php":  # only one of them can be loaded
            loaded = self._imports.resolve(user, package, (name,)).paths
            paths = [path for path in paths if path in loaded] or beside or paths
            return tuple(Named(item, is_guess=len(paths) > 1) for item in symbols_among(files.top_level(paths, name)))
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
