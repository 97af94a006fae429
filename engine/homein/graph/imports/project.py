"""The imports of one snapshot, over caches that outlive edits."""

import threading
from functools import lru_cache
from weakref import WeakKeyDictionary

from homein.graph.imports.resolution import Resolution
from homein.graph.imports.resolver import ImportResolver
from homein.index.snapshot import Layout, Snapshot
from homein.syntax import Import

MAX_RESOLUTIONS = 30_000  # about 10 MB
MAX_FILES = 600


class _Remembered:
    """It holds no snapshot and no layout, so it goes when they do."""

    def __init__(self, resolver: ImportResolver) -> None:
        self.resolve = lru_cache(MAX_RESOLUTIONS)(resolver.resolve)
        self.by_file: dict[tuple[str, str], list[tuple[Import, Resolution]]] = {}


class ProjectImports:
    """Any thread may ask it."""

    def __init__(self, snapshot: Snapshot, remembered: _Remembered) -> None:
        self._snapshot = snapshot
        self._remembered = remembered

    def resolve(self, importer: str, module: str, names: tuple[str, ...] = ()) -> Resolution:
        """What taking `names` from `module` means in the file `importer`."""
        return self._remembered.resolve(importer, module, names)

    def of(self, path: str) -> list[tuple[Import, Resolution]]:
        """A file's imports, each with what it means."""
        if (entry := self._snapshot.files.get(path)) is None:
            return []
        cache, key = self._remembered.by_file, (path, entry.key)
        found = cache.get(key)
        if found is None:
            facts = self._snapshot.facts(path)
            found = [(item, self.resolve(path, item.module, item.names)) for item in (facts.imports if facts else ())]
            if len(cache) > MAX_FILES:
                cache.clear()
            cache[key] = found
        return found

    def files(self, path: str) -> list[str]:
        """The project files that a file imports."""
        return list(dict.fromkeys(other for _, resolution in self.of(path) for other in resolution.paths))


_lock = threading.Lock()
_by_layout: WeakKeyDictionary[Layout, _Remembered] = WeakKeyDictionary()


def imports_in(snapshot: Snapshot) -> ProjectImports:
    """Cheap: what was resolved is kept for as long as the paths are the same."""
    with _lock:
        if (remembered := _by_layout.get(snapshot.layout)) is None:
            remembered = _by_layout[snapshot.layout] = _Remembered(ImportResolver(snapshot.layout.paths))
    return ProjectImports(snapshot, remembered)
