"""A task in one project's terms: which words the project has, how rare they are, and what stands in for others."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from homein.index.fulltext import Weights
from homein.index.snapshot import Snapshot
from homein.index.terms import spell, term_of, terms_of, words_of
from homein.ranking.task.gist import emphasis
from homein.ranking.task.parsing import Task, Zone
from homein.ranking.task.vocabulary import filler, synonyms_in

Floats = NDArray[np.float64]
MAX_TERMS = 200
MAX_WORDS_READ = 1_500
MAX_STAND_INS = 3
STAND_IN_WEIGHT = 0.7
# What one occurrence of a word counts for, in the order of `Zone`.
ZONE_TRUST = np.array([3.0, 1.0, 0.6, 0.8, 0.3, 0.1])
VIEWS = ("all", "title", "prose", "code", "names", "lead", "closing", "stressed", "gist", "related")
OPENING_CHARACTERS = 250  # of the prose, where the complaint is; as many at its end often hold a diagnosis
_RUN = re.compile(r"\w+")


@dataclass(frozen=True)
class Rewording:
    """A word of the task that the project lacks, and the words that it has in its place."""

    word: str
    others: tuple[str, ...]


@dataclass(frozen=True)
class Query:
    """The terms of a task that occur in the project."""

    task: Task
    terms: NDArray[np.uint32]
    words: tuple[str, ...]
    rarity: Floats
    views: Floats  # one row of term weights for each of VIEWS
    pairs: dict[tuple[int, int], Zone]  # indexes of terms that stand side by side in the task
    rewordings: tuple[Rewording, ...]
    title_known: float  # the share of the title's words that the project has, or has a word for
    known: float  # likewise, of all words outside code

    def view(self, name: str) -> Floats:
        row: Floats = self.views[VIEWS.index(name)]
        return row

    @property
    def telling_words(self) -> list[str]:
        """The task's own words, those that say most first."""
        weights = self.view("all") * self.rarity
        return [self.words[at] for at in np.argsort(-weights, kind="stable").tolist() if weights[at] > 0]

    @cached_property
    def line_weights(self) -> dict[int, float]:
        """What each term says when it stands on a line, if anything."""
        weights = np.maximum(self.view("all"), STAND_IN_WEIGHT * self.view("related")) * self.rarity
        return {term: weight for term, weight in zip(self.terms.tolist(), weights.tolist(), strict=True) if weight}

    def weights(self, view: str, limit: int) -> dict[int, float]:
        """The terms that say most, with their weights."""
        row = self.view(view)
        best = np.argsort(-row * self.rarity, kind="stable")[:limit]
        return {int(self.terms[at]): float(row[at]) for at in best if row[at] > 0}

    def clauses(self) -> Weights:
        """The full-text query that gathers candidates."""
        body = {("body", spell(term)): weight for term, weight in self.weights("all", 70).items()}
        best = self.weights("all", 25).items()
        return body | {(field, spell(term)): 0.5 * weight for field in ("names", "path") for term, weight in best}


class _Tally:
    """How often each term occurs in each zone."""

    def __init__(self) -> None:
        self.counts: dict[int, list[float]] = {}
        self.words: dict[int, str] = {}
        self.names: set[int] = set()
        self.pairs: dict[tuple[int, int], Zone] = {}

    def add(self, word: str, zone: Zone, amount: float = 1.0) -> int:
        term = term_of(word)
        if term not in self.counts:
            self.counts[term] = [0.0] * len(Zone)
            self.words[term] = word
        self.counts[term][zone] += amount
        return term

    def read(self, zone: Zone, line: str) -> None:
        terms = []
        for run in _RUN.findall(line):
            words = words_of(run)
            terms += [self.add(word, zone) for word in words]
            if len(words) > 1 and run.isascii():
                self.words[term_of(words[0])] = run
                self.names.add(term_of(words[0]))
        for pair in pairwise(terms):
            self.pairs.setdefault(pair, zone)


