"""Dispatch: runs the queries of one round and merges what they rank."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from homein.index.snapshot import Snapshot
from homein.index.terms import terms_of
from homein.loop.shelf import Shelf
from homein.ranking.model import Model
from homein.ranking.query import Floats
from homein.ranking.ranker import Ranker, Ranking, Scope
from homein.ranking.task import read_task
from homein.sessions.session import Session, Wording
from homein.workspace import Kind, PathFilter

DETAILED_FILES = 10
MIN_PROBABILITY = 0.002
RELEVANT_BONUS, NEIGHBOUR_BONUS = 3.0, 1.0  # in logits
TASK_SHARE = 0.25  # of a later round: the host's new wording knows more than the task did
MAX_PINS_A_KEYWORD = 3
MAX_FILES_FOR_LITERAL = 25


@dataclass(frozen=True)
class Lead:
    """A chunk that may be worth sending."""

    path: str
    chunk: int
    value: float  # the probability that it is the one that matters


@dataclass(frozen=True)
class Pin:
    """Lines that a keyword names exactly."""

    path: str
    start: int
    end: int
    keyword: str
    is_definition: bool


def _under(path: str, verdicts: Collection[str]) -> bool:
    return any(path == item or path.startswith(item + "/") for item in verdicts)


def scope_of(session: Session, wording: Wording, snapshot: Snapshot) -> Scope:
    """The files that a search may return, and how the host's verdicts favour some."""
    paths = PathFilter(wording.patterns, wording.excludes)
    among = None
    if paths.active or session.irrelevant:
        among = {
            path
            for path in snapshot.files
            if paths.allows(path) and (path in session.relevant or not _under(path, session.irrelevant))
        }
    relevant = [path for path in session.relevant if path in snapshot.files]
    bonus = {other: NEIGHBOUR_BONUS for path in relevant for other in snapshot.imported_by(path)[:20]}
    bonus |= dict.fromkeys(relevant, RELEVANT_BONUS)
    return Scope(among, [path for path in bonus if among is None or path in among], bonus)


