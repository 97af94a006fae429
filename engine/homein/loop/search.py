"""Dispatch: runs the queries of one round and merges what they rank."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from homein.index.snapshot import Snapshot
from homein.loop.pins import MAX_PINS, Pin, Pinner, defining
from homein.loop.shelf import Shelf
from homein.ranking.model import Model
from homein.ranking.naming import NamedFile
from homein.ranking.query import Floats
from homein.ranking.ranker import Ranker, Ranking, Scope
from homein.ranking.task import read_task
from homein.sessions.session import Session, Wording
from homein.workspace import Kind, PathFilter

DETAILED_FILES, DETAILED_FILES_LATER = 8, 14
MIN_PROBABILITY = 0.002
GLANCED_FILES, GLANCED_PROBABILITY = 4, 0.02
GLANCED_PROBABILITY_SHORT = 0.08
MAX_PARTNERS, PARTNER_SHARE = 2, 0.08  # of the best files' commits
ANSWERING_COVERAGE = 0.45
RELEVANT_BONUS, NEIGHBOUR_BONUS, QUOTED_BONUS = 3.0, 1.0, 4.0  # in logits
TASK_SHARE = 0.25  # of a later round: the host's new wording knows more than the task did


@dataclass(frozen=True)
class Lead:
    """A chunk that may be worth sending."""

    path: str
    chunk: int
    value: float  # the probability that it is the one that matters


def scope_of(session: Session, wording: Wording, snapshot: Snapshot) -> Scope:
    """The files that a search may return, and how the host's verdicts favour some."""
    paths = PathFilter(wording.patterns, wording.excludes)
    among = None
    if paths.active or session.irrelevant:
        among = {path for path in snapshot.files if paths.allows(path) and not session.rejects(path)}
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
        self._detailed = DETAILED_FILES_LATER if session.round else DETAILED_FILES
        self._gaps = {gap.keyword: gap for gap in session.gaps if gap.keyword and gap.line and self.allows(gap.path)}
        self.notes: list[str] = []

        self._quoted: list[Pin] = []

        def rank(text: str, keywords: Sequence[str] = (), also: Collection[str] = ()) -> Ranking:
            task = read_task(text, keywords)
            quoted = self._sources_of(task.quotations)
            self._quoted += quoted
            bonus = {**{pin.path: QUOTED_BONUS for pin in quoted}, **self.scope.bonus}
            scope = replace(self.scope, also=[*self.scope.also, *also, *(pin.path for pin in quoted)], bonus=bonus)
            return ranker.rank(task, snapshot, model, scope)

        defined = (defining(keyword, snapshot, self.allows)[:MAX_PINS] for keyword in wording.keywords)
        also = [*(pin.path for pins in defined for pin in pins), *also]
        opening = wording.query == session.task
        # The server's own keywords fetch what the best code needs. They are no evidence of where the task lies.
        is_worded = (wording.query or wording.keywords) and not wording.suggested
        self.own = rank(wording.query, wording.keywords, also) if is_worded else None
        self.task = self.own if self.own and opening else rank(session.task, also=also)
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

    def _sources_of(self, quotations: Sequence[str]) -> list[Pin]:
        """Where the source has a quoted message word for word, if that is in one or two places."""
        files = self.snapshot.files
        pinner = Pinner(
            self.snapshot,
            self._shelf,
            lambda path: self.allows(path) and files[path].kind == Kind.SOURCE,
            lambda *_: (0, 0),
        )
        return [pin for text in quotations if len(pins := pinner.literal(text)) <= 2 for pin in pins]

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
                if (len(best) < self._detailed and value >= MIN_PROBABILITY) or (
                    ranking is self.main and path in self.glanced
                ):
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
        facts = self.snapshot.facts(path) if path in self.values else None
        if not facts:
            return 0.0
        return float(self.values[path][facts.chunk_at(start) : facts.chunk_at(end) + 1].sum())

    def best_lead(self, ranking: Ranking) -> Lead | None:
        leads = [
            Lead(path, int(np.argmax(shares)), ranking.probability[path] * float(shares.max()))
            for path, shares in self.shares_of(ranking).items()
        ]
        return max(leads, key=lambda lead: lead.value, default=None)

    def answer_to(self, question: Ranking) -> Lead | None:
        """The best chunk for a question, if it has enough of the question's words to be an answer."""
        lead = self.best_lead(question) if question.hits else None
        if lead is None:
            return None
        held = question.coverage[question.evidence.index[lead.path]] * question.query.title_known**0.5
        return lead if held >= ANSWERING_COVERAGE else None

    @cached_property
    def glanced(self) -> list[str]:
        """The files that are worth a look each: the likeliest, and for a long task those that change with them."""
        is_short = self.main.is_short
        least = GLANCED_PROBABILITY_SHORT if is_short else GLANCED_PROBABILITY
        likely = [path for path, value in list(self.probability.items())[:GLANCED_FILES] if value >= least]
        if is_short or not likely:
            return [] if self.main.task.symbol else likely
        history, best = self.snapshot.history, list(self.probability.items())[:3]
        together = sum(value * history.changed_with(path) for path, value in best) / sum(value for _, value in best)
        others = [
            path
            for path, value in self.probability.items()
            if path not in likely and value >= MIN_PROBABILITY / 2 and self.snapshot.files[path].kind == Kind.SOURCE
        ]
        shares = dict(zip(others, np.asarray(together)[history.numbers(others)].tolist(), strict=True))
        partners = sorted((path for path in others if shares[path] >= PARTNER_SHARE), key=lambda path: -shares[path])
        return [*likely, *partners[:MAX_PARTNERS]]

    @cached_property
    def pins(self) -> list[Pin]:
        """What the keywords name, and a task that is one name. The server's own keywords mean their gaps."""

        def likelihood(path: str, start: int, end: int) -> tuple[float, float]:
            return self.probability.get(path, 0.0), self.value_at(path, start, end)

        pinner = Pinner(self.snapshot, self._shelf, self.allows, likelihood)
        pins = pinner.pins_of(self.main.task.symbol) if self.main.task.symbol and not self.wording.suggested else []
        for keyword in self.wording.keywords:
            gap = self._gaps.get(keyword) if self.wording.suggested else None
            found = [Pin(gap.path, gap.line, gap.line, keyword, is_definition=False)] if gap else []
            found += pinner.pins_of(keyword) if not gap or gap.kind == "sibling" else []
            pins += found
            if not found:
                so_far = " among the files indexed so far" * bool(self.snapshot.pending)
                self.notes.append(f"no exact match for the keyword {keyword[:80]}{so_far}")
        self.notes += pinner.notes
        if not self.wording.suggested:
            pins += [*self._quoted, *(self._line_pins()[:MAX_PINS] if self.main.is_short else ())]
        return list(dict.fromkeys(pins))

    @property
    def given_lines(self) -> list[NamedFile]:
        """Each `path:line` of the wording that can mean only one file."""
        named_files = self.main.evidence.named_files
        return [named for named in named_files if named.place.line and named.certainty == 1 and self.allows(named.path)]

    def _line_pins(self) -> list[Pin]:
        """The given lines that exist. A long issue's are often of another version, so they only rank."""
        return [
            Pin(named.path, named.place.line, named.place.line, named.place.path, is_definition=False)
            for named in self.given_lines
            if (facts := self.snapshot.facts(named.path)) and named.place.line < len(facts.line_ends)
        ]
