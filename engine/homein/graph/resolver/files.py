"""The files that one resolver has looked at."""

from collections.abc import Iterable

from homein.graph.resolver.values import Named, Values
from homein.graph.symbols import NO_SYMBOLS, FileSymbols, Symbol, symbols_in
from homein.index.snapshot import Snapshot
from homein.syntax import Typing

MAX_FILES = 3_000  # that are looked at for one name


class Files(dict[str, FileSymbols]):
    """By path. A file that is not indexed has no symbols."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._holders: dict[tuple[str, str], list[str]] = {}

    def __missing__(self, path: str) -> FileSymbols:
        facts = self.snapshot.facts(path)
        return self.setdefault(path, symbols_in(facts) if facts else NO_SYMBOLS)

    def holders(self, field: str, name: str) -> list[str]:
        if (field, name) not in self._holders:
            self._holders[field, name] = self.snapshot.holders(field, name, MAX_FILES)
        return self._holders[field, name]

    def typing(self, symbol: Symbol) -> Typing:
        return self[symbol.path].typing(symbol.definition)

    def top_level(self, paths: Iterable[str], name: str) -> Values:
        return tuple(Named(Symbol(path, definition)) for path in paths for definition in self[path].top_level(name))
