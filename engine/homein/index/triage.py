"""Picks, among the files that are not indexed yet, those that a task most likely needs."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from homein.index.skimmers import Skimmers
from homein.workspace import Kind, PathFilter, kind_of

SECONDS = 6.0
MAX_FILES = 80
MAX_BYTES = 1_500_000  # about a second of parsing on two cores
MAX_NAMED = 30  # files of a path in the task; a name that more have says nothing
MAX_SOON = 400
MAX_IN_FOLDERS = 2_000
# Beside a word's weight in the text, which is at most 1.
PATH_WEIGHT, DEFINITION_WEIGHT = 1.0, 1.0
OTHER_KIND_SHARE = 0.7  # of the score of a source file
_SATURATION, _BY_LENGTH = 1.2, 0.5  # BM25's k1 and b

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Needs:
    """What a call looks for."""

    words: dict[str, float] = field(default_factory=dict)  # lower-case pieces of text, with their weights
    names: Sequence[str] = ()  # those of the words that the code may define
    places: Sequence[str] = ()  # what looks like the path of a file or a folder
    paths: Collection[str] = ()  # files that it needs whatever they hold
    patterns: Sequence[str] = ()
    excludes: Sequence[str] = ()


class Picks(NamedTuple):
    now: frozenset[str] = frozenset()  # the call waits for these
    soon: Sequence[str] = ()  # the next call may want these


def pick(skimmers: Skimmers, pending: Sequence[str], needs: Needs, check: Callable[[], None]) -> Picks:
    """Skims the raw bytes for a few seconds, starting with the files whose paths have the task's words."""
    scope = PathFilter(needs.patterns, needs.excludes)
    paths = list(filter(scope.allows, pending)) if scope.active else pending
    if not paths:
        return Picks(frozenset(needs.paths))
    words = list(dict.fromkeys([*needs.names, *needs.words]))
    weights, lowered = np.array([needs.words[word] for word in words]), [path.lower() for path in paths]
    in_path = np.array([[word in path for path in lowered] for word in words], dtype=bool).reshape(-1, len(paths))
    in_folders = _in_folders(lowered, needs.places)
    by_path = PATH_WEIGHT * ((weights * _rarity(in_path.sum(axis=1), len(paths))) @ in_path)
    order = np.lexsort((-by_path, ~in_folders))
    in_order: list[str] = [paths[at] for at in order.tolist()]
    near = in_order[: min(MAX_IN_FOLDERS, len(paths) if needs.patterns else int(in_folders.sum()))]
    named = frozenset([*needs.paths, *_named(paths, lowered, needs.places)])
    if not words:
        return Picks(named, near)
    rows = _counted(skimmers, in_order, words, len(needs.names), check)
    skimmed = order[: len(rows)]
    scores = (by_path[skimmed] + _by_text(rows, weights)) * (1 + in_folders[skimmed])
    best = [at for at in np.argsort(-scores, kind="stable")[: 4 * MAX_SOON].tolist() if scores[at] > 0]
    best.sort(key=lambda at: -scores[at] * (1 if kind_of(in_order[at]) == Kind.SOURCE else OTHER_KIND_SHARE))
    sizes = {in_order[at]: int(rows[at, 0]) for at in best[:MAX_SOON]}
    return Picks(named.union(_fitting(sizes)), [*sizes, *near])


def _counted(
    skimmers: Skimmers, paths: list[str], words: list[str], names: int, check: Callable[[], None]
) -> NDArray[np.int32]:
    """The rows of `skimming.count`, for as many of the files as time allows."""
    deadline, parts = time.monotonic() + SECONDS, []
    for part in skimmers.count(paths, words, names):
        parts.append(part)
        check()
        if time.monotonic() > deadline:
            break
    return np.frombuffer(b"".join(parts), dtype=np.int32).reshape(-1, 1 + len(words) + names)


def _rarity(holders: NDArray[np.int64], files: int) -> Floats:
    return np.asarray(np.log(1 + (files - holders + 0.5) / (holders + 0.5)))


def _by_text(rows: NDArray[np.int32], weights: Floats) -> Floats:
    """BM25, and more for a definition: the file that defines a name often has it least."""
    sizes, counts, defines = rows[:, :1], rows[:, 1 : 1 + len(weights)], rows[:, 1 + len(weights) :]
    length = 1 - _BY_LENGTH + _BY_LENGTH * sizes / max(float(sizes.mean()), 1.0)
    in_text = counts / (counts + _SATURATION * length) @ (weights * _rarity((counts > 0).sum(axis=0), len(rows)))
    defined = defines @ (weights[: defines.shape[1]] * _rarity(defines.sum(axis=0), len(rows)))
    return np.asarray(in_text + DEFINITION_WEIGHT * defined)


def _in_folders(lowered: Sequence[str], places: Sequence[str]) -> NDArray[np.bool_]:
    """Whether each file lies in a folder that the task gives, or beside a file that it gives with its folder."""
    folders = {place.rpartition("/")[0] if "." in place.rpartition("/")[2] else place for place in places} - {""}
    inside = np.zeros(len(lowered), dtype=bool)
    for folder in folders:
        start, part = f"{folder}/", f"/{folder}/"
        inside |= np.array([path.startswith(start) or part in path for path in lowered])
    return inside


def _named(paths: Sequence[str], lowered: Sequence[str], places: Sequence[str]) -> list[str]:
    """A stack trace gives a path with more in front, and a person one with less."""
    namesakes: dict[str, list[int]] = {place.rpartition("/")[2]: [] for place in places}
    for at, path in enumerate(lowered if places else ()):
        if (name := path.rpartition("/")[2]) in namesakes:
            namesakes[name].append(at)
    named: list[str] = []
    for place in places:
        found = [
            paths[at]
            for at in namesakes[place.rpartition("/")[2]]
            if f"/{lowered[at]}".endswith(f"/{place}") or place.endswith(f"/{lowered[at]}")
        ]
        named += found if len(found) <= MAX_NAMED else []
    return named[:MAX_FILES]


def _fitting(sizes: dict[str, int]) -> list[str]:
    """The first files, as far as a call can wait for them."""
    chosen: list[str] = []
    room = MAX_BYTES
    for path, size in islice(sizes.items(), MAX_FILES):
        if size <= room or not chosen:
            chosen.append(path)
            room -= size
    return chosen
