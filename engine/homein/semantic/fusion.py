"""Merges the order by words, the order by meaning and the cross-encoder's into one ranking."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from homein.index.snapshot import Snapshot
from homein.ranking.model import Model, logistic, softmax, traits_of
from homein.ranking.query import Floats
from homein.ranking.ranker import RRF_K, Ranking, Scope
from homein.ranking.task import Task
from homein.semantic.similarity import Similarities

# docs/semantic.md says what each of these numbers was chosen on.
DENSE_CANDIDATES = 30
# What a unit of closeness is worth, in logits of the lexical ranking.
WORTH_LONG, WORTH_SHORT, WORTH_PLAIN_QUESTION = 0.5, 0.7, 2.0
CHUNK_WORTH = 0.5  # as a share of that, inside a file
DENSE_WEIGHT = 0.8  # of the fusion; the words have the rest
RERANK_WEIGHT = 0.4
CREDIBILITY = {"bias": -2.9, "closeness": 0.87}
MIN_RESCUE = 0.5  # below this, meaning alone does not make a task credible
NAMED_NEAREST = 10  # files whose reason may mention their meaning


def is_plain_question(task: Task) -> bool:
    """Short, about where or how something is done, and with no name from the code."""
    return traits_of(task)[2] > 0.5 and not any(mention.marked for mention in task.mentions)


def worth_of_meaning(task: Task, snapshot: Snapshot) -> float:
    """How much closeness counts for a task. One that gives a name that the project defines needs none."""
    names = task.mentions[-1:] if task.symbol else [mention for mention in task.mentions if mention.marked]
    if any(snapshot.count("defines", mention.name) for mention in names):
        return 0.0
    if is_plain_question(task):
        return WORTH_PLAIN_QUESTION
    return WORTH_SHORT + float(traits_of(task)[0]) * (WORTH_LONG - WORTH_SHORT)


def merged(order: Sequence[str], other: Sequence[str], weight: float) -> list[str]:
    """Weighted reciprocal rank fusion of two orders of the same files."""
    ranks = {path: rank for rank, path in enumerate(other, 1)}
    scores = {
        path: (1 - weight) / (RRF_K + rank) + weight / (RRF_K + ranks[path]) for rank, path in enumerate(order, 1)
    }
    return sorted(order, key=lambda path: -scores[path])


class FusedRanking(Ranking):
    """A ranking whose files change places while its probabilities stay, so that they stay calibrated."""

    def __init__(self, task: Task, snapshot: Snapshot, model: Model, scope: Scope, near: Similarities) -> None:
        nearest = near.nearest[:DENSE_CANDIDATES]
        super().__init__(task, snapshot, model, replace(scope, also=[*scope.also, *nearest]))
        self._near = near
        self._worth = worth_of_meaning(task, snapshot)
        self._scores: dict[str, float] = {}
        self._ranks = {"words": list(self.probability), "meaning": self._dense_order()}
        closeness, by_words = max(near.closeness.values()), self.credibility
        self.stages = {
            "meaning": {
                "files": len(near.nearest),
                "closeness": round(closeness, 2),
                "worth": round(self._worth, 2),
                "credibility_by_words": round(by_words, 3),
            }
        }
        self._reorder(merged(self._ranks["words"], self._ranks["meaning"], DENSE_WEIGHT if self.hits else 1.0))
        if (credibility := logistic(CREDIBILITY, {"bias": 1.0, "closeness": closeness})) >= MIN_RESCUE:
            self.credibility = max(by_words, credibility)
            self.hits = self.hits or len(nearest)
        self.meaning = {
            path: self._reason(path)
            for path in nearest[:NAMED_NEAREST]
            if near.closeness[path] > max(0.0, closeness / 2) and path in self.probability
        }

    def to_rerank(self, count: int) -> dict[str, int]:
        """The runners-up, each with its nearest chunk. The cross-encoder picks a worse first file than the fusion."""
        best = list(self.probability)[1:count]
        return {path: next(iter(self._near.of_chunks(path))) for path in best if path in self._near.closeness}

    def rerank(self, scores: Mapping[str, float], asked: int) -> None:
        """The scored files trade places among themselves."""
        self._scores = dict(scores)
        self._ranks["reranked"] = sorted(scores, key=lambda path: -scores[path])
        self.stages = {**self.stages, "reranked": {"scored": len(scores), "of": asked}}
        order = iter(merged(list(scores), self._ranks["reranked"], RERANK_WEIGHT))
        self._reorder(next(order) if path in scores else path for path in self.probability)
        if len(scores) > 1 and (best := self._ranks["reranked"][0]) in self.meaning:
            self.meaning = {**self.meaning, best: f"{self.meaning[best]}, the reranker's best runner-up"}

    def explained(self, path: str) -> dict[str, float]:
        """The lexical signals, and the file's rank after each stage."""
        found = super().explained(path)
        found |= {f"rank:{stage}": order.index(path) + 1 for stage, order in self._ranks.items() if path in order}
        for name, values in (("closeness", self._near.closeness), ("reranker", self._scores)):
            found |= {name: round(values[path], 2)} if path in values else {}
        return found

    def chunk_shares(self, paths: Iterable[str]) -> dict[str, Floats]:
        shares = super().chunk_shares(paths)
        for path, values in shares.items():
            if near := self._near.of_chunks(path):
                closeness = np.full(len(values), min(near.values()))
                closeness[list(near)] = list(near.values())
                shares[path] = softmax(np.log(values + 1e-12) + CHUNK_WORTH * self._worth * closeness)
        return shares

    def _dense_order(self) -> list[str]:
        """By meaning, with the lexical probability as a prior: vectors know nothing of a file's history or links.

        A file that has no vectors yet, or is of a kind that is not compared, keeps its place.
        """
        scores = {
            path: self._worth * self._near.scores[path] + math.log(value + 1e-12)
            for path, value in self.probability.items()
            if path in self._near.scores
        }
        order = iter(sorted(scores, key=lambda path: -scores[path]))
        return [next(order) if path in scores else path for path in self.probability]

    def _reorder(self, order: Iterable[str]) -> None:
        self.probability = dict(zip(order, self.probability.values(), strict=True))

    def _reason(self, path: str) -> str:
        facts = self.evidence.facts[self.evidence.index[path]]
        chunk = facts.chunk(next(iter(self._near.of_chunks(path))))
        where = facts.definitions[chunk.owner].name[:60] if chunk.owner >= 0 else f"line {chunk.start}"
        return f"close in meaning at {where}"
