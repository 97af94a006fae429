"""The commits that lead to HEAD: what their messages say and which files they changed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from homein.index.facts import Ints, Terms

MAX_COMMITS = 10_000
HALF_LIFE, VOTE_HALF_LIFE = 400, 2_000  # commits

Floats = NDArray[np.float64]
Stored = tuple[bytes, str, int]  # a commit's packed message, its paths one a line, and how many of them are source


def _runs(starts: Ints, lengths: Ints) -> Ints:
    """The numbers from each start on, one run after the other."""
    return np.asarray(np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum()))


class History:
    """Past changes, numbered from the newest. Empty where there is no git."""

    def __init__(self, commits: Sequence[Stored] = ()) -> None:
        useful = [commit for commit in commits if commit[1]]
        self.size = len(useful)
        paths = "\n".join(commit[1] for commit in useful).split("\n") if useful else []
        self.paths = list(dict.fromkeys(paths))
        self.number = {path: at for at, path in enumerate(self.paths)}
        # One link for each file of each commit.
        self.link_path: Ints = np.fromiter(map(self.number.__getitem__, paths), np.int64, len(paths))
        self.link_commit: Ints = np.repeat(np.arange(self.size), [commit[1].count("\n") + 1 for commit in useful])
        self.share: Floats = 1 / np.maximum([commit[2] for commit in useful], 1.0)  # of a commit, for each of its files
        self._messages = b"".join(commit[0] for commit in useful)
        self._lengths = np.array([len(commit[0]) // 4 for commit in useful], dtype=np.int64)

    @cached_property
    def changes(self) -> Floats:
        """How many commits changed each path."""
        return self.per_path(np.ones(self.size))

    @cached_property
    def recent(self) -> Floats:
        """The same, with older commits fading."""
        return self.per_path(0.5 ** (np.arange(self.size) / HALF_LIFE))

    @cached_property
    def effort(self) -> Floats:
        """The same, with each commit shared between its source files."""
        return self.per_path(self.share)

    @cached_property
    def say(self) -> Floats:
        """How much a commit's vote counts for each of its files."""
        return self.share * 0.5 ** (np.arange(self.size) / VOTE_HALF_LIFE)

    def per_path(self, per_commit: Floats) -> Floats:
        """Sums a value of each commit over the paths that it changed. A last, zero entry stands for unknown paths."""
        return np.bincount(self.link_path, per_commit[self.link_commit], len(self.paths) + 1).astype(float)

    def numbers(self, paths: list[str]) -> Ints:
        return np.array([self.number.get(path, len(self.paths)) for path in paths], dtype=np.int64)

    def commits_of(self, paths: Sequence[str]) -> Ints:
        """The commits that changed any of some paths."""
        is_wanted = np.zeros(len(self.paths) + 1, dtype=bool)
        is_wanted[self.numbers(list(paths))] = True
        return np.bincount(self.link_commit[is_wanted[self.link_path]]).nonzero()[0]

    def links_of(self, numbers: Ints) -> tuple[Ints, Ints]:
        """For each change to one of some paths: its place among them, and the commit."""
        place_of = np.full(len(self.paths) + 1, -1)
        place_of[numbers] = np.arange(len(numbers))
        places = place_of[self.link_path]
        links = (places >= 0).nonzero()[0]
        return places[links], self.link_commit[links]

    @cached_property
    def _postings(self) -> tuple[Terms, NDArray[np.int32], NDArray[np.float32]]:
        """Each term of each message, sorted: the term, the commit, and BM25's saturated count."""
        terms = np.frombuffer(self._messages, dtype="<u4").astype(np.int64)
        keys, counts = np.unique(
            terms * MAX_COMMITS + np.repeat(np.arange(self.size), self._lengths), return_counts=True
        )
        terms, commits = np.divmod(keys, MAX_COMMITS)
        relative_length = self._lengths[commits] * self.size / max(len(self._messages) // 4, 1)
        strength = counts / (counts + 0.3 + 0.9 * relative_length)
        return terms.astype(np.uint32), commits.astype(np.int32), strength.astype(np.float32)

    def mentioning(self, terms: Terms) -> tuple[Ints, Ints, Floats]:
        """The commits whose messages hold any of some terms: the commit, which term, and how strongly."""
        known, commits, strength = self._postings
        starts = known.searchsorted(terms)
        counts = known.searchsorted(terms, side="right") - starts
        at = _runs(starts, counts)
        return commits[at].astype(np.int64), np.repeat(np.arange(len(terms)), counts), strength[at].astype(float)

    @cached_property
    def _first_links(self) -> Ints:
        """Of each commit, and then their number."""
        return self.link_commit.searchsorted(np.arange(self.size + 1))

    def changed_with(self, path: str) -> Floats:
        """For each path, the share of this file's commits that changed it too."""
        number = self.number.get(path, len(self.paths))
        commits = self.link_commit[self.link_path == number]
        starts = self._first_links[commits]
        links = _runs(starts, self._first_links[commits + 1] - starts)
        together = np.bincount(self.link_path[links], minlength=len(self.paths) + 1) / (len(commits) + 3)
        together[number] = 0
        return np.asarray(together)
