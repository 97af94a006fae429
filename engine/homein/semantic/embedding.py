"""Brings one project's vectors up to date with a snapshot, most useful files first, a few at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from filelock import FileLock, Timeout

from homein.index.project import Project
from homein.index.snapshot import Snapshot
from homein.semantic.passages import passages_of
from homein.semantic.process import Vectors
from homein.semantic.similarity import FileVectors
from homein.semantic.vectors import Layout, VectorStore, digest_of, file_key
from homein.workspace import Kind, Unreadable

# In the order of embedding. Generated, vendored and data files and changelogs are only searched by their words.
KINDS = (Kind.SOURCE, Kind.DOCS, Kind.CONFIG, Kind.EXAMPLE, Kind.TEST)
STEP_PASSAGES = 128  # the most work that a stop can lose
STEP_FILES = 200
MAX_PASSAGES_A_FILE = 2_000
TURN_SECONDS = 0.5
Embed = Callable[[list[str]], Vectors]


@dataclass(frozen=True)
class Coverage:
    """In files."""

    done: int
    total: int

    @property
    def is_complete(self) -> bool:
        return self.done == self.total


class ProjectVectors:
    """One thread updates it; any thread may read it."""

    def __init__(self, project: Project, store: VectorStore, probes: Vectors) -> None:
        self.project = project
        self.wanted: tuple[str, ...] = ()  # what the last search found by its words; it is embedded next
        self._store = store
        self._probes = probes
        self._turn = FileLock(store.folder / f"{project.folder.name}.lock", mode=0o600)
        self._files: dict[str, FileVectors] = {}

    def current(self, snapshot: Snapshot) -> tuple[dict[str, FileVectors], Coverage]:
        """The vectors that describe a snapshot's files as they are in it."""
        entries = [entry for entry in snapshot.files.values() if entry.kind in KINDS]
        files = {
            entry.path: file for entry in entries if (file := self._files.get(entry.path)) and file.key == entry.key
        }
        return files, Coverage(len(files), len(entries))

    def update(self, snapshot: Snapshot, embed: Embed) -> Iterator[None]:
        """Yields after each step. What it has stored stays, so it may be dropped at any point and started again."""
        self._files = {path: file for path, file in self._files.items() if path in snapshot.files}
        done = self.current(snapshot)[0]
        missing = [entry for entry in snapshot.files.values() if entry.kind in KINDS and entry.path not in done]
        missing.sort(key=lambda entry: (KINDS.index(Kind(entry.kind)), entry.path.count("/"), entry.path))
        keys = {entry.path: entry.key for entry in missing}
        for count, entry in enumerate(missing, 1):
            layout = self._store.layout(file_key(entry.path, entry.key))
            if layout is not None and self._adopt(entry.path, entry.key, layout):
                del keys[entry.path]
            if not count % STEP_FILES:
                yield
        while keys:
            yield from self._step(keys, embed)
        if missing:
            self._store.keep(file_key(path, file.key) for path, file in self._files.items())

    def _step(self, keys: dict[str, str], embed: Embed) -> Iterator[None]:
        """Embeds the next few files, and takes them out of `keys`."""
        layouts: dict[tuple[str, str], Layout] = {}
        texts: dict[bytes, str] = {}
        for path in self._next(keys):
            key = keys.pop(path)
            found = self._passages(path, key)
            if found is None:  # it changed after the snapshot, and the next snapshot brings it back
                continue
            layouts[path, key] = {at: digest_of(text) for at, text in found.items()}
            texts |= zip(layouts[path, key].values(), found.values(), strict=True)
            if len(texts) >= STEP_PASSAGES:
                break
        self._store.add_layouts({file_key(*file): layout for file, layout in layouts.items()})
        waiting = sorted(texts, key=lambda digest: len(texts[digest]))
        while waiting := self._store.lacking(waiting):
            # Servers of one root take turns, and each finds in the store what the other has just done.
            with suppress(Timeout), self._turn.acquire(timeout=TURN_SECONDS):
                if digests := self._store.lacking(waiting)[:STEP_PASSAGES]:
                    self._store.add_vectors(digests, embed([texts[digest] for digest in digests]))
            yield
        for (path, key), layout in layouts.items():
            self._adopt(path, key, layout)
        yield

    def _next(self, keys: Iterable[str]) -> list[str]:
        waiting = list(keys)
        return list(dict.fromkeys([*filter(set(waiting).__contains__, self.wanted), *waiting[:STEP_FILES]]))

    def _passages(self, path: str, key: str) -> dict[int, str] | None:
        try:
            document = self.project.document(path)
        except Unreadable:
            return None
        return dict(list(passages_of(document).items())[:MAX_PASSAGES_A_FILE]) if document.facts.key == key else None

    def _adopt(self, path: str, key: str, layout: Layout) -> bool:
        """Takes a file's vectors from the store, if all of them are there."""
        stored = self._store.vectors(layout.values())
        if len(stored) < len(set(layout.values())):
            return False
        rows = np.array([stored[digest] for digest in layout.values()], "f4").reshape(-1, self._probes.shape[1])
        self._files[path] = FileVectors.of(key, list(layout), rows, self._probes)
        return True
