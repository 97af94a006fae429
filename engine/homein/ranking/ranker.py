"""Ranks files for a task, then the chunks inside the best of them."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from homein.index.snapshot import Snapshot
from homein.ranking.candidates import Candidates
from homein.ranking.certainty import credibility_signals, title_coverage
from homein.ranking.chunk_signals import CHUNK_SIGNALS, chunk_signals
from homein.ranking.evidence import Evidence
from homein.ranking.file_signals import FILE_SIGNALS, file_signals
from homein.ranking.intent import kinds_asked_for
from homein.ranking.model import Model, logistic, softmax, traits_of, weights_for
from homein.ranking.query import Floats, build_query
from homein.ranking.task import Task
from homein.ranking.text_signals import quotes_title
from homein.workspace import Kind

_NAMES = list(FILE_SIGNALS)
RRF_K = 60
EXPLAINED_SIGNALS = 8
# In logits:
POINTED_LEAD = 5.0
ASKED_KIND_LEAD = 1.5  # of the best file of a kind that is asked for, if it matches at least MIN_ASKED_MATCH
MIN_ASKED_MATCH = 0.4
UNMATCHED_LAG = 2.5  # of a chunk without a word of a short task
DERIVED_LAG = 0.5  # generated and vendored code stays this far behind its source
# The fit sees only edited source, so it knows nothing about which test, page or setting is the right one.
_SOURCE_ONLY_SIGNALS = ("kind:", "matches_in_", "best_function", "widely_imported")


@dataclass(frozen=True)
class Scope:
    """What the caller knows about the files."""

    among: Collection[str] | None = None  # only these, if given
    also: Collection[str] = ()  # scored whether they match or not
    bonus: Mapping[str, float] = field(default_factory=dict)  # in logits


class Ranking:
    """The candidates of one task, best first."""

    def __init__(self, task: Task, snapshot: Snapshot, model: Model, scope: Scope) -> None:
        self.task = task
        self.meaning: Mapping[str, str] = {}  # the reasons of files that semantic search finds close
        self.stages: Mapping[str, object] = {}  # what its stages did, for the trace
        self.model = model
        self.traits = traits_of(task)
        self.shortness, self.is_question = 1 - float(self.traits[0]), float(self.traits[2])
        self.is_short = self.shortness > 0.5
        self.asked = kinds_asked_for(task)
        self.query = build_query(task, snapshot)
        self.candidates = Candidates(self.query, snapshot)
        found = self.candidates.gather(self.asked, scope.among)
        self.hits = len(found)
        self.evidence = Evidence(self.candidates, sorted({*found, *scope.also}))
        self.signals = file_signals(self.evidence) if self.evidence.paths else np.zeros((0, len(FILE_SIGNALS)))
        self.weights = weights_for(model.file, list(FILE_SIGNALS), self.traits)
        logits = self._logits() + self.evidence.per_path(scope.bonus.items())
        self._probabilities = softmax(logits)
        order = np.argsort(-logits.round(6), kind="stable").tolist()
        self.probability = {self.evidence.paths[at]: float(self._probabilities[at]) for at in order}

    def _logits(self) -> Floats:
        logits: Floats = self.signals @ self.weights
        if not len(logits):
            return logits
        kinds = self.evidence.kinds
        # The fit's short tasks hardly ever give a path or quote a message. One that does means just that.
        pointed = self.signals[:, _NAMES.index("path_named")] + quotes_title(self.evidence)
        logits += POINTED_LEAD * self.shortness * pointed
        if self.asked:
            priors = np.array([name.startswith(_SOURCE_ONLY_SIGNALS) for name in FILE_SIGNALS])
            neutral = logits - self.signals @ (self.weights * priors)
            is_asked = np.isin(kinds, list(self.asked))
            fits = is_asked & (self.signals[:, _NAMES.index("body:all")] >= MIN_ASKED_MATCH)
            logits = np.where(is_asked, neutral, np.minimum(logits, neutral))
            if fits.any() and not is_asked.all():
                logits += is_asked * max(0.0, logits[~is_asked].max() + ASKED_KIND_LEAD - logits[fits].max())
        for at in ((kinds == Kind.GENERATED) | (kinds == Kind.VENDORED)).nonzero()[0].tolist():
            paths = self.evidence.snapshot.sources_of(self.evidence.paths[at])
            sources = [self.evidence.index[path] for path in paths if path in self.evidence.index]
            logits[sources] = np.maximum(logits[sources], logits[at] + DERIVED_LAG)
        return logits

    @cached_property
    def coverage(self) -> Floats:
        return title_coverage(self.evidence)

    @cached_property
    def credibility_signals(self) -> dict[str, float]:
        return credibility_signals(self.evidence, self._probabilities, self.coverage, self.shortness)

    @cached_property
    def credibility(self) -> float:
        """The probability that the task is about this project at all."""
        if not self.hits or not self.probability:
            return 0.0
        return logistic(self.model.credibility, self.credibility_signals)

    def contributions(self, path: str) -> dict[str, float]:
        """What each signal adds to a file's logit, beside the average candidate."""
        return dict(zip(_NAMES, self._added[self.evidence.index[path]].tolist(), strict=True))

    def explained(self, path: str) -> dict[str, float]:
        """The contributions that move a file most."""
        added = self._added[self.evidence.index[path]]
        strongest = np.argsort(-np.abs(added), kind="stable")[:EXPLAINED_SIGNALS].tolist()
        return {_NAMES[at]: round(float(added[at]), 2) for at in strongest}

    @cached_property
    def _added(self) -> Floats:
        return np.asarray((self.signals - self.signals.mean(axis=0)) * self.weights)

    def chunk_shares(self, paths: Iterable[str]) -> dict[str, Floats]:
        """For each file, the probability of each chunk being the one that matters, if the file does."""
        evidence = Evidence(self.candidates, paths)
        if not evidence.paths:
            return {}
        logits = chunk_signals(evidence) @ weights_for(self.model.chunk, list(CHUNK_SIGNALS), self.traits)
        logits -= UNMATCHED_LAG * self.shortness * (evidence.chunk_fit("all") + evidence.chunk_scores("related") == 0)
        return {path: softmax(logits[evidence.matches.chunks_of(at)]) for at, path in enumerate(evidence.paths)}


class Ranker:
    """Makes the rankings of one call by their words. The semantic package has one that also ranks by meaning."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def state(self, snapshot: Snapshot) -> int:
        """Stays the same while the same search gives the same answer."""
        return snapshot.fingerprint

    def rank(self, task: Task, snapshot: Snapshot, model: Model, scope: Scope) -> Ranking:
        return Ranking(task, snapshot, model, scope)


def fuse(lists: Iterable[Sequence[str]]) -> list[str]:
    """Reciprocal rank fusion. Ties keep the order of first appearance."""
    scores: dict[str, list[float]] = {}
    for paths in lists:
        for rank, path in enumerate(paths, 1):
            scores.setdefault(path, []).append(1 / (RRF_K + rank))
    return sorted(scores, key=lambda path: -math.fsum(scores[path]))
