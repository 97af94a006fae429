"""What the commit messages of the past say about a query."""

import numpy as np

from homein.index.facts import Ints
from homein.index.history import History
from homein.ranking.task.query import Floats, Query

MAX_TERMS = 50


class Past:
    """Commits that read like the task vote for their files, and each word is tied to the files changed under it."""

    def __init__(self, query: Query, history: History) -> None:
        self.history = history
        self._query = query
        self._likeness: dict[str, Floats] = {}
        self._votes: dict[str, Floats] = {}
        self._chosen = np.argsort(-query.view("all") * query.rarity, kind="stable")[:MAX_TERMS]
        self._commits, self._terms, self._strength = history.mentioning(query.terms[self._chosen])
        self._frequency = np.bincount(self._terms, minlength=len(self._chosen))
        self._rarity = np.log1p((history.size - self._frequency + 0.5) / (self._frequency + 0.5))

    def weights(self, view: str) -> Floats:
        weights: Floats = self._query.view(view)[self._chosen] * self._rarity
        return weights

    def likeness(self, view: str) -> Floats:
        """Each commit's BM25 score, as a share of the best."""
        if view not in self._likeness:
            scores = np.bincount(self._commits, self.weights(view)[self._terms] * self._strength, self.history.size)
            self._likeness[view] = scores / max(scores.max(initial=0.0), 1e-9)
        return self._likeness[view]

    def votes(self, view: str) -> Floats:
        """For each of the history's paths. Only commits that match nearly as well as the best get a real vote."""
        if view not in self._votes:
            self._votes[view] = self.history.per_path(np.square(np.square(self.likeness(view))) * self.history.say)
        return self._votes[view]

    def closest(self, view: str, links: tuple[Ints, Ints], count: int) -> Floats:
        """For each file, how like the task its most similar commit is."""
        files, commits = links
        best = np.zeros(count)
        np.maximum.at(best, files, self.likeness(view)[commits] * self.history.share[commits] ** 0.3)
        return best

    def word_counts(self, links: tuple[Ints, Ints], count: int) -> tuple[Floats, Floats]:
        """How much each file was changed under each chosen word, and in how many commits each word stands."""
        files, commits = links
        involved, rows = np.unique(commits, return_inverse=True)
        row_of = np.full(self.history.size, len(involved))
        row_of[involved] = np.arange(len(involved))
        said = np.zeros((len(involved) + 1, len(self._chosen)), dtype=np.float32)
        said[row_of[self._commits], self._terms] = self._strength
        changed = np.zeros((count, len(involved) + 1), dtype=np.float32)
        changed[files, rows] = self.history.share[commits]
        return (changed @ said).astype(float), self._frequency.astype(float)