class Search:
    """One round's rankings: of the task, of the round's own wording, and of each question."""

    def __init__(
        self,
        session: Session,
        wording: Wording,
        snapshot: Snapshot,
        model: Model,
        shelf: Shelf,
        also: Collection[str] = (),
        ranker: Ranker | None = None,
    ) -> None:
        ranker = ranker or Ranker()
        self.wording = wording
        self.snapshot = snapshot
        self.scope = scope_of(session, wording, snapshot)
        self._shelf = shelf
        self.notes: list[str] = []

        def rank(text: str, keywords: Sequence[str] = (), also: Collection[str] = ()) -> Ranking:
            scope = replace(self.scope, also=[*self.scope.also, *also])
            return ranker.rank(read_task(text, keywords), snapshot, model, scope)

        defining = [path for keyword in wording.keywords for path, _ in self._definitions(keyword)[:MAX_PINS_A_KEYWORD]]
        defining += also
        opening = wording.query == session.task
        # The server's own keywords fetch what the best code needs. They are no evidence of where the task lies.
        is_worded = (wording.query or wording.keywords) and not wording.suggested
        self.own = rank(wording.query, wording.keywords, defining) if is_worded else None
        self.task = self.own if self.own and opening else rank(session.task, also=defining)
        self.questions = {question: rank(question) for question in wording.questions}
        self.notes += ranker.notes
        self._shares = [(self.task, 1.0)]
        if self.own and self.own is not self.task:
            self._shares = [(self.task, TASK_SHARE), (self.own, (1 - TASK_SHARE) * self.own.credibility)]
        elif self.questions and not self.own:
            self._shares = [(self.task, TASK_SHARE)]
        self._shares += [
            (ranking, 0.5 * ranking.credibility / len(self.questions)) for ranking in self.questions.values()
        ]
        self.rankings = [ranking for ranking, _ in self._shares]
        self.main = self.own or self.task
        self.probability: dict[str, float] = {}
        total = sum(share for ranking, share in self._shares if ranking.probability) or 1.0
        self._shares = [(ranking, share / total) for ranking, share in self._shares]
        for ranking, share in self._shares:
            for path, value in ranking.probability.items():
                self.probability[path] = self.probability.get(path, 0.0) + share * value
        self.probability = dict(sorted(self.probability.items(), key=lambda item: -item[1]))
        self._chunk_shares: dict[int, dict[str, Floats]] = {}

    def allows(self, path: str) -> bool:
        return self.scope.among is None or path in self.scope.among

    def ranking_for(self, path: str) -> Ranking | None:
        """The ranking that speaks most for a file."""
        known = [
            (share * ranking.probability[path], at)
            for at, (ranking, share) in enumerate(self._shares)
            if path in ranking.probability
        ]
        return self.rankings[max(known)[1]] if known else None

    def shares_of(self, ranking: Ranking) -> dict[str, Floats]:
        """The chunk probabilities of a ranking's best files, leaving out whole-file copies."""
        if id(ranking) not in self._chunk_shares:
            best: dict[str, str] = {}
            for path, value in ranking.probability.items():
                if len(best) < DETAILED_FILES and value >= MIN_PROBABILITY:
                    best.setdefault(self.snapshot.files[path].key.partition("/")[0], path)
            self._chunk_shares[id(ranking)] = ranking.chunk_shares(best.values())
        return self._chunk_shares[id(ranking)]

    @cached_property
    def values(self) -> dict[str, Floats]:
        """For the best files, each chunk's probability of being the one that matters."""
        values: dict[str, Floats] = {}
        for ranking, share in self._shares:
            for path, chunks in self.shares_of(ranking).items():
                values[path] = values.get(path, 0.0) + share * ranking.probability[path] * chunks
        return values

    def value_at(self, path: str, start: int, end: int) -> float:
        facts = self.snapshot.facts(path)
        if not facts or path not in self.values:
            return 0.0
        return float(self.values[path][facts.chunk_at(start) : facts.chunk_at(end) + 1].sum())

    def best_lead(self, ranking: Ranking) -> Lead | None:
        leads = [
            Lead(path, int(np.argmax(shares)), ranking.probability[path] * float(shares.max()))
            for path, shares in self.shares_of(ranking).items()
        ]
        return max(leads, key=lambda lead: lead.value, default=None)

    @cached_property
    def pins(self) -> list[Pin]:
        """What each keyword, or a task that is one name, matches: exactly, and failing that nearly."""
        task = self.main.task
        names = [*self.wording.keywords, *([task.title.strip("`() ?")] if task.is_symbol else [])]
        return [pin for name in dict.fromkeys(names) for pin in self._pins_of(name)]

    def _pins_of(self, keyword: str) -> list[Pin]:
        pins = self._defined(keyword) or self._literal(keyword)
        if not pins and re.fullmatch(r"[\w.:]+", keyword):
            near = self.snapshot.near_names(re.split(r"[.:]", keyword)[-1], 1, any_start=True)
            pins = self._defined(near[0]) if near else []
            if pins:
                self.notes.append(f"nothing is called {keyword}; the nearest name is {pins[0].keyword}")
        if not pins and keyword in self.wording.keywords:
            self.notes.append(f"no exact match for the keyword {keyword[:80]}")
        return pins[: 1 if self.wording.suggested else MAX_PINS_A_KEYWORD]

    def _definitions(self, keyword: str) -> list[tuple[str, Pin]]:
        qualified = "." + re.sub(r"::|#|->", ".", keyword.removesuffix("()"))
        name = qualified.rpartition(".")[2]
        found = [(path, item) for path, item in self.snapshot.definitions(name) if self.allows(path)] if name else []
        found = [
            (path, item)
            for path, item in found
            if f".{path.rpartition('.')[0]}.{item.qualified}".replace("/", ".").lower().endswith(qualified.lower())
        ]
        found = [(path, item) for path, item in found if item.name == name] or found
        found = [(path, item) for path, item in found if self.snapshot.files[path].kind == Kind.SOURCE] or found
        found = [(path, item) for path, item in found if item.kind not in ("declaration", "variable")] or found
        return [(path, Pin(path, item.start, item.end, item.name, is_definition=True)) for path, item in found]

    def _defined(self, keyword: str) -> list[Pin]:
        pins = [pin for _, pin in self._definitions(keyword)]
        return sorted(
            pins, key=lambda pin: (-self.probability.get(pin.path, 0.0), -self.value_at(pin.path, pin.start, pin.end))
        )

    def _literal(self, keyword: str) -> list[Pin]:
        terms = terms_of(keyword)
        paths = (
            set(self.snapshot.containing(min(terms, key=self.snapshot.frequency))) if terms else set(self.probability)
        )
        pins = []
        for path in sorted(filter(self.allows, paths), key=lambda path: (-self.probability.get(path, 0.0), path))[
            :MAX_FILES_FOR_LITERAL
        ]:
            document = self._shelf.document(path)
            lines = [number for number, line in enumerate(document.lines if document else (), 1) if keyword in line]
            lines.sort(key=lambda line: (line in self._shelf.delivered(path), -self.value_at(path, line, line)))
            pins += [Pin(path, line, line, keyword, is_definition=False) for line in lines[:1]]
            if len(pins) > MAX_PINS_A_KEYWORD:
                break
        return sorted(pins, key=lambda pin: pin.start in self._shelf.delivered(pin.path))
