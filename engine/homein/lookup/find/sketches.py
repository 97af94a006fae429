"""The grams of skipped files, such as lock files, so that not every `find` has to read them.

Masking such a file takes seconds, so its sketch is of the text as it is. It stays in memory, and only ever spares the
reading of a file whose masked text has no hit.
"""

import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from homein.index.grams import GAP, Need, grams_in, need_of, words_in
from homein.lookup.find.patterns import Pattern
from homein.workspace import MASK, Root, mount_of
from homein.workspace.stamps import is_unsettled, stamp_of

MEMORY_BYTES = 16_000_000
MIN_BITS, MAX_BITS = 10, 22  # of a hash; between them, a sketch has about a bit for each byte of its file


@dataclass(frozen=True)
class Sketch:
    size: int  # of the file
    bits: int
    grams: bytes  # a bit for each hash

    def may_meet(self, needs: Sequence[Need]) -> bool:
        return any(all(any(map(self._has, group)) for group in need) for need in needs)

    def _has(self, gram: int) -> bool:
        byte, bit = divmod(gram >> (32 - self.bits), 8)
        return bool(self.grams[byte] >> bit & 1)


_sketches = LRUCache[int, Sketch](MEMORY_BYTES, lambda sketch: len(sketch.grams) + 300)
_lock = threading.Lock()


def needs_of(patterns: Sequence[Pattern]) -> list[Need]:
    """A mask may end a word that goes on in the file, so the ends of words do not count."""
    outlines = (outline for pattern in patterns for outline in pattern.outlines)
    return [need_of(GAP.join(word.decode() for word in words_in(outline))) for outline in outlines]


def version_of(root: Root, path: str) -> int:
    """A file's stamp. Zero if it has none, or could change under it."""
    mount, now = mount_of(root, path), time.time_ns()
    with suppress(OSError, ValueError):
        status = os.lstat(f"{mount.folder}/{mount.inner(path)}")
        return 0 if is_unsettled(status, now) else stamp_of(status)
    return 0


def sketch_of(version: int) -> Sketch | None:
    with _lock:
        return _sketches.get(version)


def remember(version: int, size: int, text: str) -> None:
    """`version` was taken before the text was read."""
    bits = min(max(size.bit_length(), MIN_BITS), MAX_BITS)
    grams = np.packbits(grams_in(text, bits) | grams_in(MASK, bits), bitorder="little").tobytes()
    with _lock:
        _sketches[version] = Sketch(size, bits, grams)
