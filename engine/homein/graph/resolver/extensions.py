"""Methods that a project adds to a type from outside: extension functions, and blocks for a library's type."""

from dataclasses import replace
from typing import TYPE_CHECKING

from homein.graph.resolver.values import UNKNOWN, Context, Foreign, Instance, Module, Named, Value, Values, Written
from homein.graph.symbols import Symbol
from homein.syntax import is_builtin

if TYPE_CHECKING:
    from homein.graph.resolver.evaluation import Resolver


class Extensions:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._files = resolver.files
        self._hierarchy = resolver.hierarchy
        self._by_name: dict[tuple[str, str], list[Symbol]] = {}

    def on(self, path: str, receiver: Value, name: str) -> Values:
        """For a receiver that has no such member. Those whose type may fit it are guesses."""
        if not isinstance(receiver, Instance | Foreign) and receiver != UNKNOWN:
            return ()
        if isinstance(receiver, Foreign) and receiver.is_module and not receiver.name[:1].isupper():
            return ()
        candidates = self._candidates(path, receiver, name)
        seen = [symbol for symbol in candidates if self._is_seen(path, symbol)]
        fits = {symbol: self._fits(receiver, symbol) for symbol in seen or candidates}
        exact = [symbol for symbol, fit in fits.items() if fit]
        found = exact or [symbol for symbol, fit in fits.items() if fit is None]
        is_one = len({(symbol.qualifier, self._place(symbol)) for symbol in found}) == 1
        is_sure = bool(seen) and is_one and (bool(exact) or self._is_asked_for(path, found[0]))
        instance = receiver if isinstance(receiver, Instance) else None
        return tuple(Named(symbol, instance, instance, is_guess=not is_sure) for symbol in found)

    def behind(self, path: str, receiver: Value, name: str) -> Values:
        """In Rust, a library's generic type may pass a member on to what it holds."""
        if not isinstance(receiver, Foreign) or self._files[path].dialect.kin != "rust" or is_builtin("rust", name):
            return ()
        held = (value for value in self._resolver.used(receiver.arguments) if isinstance(value, Instance))
        return tuple(replace(item, is_guess=True) for value in held for item in self._hierarchy.members(value, name))

    def for_bare_name(self, context: Context, values: Values) -> Values:
        """A bare name may call one on `this`."""
        named = [value for value in values if isinstance(value, Named)]
        free = [value for value in named if self._files[value.symbol.path].is_free_extension(value.symbol.definition)]
        if not free or len({value.symbol.qualifier for value in named}) == 1:
            return values
        selves = list(self._hierarchy.selves(context.path, context.line))
        fitting = tuple(value for value in free if any(self._fits(own, value.symbol) for own in selves))
        return fitting or tuple(replace(value, is_guess=True) for value in named)

    def _candidates(self, path: str, receiver: Value, name: str) -> list[Symbol]:
        files, file = self._files, self._files[path]
        field, word = "defines", name
        if is_builtin(file.language, name):  # most likely the library's own, and many files may define it
            field, word = "attaches", f"{receiver.name if isinstance(receiver, Foreign) else ''}.{name}"
        if (file.dialect.kin, word) not in self._by_name:
            paths = files.holders(field, word) if not word.startswith(".") else []
            self._by_name[file.dialect.kin, word] = [
                symbol
                for other in paths
                if files[other].dialect.kin == file.dialect.kin
                for item in files[other].named.get(name, ())
                if self._is_extension(symbol := Symbol(other, item))
            ]
        found = self._by_name[file.dialect.kin, word]
        return [item for item in found if item.path == path or not files[item.path].is_private(item.definition)]

    def _is_extension(self, symbol: Symbol) -> bool:
        if self._files.typing(symbol).extends or self._is_in_trait(symbol):
            return True
        return bool(symbol.qualifier) and not self._hierarchy.owner_of(symbol)

    def _is_in_trait(self, symbol: Symbol) -> bool:
        """A trait may be implemented for any type."""
        file = self._files[symbol.path]
        parent = file.parents.get(symbol.definition)
        is_method = symbol.definition.kind in ("function", "declaration")
        return file.dialect.kin == "rust" and is_method and parent is not None and parent.kind == "type"

    def _is_seen(self, path: str, symbol: Symbol) -> bool:
        user, package = self._files[path], self._files[symbol.path].package
        if user.dialect.reach != "package" or user.package == package:
            return True
        if user.dialect.imports_all and user.package.startswith(package + "."):
            return True
        return any(
            (item.module == package and (not item.names or not {symbol.name, "*"}.isdisjoint(item.names)))
            or item.module == f"{package}.{symbol.qualifier}"
            for item in user.imports
        )

    def _place(self, symbol: Symbol) -> Symbol | str:
        return symbol.path if self._files[symbol.path].dialect.kin != "csharp" else ""  # a class may span files

    def _is_asked_for(self, path: str, symbol: Symbol) -> bool:
        """Whether the file imports or defines it, and no type of the project has a method of that name."""
        files, name = self._files, symbol.name
        file = files[path]
        modules = (Module(path, item.module) for item in file.imports if file.dialect.kin == "dart")
        is_imported = name in file.imported or any(
            symbol.path in self._resolver.modules.resolution(item).paths for item in modules
        )
        if file.dialect.kin not in ("jvm", "dart") or not (symbol.path == path or is_imported):
            return False
        paths = files.holders("defines", name)
        namesakes = (Symbol(other, item) for other in paths for item in files[other].named.get(name, ()))
        return not is_builtin(file.language, name) and all(map(self._is_extension, namesakes))

    def _fits(self, receiver: Value, symbol: Symbol) -> bool | None:
        """None if that is not known."""
        if receiver == UNKNOWN or self._is_in_trait(symbol):
            return None
        written = self._files.typing(symbol).extends or symbol.qualifier
        extended = next(
            iter(self._resolver.used((Written(written, Context(symbol.path, symbol.definition.line)),))), UNKNOWN
        )
        if isinstance(extended, Instance):
            if not isinstance(receiver, Instance):
                return False
            return self._hierarchy.is_same(receiver.symbol, extended.symbol) or self._hierarchy.inherits(
                receiver.symbol, extended.symbol
            )
        kinds = self._hierarchy.foreign_bases(receiver) if isinstance(receiver, Instance) else [receiver]
        if isinstance(extended, Foreign) and any(
            isinstance(kind, Foreign) and kind.name == extended.name for kind in kinds
        ):
            return True
        return False if isinstance(receiver, Foreign) and receiver.is_module and extended != UNKNOWN else None
