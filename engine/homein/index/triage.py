"""Picks, among the files that are not indexed yet, the few that a task most likely needs."""

import math
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence

from homein.index.terms import parts_of
from homein.workspace import Root, Unreadable, read_bytes

SECONDS = 4.0
MAX_WORDS = 10
MAX_FILES = 60
MAX_BYTES = 1_000_000  # about a third of a second of parsing
PATH_WEIGHT = 1.5
_RUN = re.compile(r"\w{4,80}")


def _words_of(task: str) -> list[str]:
    """The first names that look like code, then the longest words of the first line, less their endings."""
    names = [run.lower() for run in _RUN.findall(task) if len(parts_of(run)) > 1]
    title = sorted(re.findall(r"\w{3,80}", task.partition("\n")[0].lower()), key=len, reverse=True)
    stems = [re.sub(r"(?<=\w{4})(?:ing|e?d|e?s)$", "", word) for word in title if word not in names]
    return list(dict.fromkeys([*list(dict.fromkeys(names))[: MAX_WORDS // 2], *stems]))[:MAX_WORDS]


def _likeliest_first(paths: Sequence[str], words: Sequence[str], task: str) -> list[str]:
    """By the words and the parts of names that a path has, those in few paths counting more."""
    parts = {part for run in _RUN.findall(task) if run.lower() in words for part in parts_of(run)}
    lowered, scores = [path.lower() for path in paths], [0.0] * len(paths)
    for word in sorted(word for word in {*words, *parts} if len(word) > 2):
        holders = [at for at, path in enumerate(lowered) if word in path]
        for at in holders:
            scores[at] += math.log(1 + len(paths) / len(holders))
    return [paths[at] for at in sorted(range(len(paths)), key=lambda at: -scores[at])]


def most_promising(root: Root, paths: Sequence[str], task: str, check_cancelled: Callable[[], None]) -> list[str]:
    """Looks for the task's words in the raw bytes for a few seconds, in files whose paths have them first."""
    words = _words_of(task)
    needles = [word.encode() for word in words]
    found: dict[str, tuple[list[int], int]] = {}
    deadline = time.monotonic() + SECONDS
    for path in _likeliest_first(paths, words, task) if words else ():
        if time.monotonic() > deadline:
            break
        check_cancelled()
        try:
            data = read_bytes(root, path).lower()
        except Unreadable:
            continue
        found[path] = ([at for at, needle in enumerate(needles) if needle in data], len(data))
    counts = Counter(at for held, _ in found.values() for at in held)
    rarity = [math.log(1 + len(found) / (1 + counts[at])) for at in range(len(words))]

    def score(path: str) -> float:
        held, size = found[path]
        in_path = sum(weight for word, weight in zip(words, rarity, strict=True) if word in path.lower())
        return sum(rarity[at] for at in held) / math.log(size + 5_000) * 9 + PATH_WEIGHT * in_path

    chosen: list[str] = []
    room = MAX_BYTES
    for path in sorted(filter(score, found), key=score, reverse=True)[:MAX_FILES]:
        if found[path][1] <= room or not chosen:
            chosen.append(path)
            room -= found[path][1]
    return chosen
