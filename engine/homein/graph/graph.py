"""Who uses a definition, and what some lines use. Edges are worked out when they are asked for, so none is stale."""

from typing import get_args

from homein.control import Control
from homein.graph.edges import USE_KINDS, Use, Uses, could_mean
from homein.graph.resolver import Resolver
from homein.graph.resolver.values import UNKNOWN, Named
from homein.graph.symbols import FileSymbols, Symbol
from homein.graph.users import dangling, uses_of
from homein.index.snapshot import Snapshot
from homein.syntax import Definition, Reference, ReferenceKind, is_builtin
from homein.workspace import Kind

MAX_GUESSED_FILES = 4  # a name that more files define is not guessed at


class Graph:
    """For one call and one thread. It remembers what it has worked out."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._resolver = Resolver(snapshot)
        self._files = self._resolver.files
        self.hierarchy = self._resolver.hierarchy

    def uses_of(self, symbol: Symbol, control: Control) -> Uses:
        """One use a line, in no order. Overloads count as one function."""
        return uses_of(self._resolver, symbol, control)

    def dangling(self, path: str, definition: Definition, control: Control) -> Uses:
        """Who still uses a definition that a file had, and has no more."""
        return dangling(self._resolver, Symbol(path, definition), control)

    def used_in(self, path: str, start: int, end: int) -> list[Use]:
        """In line order. Where a receiver is unknown, the few definitions that could be meant are possible."""
        facts = self.snapshot.facts(path)
        references = facts.references_in(start, end, get_args(ReferenceKind)) if facts else []
        found: dict[tuple[int, Symbol], Use] = {}
        for use in (use for reference in references for use in self.targets(path, reference)):
            found.setdefault((use.line, use.target), use)
        return list(found.values())

    def targets(self, path: str, reference: Reference) -> list[Use]:
        """What one reference means. A body stands for its declarations."""
        file, values = self._files[path], self._resolver.meaning(path, reference).values
        targets = [(value.symbol, not value.is_guess) for value in values if isinstance(value, Named)]
        if not targets and UNKNOWN in values and reference.kind not in ("read", "write"):
            targets = [(symbol, False) for symbol in self._guesses(path, file, reference)]
        bodies = [target for target in targets if target[0].definition.kind != "declaration"]
        kind = USE_KINDS[reference.kind]
        return [Use(path, reference.line, kind, is_sure, symbol) for symbol, is_sure in bodies or targets]

    def _guesses(self, path: str, file: FileSymbols, reference: Reference) -> list[Symbol]:
        name, files = reference.name, self.snapshot.files
        if is_builtin(file.language, name) or self.snapshot.count("defines", name) > 4 * MAX_GUESSED_FILES:
            return []
        found = [
            Symbol(other, definition)
            for other in self._files.holders("defines", name)
            if files[other].kind != Kind.TEST or other == path
            for definition in self._files[other].named.get(name, ())
            if definition.kind != "variable"
            and could_mean(path, file, reference, Symbol(other, definition), self._files[other])
        ]
        return found if len({symbol.path for symbol in found}) <= MAX_GUESSED_FILES else []