def build_query(task: Task, snapshot: Snapshot) -> Query:
    tally = _Tally()
    for zone, line in sorted(task.lines, key=lambda item: item[0]):
        if len(tally.counts) < MAX_WORDS_READ:
            tally.read(zone, line)
    tally.names.update(terms_of(task.quoted))
    empty = filler() - tally.names
    if empty.issuperset(tally.counts):
        empty = frozenset()
    spoken = {term: counts for term, counts in tally.counts.items() if term not in empty and any(counts[: Zone.CODE])}
    rewordings, related, replaced = _reword(task, tally, snapshot, empty)
    has = {term: 1.0 if snapshot.has(term) else STAND_IN_WEIGHT * (term in replaced) for term in spoken}
    in_title = [has[term] for term, counts in spoken.items() if counts[Zone.TITLE]]

    prose = " ".join(line for zone, line in task.lines if zone == Zone.PROSE)
    lead, closing = set(terms_of(prose[:OPENING_CHARACTERS])), set(terms_of(prose[-OPENING_CHARACTERS:]))
    present = [term for term in tally.counts if snapshot.has(term)]
    counts = np.array([tally.counts[term] for term in present]).reshape(-1, len(Zone))
    rarity = np.array([snapshot.rarity(term) for term in present])
    meaningful = np.array([term not in empty for term in present], dtype=float)
    overall = np.log1p(counts @ ZONE_TRUST)
    views = meaningful * np.array(
        [
            overall,
            np.minimum(counts[:, Zone.TITLE], 1),
            np.log1p(counts[:, Zone.PROSE]),
            np.log1p(counts[:, Zone.CODE] + counts[:, Zone.MESSAGE]),
            overall * np.array([term in tally.names for term in present]),
            [term in lead for term in present],
            [term in closing for term in present],
            np.minimum(counts[:, Zone.TITLE], 1)
            * np.minimum(np.log1p(counts[:, Zone.PROSE : Zone.TRACE].sum(axis=1)), 2),
            overall * emphasis(task, present, snapshot),
            [term in related for term in present],
        ]
    )
    kept = np.sort(np.argsort(-(overall + 0.1 * views[-1]) * (rarity + 1), kind="stable")[:MAX_TERMS])
    index = {present[at]: new for new, at in enumerate(kept)}
    return Query(
        task=task,
        terms=np.array(list(index), dtype=np.uint32),
        words=tuple(tally.words[term] for term in index),
        rarity=rarity[kept],
        views=views[:, kept],
        pairs={(index[a], index[b]): zone for (a, b), zone in tally.pairs.items() if a in index and b in index},
        rewordings=rewordings,
        title_known=sum(in_title) / len(in_title) if in_title else 0.0,
        known=sum(has.values()) / len(has) if has else 0.0,
    )


def _reword(
    task: Task, tally: _Tally, snapshot: Snapshot, empty: frozenset[int]
) -> tuple[tuple[Rewording, ...], set[int], set[int]]:
    """Adds the project's words for those of the title. Returns the rewordings, related terms and replaced terms."""
    runs = [run for zone, line in task.lines if zone == Zone.TITLE for run in _RUN.findall(line)]
    words = [word for run in runs for word in words_of(run)]
    terms = [term_of(word) for word in words]
    for first, second in pairwise(runs):  # "query set" is QuerySet
        joined = (first + second).lower()
        if joined.isalpha() and term_of(joined) not in tally.counts and snapshot.frequency(term_of(joined)):
            tally.add(joined, Zone.TITLE)
    rewordings: dict[str, tuple[str, ...]] = {}
    related: set[int] = set()
    replaced: set[int] = set()
    for start, end, others in synonyms_in(terms):
        if end - start == 1 and terms[start] in empty:
            continue
        used = [other for other in others if snapshot.frequency(term_of(other)) and term_of(other) not in terms]
        phrase = words[start:end]
        if used and not snapshot.has(term_of("".join(phrase))):
            used.sort(key=lambda other: not snapshot.frequency(term_of(other), "names"))
            rewordings[" ".join(phrase)] = tuple(used[:MAX_STAND_INS])
            replaced.update(terms[start:end])
        related.update(tally.add(other, Zone.TITLE, 0.0) for other in used)
    for term in terms:
        if term not in replaced and term not in empty and not snapshot.has(term):
            shown = tally.words[term]
            rewordings[shown] = _near_words(shown, snapshot)
            if rewordings[shown]:
                replaced.add(term)
    for stand_ins in rewordings.values():
        for rank, other in enumerate(stand_ins):
            tally.add(words_of(other)[0], Zone.TITLE, STAND_IN_WEIGHT / (1 + rank))
    return tuple(Rewording(*item) for item in rewordings.items()), related, replaced


def _near_words(word: str, snapshot: Snapshot) -> tuple[str, ...]:
    """Names of the project that are a near spelling of a word, or its abbreviation."""
    if len(word) < 5 or not word[0].isalpha():
        return ()
    near = [name for name in snapshot.near_names(word, 2) if words_of(name)]
    if near or not word.isalpha():
        return tuple(near)
    word = word.lower()
    swaps = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]
    drops = [word[:at] + word[at + 1 :] for at in range(1, len(word) - 1)]
    doubles = [word[:at] + word[at] + word[at:] for at in range(1, len(word))]
    shortened = [word[:length] for length in range(len(word) - 3, 3, -1)]
    found = (other for other in (*swaps, *doubles, *drops, *shortened) if snapshot.frequency(term_of(other), "names"))
    return tuple(other for other in found if words_of(other))[:1]
