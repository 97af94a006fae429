"""The ranker's own probabilities. This is the only module of the ranking cases that imports the engine's internals."""

import math

from homein import Control
from homein.ranking.model import shipped_model
from homein.ranking.ranker import Scope, rank
from homein.ranking.task.parsing import read_task

__all__ = ["Ranker", "shipped_model"]


class Ranker:
    """Ranks the first root of an engine, with any model."""

    def __init__(self, engine):
        self._snapshot = engine.projects.served()[0].snapshot(Control(patient=True))

    def files(self, task, model):
        """The log-probability of each candidate file."""
        return {path: math.log(value) for path, value in self._rank(task, model).probability.items()}

    def chunks(self, task, model, path):
        """The log-probability of each chunk of a file, by its range of lines."""
        ranking = self._rank(task, model)
        shares = ranking.chunk_shares(sorted(ranking.probability))[path]
        chunks = map(self._snapshot.facts(path).chunk, range(len(shares)))
        return {range(chunk.start, chunk.end + 1): math.log(share) for chunk, share in zip(chunks, shares, strict=True)}

    def _rank(self, task, model):
        return rank(read_task(task), self._snapshot, model, Scope())
