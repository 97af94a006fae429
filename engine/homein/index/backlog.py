"""The order in which files are indexed, and where one stage of a long build ends."""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from homein.index.history import History
from homein.workspace import Kind, Root, kind_of, mounts_of

OVERTIME_SECONDS = 2  # a stage goes on if that is enough to finish the build
TELLING_SECONDS = 15  # a shorter stage was cut short for a call, and spent most of its time on other work
FEW_FILES = 500  # they are done before their order could matter
MAX_WISHES = 10_000
MAX_RECENT = 500  # of the files edited since the checkout, and of those in the latest commits
CHECKOUT_SECONDS = 600  # a file that was written this much later than most was edited or pulled
LARGE_BYTES = 200_000  # mostly tables; one takes as long as twenty other files
# What an early answer needs most is indexed first.
_BY_KIND = {Kind.SOURCE: 0, Kind.CONFIG: 1, Kind.TEST: 2, Kind.DOCS: 3, Kind.DATA: 5}
_LATER = 4


class Progress(NamedTuple):
    done: int = 0  # files
    total: int = 0
    seconds_left: float = 0  # zero while that is not known


class Backlog:
    """Calls say what they need, from any thread. One thread takes the stages."""

    def __init__(self, root: Root) -> None:
        self.progress = Progress()
        self.urgent: frozenset[str] = frozenset()  # files that a call is waiting for
        self._root = root
        self._lock = threading.Lock()
        self._wishes: list[str] = []  # the latest call's first
        self._usual: dict[str, tuple[int, bool]] = {}  # what a file is sorted by when nobody has asked for it
        self._sizes: dict[str, int] = {}
        self._edited: list[str] = []
        self._pace = 0.0  # seconds a byte, in the last stage that was long enough to tell
        self._last = (0.0, 0)  # when the stage before ended, and the bytes that it left

    def hurry(self, paths: frozenset[str]) -> None:
        with self._lock:
            self.urgent |= paths

    def prefer(self, paths: Sequence[str]) -> None:
        """From the next stage on."""
        with self._lock:
            self._wishes = list(dict.fromkeys([*paths, *self._wishes]))[:MAX_WISHES]

    def keep(self, left: Collection[str], total: int) -> None:
        """After a stage: only these files are still to do."""
        (then, before), now, size = self._last, time.monotonic(), sum(self._sizes.get(path, 0) for path in left)
        if size < before and now - then > TELLING_SECONDS:
            self._pace = (now - then) / (before - size)
        self._last = (now, size)
        with self._lock:
            self.progress = Progress(total - len(left), total, size * self._pace)
            self.urgent = self.urgent.intersection(left) if self.urgent else self.urgent
            if not left:
                self._wishes, self._usual, self._sizes, self._edited, self._pace = [], {}, {}, [], 0.0

    def ordered(self, stale: list[str], known: Collection[str], history: History) -> list[str]:
        """First what calls will want, then edits to indexed files, recent changes, and the rest by kind and size."""
        if len(stale) <= FEW_FILES:
            return sorted(stale, key=lambda path: (path not in known, _BY_KIND.get(kind_of(path), _LATER), path))
        self._look_at([path for path in stale if path not in self._usual])
        first = [*self._wishes, *(path for path in stale if path in known), *self._edited, *history.paths[:MAX_RECENT]]
        is_stale = set(stale).__contains__
        return list(dict.fromkeys([*filter(is_stale, first), *sorted(sorted(stale), key=self._usual.__getitem__)]))

    def stage(self, stale: Sequence[str], total: int, seconds: Callable[[], float]) -> Iterator[str]:
        """The files of one stage. It ends early, with the urgent files, once a call waits for some."""
        started = time.monotonic()
        for done, path in enumerate(stale):
            if urgent := self.urgent:
                yield from (other for other in stale[done:] if other in urgent)
                return
            elapsed, allowed = time.monotonic() - started, seconds()
            if elapsed > allowed and elapsed * len(stale) > (allowed + OVERTIME_SECONDS) * done:
                return
            self.progress = Progress(total - len(stale) + done, total, self.progress.seconds_left)
            yield path

    def _look_at(self, paths: list[str]) -> None:
        """A file that is gone or closed to us sorts as an empty one. Reading it tells why."""
        written: dict[str, float] = {}
        for folder, prefix in reversed(mounts_of(self._root)):  # the first folder's prefix fits every path
            base = f"{folder}/"
            for path in paths:
                if path.startswith(prefix) and path not in self._sizes:
                    try:
                        status = os.lstat(base + path[len(prefix) :])
                        self._sizes[path], written[path] = status.st_size, status.st_mtime
                    except OSError:
                        self._sizes[path] = 0
        self._usual |= {path: (_BY_KIND.get(kind_of(path), _LATER), self._sizes[path] > LARGE_BYTES) for path in paths}
        later = median(written.values()) + CHECKOUT_SECONDS if len(written) > FEW_FILES else 0
        edited = sorted((path for path in written if written[path] > later), key=written.__getitem__, reverse=True)
        self._edited = [*edited, *self._edited][:MAX_RECENT]
