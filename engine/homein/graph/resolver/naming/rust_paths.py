"""Rust's paths, one component at a time. The module of a whole file is `Module(file, "self")`."""

from typing import TYPE_CHECKING

from homein.graph.imports import ProjectImports
from homein.graph.resolver.files import Files
from homein.graph.resolver.values import Foreign, Module, Named, Value, Values
from homein.graph.symbols import TYPE_KINDS, Symbol

if TYPE_CHECKING:
    from homein.graph.resolver.naming.modules import Modules

WHOLE_FILE = "self"


class RustPaths:
    """An empty answer means that the name is not there."""

    def __init__(self, files: Files, imports: ProjectImports, modules: "Modules") -> None:
        self._files = files
        self._imports = imports
        self._modules = modules

    def module(self, path: str, line: int, spelling: str) -> Values:
        """The modules or types that a path means at a line."""
        head, *rest = spelling.split("::")
        inline = [item for item in self._files[path].around(line) if item.kind == "module"]
        if head in ("self", "super"):
            while head == "super" and inline:
                inline.pop(0)
                head = rest.pop(0) if rest[:1] == ["super"] else "self"
        if head == "self" and inline:
            values: Values = (Named(Symbol(path, inline[0])),)
        else:
            values = self.root(path, head) or _holders(self._modules.exported(path, head))
        for name in rest:
            values = _holders(tuple(found for value in values for found in self.member(value, name)))
        return values

    def root(self, path: str, name: str) -> Values:
        """A crate, a submodule's file, `super` or `self`."""
        resolution = self._imports.resolve(path, name)
        if resolution.is_foreign:
            return (Foreign(name, is_module=True),)
        paths = resolution.paths or ((path,) if name in ("crate", "self") else ())
        return tuple(Module(other, WHOLE_FILE) for other in paths)

    def member(self, holder: Value, name: str) -> Values:
        if isinstance(holder, Module):
            path = holder.importer
            if name == "super":
                return self.root(path, name)
            return (*self._modules.exported(path, name), *self._submodule(path, name))
        if not isinstance(holder, Named):
            return (Foreign(name, is_module=True),) if isinstance(holder, Foreign) else ()
        path, definition = holder.symbol
        file = self._files[path]
        inside = [item for item in file.named.get(name, ()) if file.parents.get(item) == definition]
        if found := tuple(Named(Symbol(path, item)) for item in inside if not file.is_extension(item)):
            return found
        return self._modules.passed_on(path, name, definition) if definition.kind == "module" else ()

    def _submodule(self, path: str, name: str) -> Values:
        return self.root(path, f"self::{name}") if name.islower() else ()


def _holders(values: Values) -> Values:
    """A function may have the name of the module that it stands in."""
    return tuple(
        value for value in values if not isinstance(value, Named) or value.symbol.definition.kind in TYPE_KINDS
    )
