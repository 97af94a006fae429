"""Chooses the chunks that a search sends: the most probability for the fewest tokens."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from homein.index.contents import Document
from homein.loop.parcel import MAX_CHUNK_CHARACTERS, Parcel, Range
from homein.loop.pins import Pin
from homein.loop.search import Lead, Search
from homein.loop.shelf import Shelf
from homein.syntax import Definition

CHARACTERS_A_TOKEN = 3.6
CHUNK_OVERHEAD = 20  # tokens for a chunk's heading
# What a thousand tokens must be worth, as a probability of holding code that matters: for an issue, a short request
# and a short question. A short task is cheap to ask again, and its answer is usually one place.
MIN_YIELD = (0.032, 0.10, 0.12)
MIN_YIELD_LATER = (0.0008, 0.03, 0.06)  # once the host has asked for more
MIN_VALUE = (0.0, 0.006, 0.012)  # however small the chunk
QUESTION_AIM = 800  # tokens of code, after which a short question gets no further chunk
HOP_VALUE = 0.7  # of a chunk that was fetched to close a gap, beside the best: the next gaps are looked for there
NEIGHBOUR_GAIN = 0.6  # a refinement favours the code beside what was sent
GLANCE_TOKENS, SMALL_TOKENS = 130, 250
MAX_LEADS = 80
SOUGHT_WORDS = 8  # looked for in a line that has to be cut
MAX_SIGNATURE_LINES = 6


@dataclass(frozen=True)
class Focus:
    """A chunk that the host has and that the task most likely turns on. Gaps are looked for around it."""

    document: Document
    definition: Definition | None
    start: int
    end: int
    value: float

    @property
    def path(self) -> str:
        return self.document.path


def ranked_leads(search: Search, shelf: Shelf) -> Iterator[tuple[float, Lead]]:
    """Chunks with their probability per thousand tokens, highest first."""
    known = [(path, values, facts) for path, values in search.values.items() if (facts := search.snapshot.facts(path))]
    yields = []
    for path, values, facts in known:
        rows = facts.chunk_rows
        characters = facts.line_ends[rows[:, 1]] - facts.line_ends[rows[:, 0] - 1]
        tokens = CHUNK_OVERHEAD + characters / CHARACTERS_A_TOKEN + 2 * (rows[:, 1] - rows[:, 0] + 1)
        yields.append(1_000 * values / tokens)
        if search.wording.suggested and (delivered := shelf.delivered(path)):
            sent = np.pad([start in delivered for start in rows[:, 0].tolist()], 1)
            yields[-1] *= 1 + NEIGHBOUR_GAIN * (sent[:-2].astype(float) + sent[2:])
    starts = list(accumulate(map(len, yields), initial=0))
    joined = np.concatenate([np.zeros(0), *yields])
    for at in np.argsort(-joined, kind="stable")[: 8 * MAX_LEADS].tolist():
        file = bisect_right(starts, at) - 1
        path, values, _ = known[file]
        yield float(joined[at]), Lead(path, at - starts[file], float(values[at - starts[file]]))


class Selector:
    """Fills a parcel from one search."""

    def __init__(self, search: Search, parcel: Parcel) -> None:
        self._search = search
        self._parcel = parcel
        self._taken: dict[tuple[str, int], Focus] = {}
        self.has_more = False

    def fill(self, *, first_round: bool, paging: bool) -> None:
        """What was named and the best chunk, then whatever is worth its tokens, then a look at other likely files."""
        search, parcel = self._search, self._parcel
        ranking, room = search.main, parcel.room
        parcel.joins_neighbours, parcel.sought = not ranking.is_short, ranking.query.telling_words[:SOUGHT_WORDS]
        if not paging:
            for pin in search.pins:
                self._take_pin(pin)
            best = None if ranking.task.symbol and search.pins else search.best_lead(ranking)
            for lead in filter(None, (best, *map(search.answer_to, search.questions.values()))):
                self.take(lead, shrink=True)
        is_later = paging or (not first_round and (search.wording.suggested or not ranking.shortness))
        is_answered = ranking.task.symbol and search.pins and not is_later
        aim = 0 if is_answered else QUESTION_AIM + (1 - ranking.is_question) * room
        floor = float(ranking.traits @ (MIN_YIELD_LATER if is_later else MIN_YIELD))
        glanced = search.glanced if first_round else []
        with self._within(parcel.room - min(parcel.room // 4, GLANCE_TOKENS * len(glanced) // 2)):
            self._take_worthwhile(floor, aim - (room - parcel.room))
        for path in glanced:
            if path not in parcel.paths and path in search.values:
                self._glance_at(path)

    def _take_worthwhile(self, floor: float, aim: float) -> None:
        """Takes chunks that yield at least `floor`, until `aim` tokens are spent."""
        ranking, parcel = self._search.main, self._parcel
        last_floor, least = ranking.traits @ MIN_YIELD_LATER, ranking.traits @ MIN_VALUE
        room, taken = parcel.room, 0
        for worth, lead in ranked_leads(self._search, parcel.shelf):
            if worth < last_floor:
                break
            if self._is_sent(lead):
                self._note(lead)
            elif lead.value < least or (ranking.is_short and self._is_imports(lead)):
                continue
            elif worth < floor or room - parcel.room >= aim or taken >= MAX_LEADS or parcel.room < 2 * CHUNK_OVERHEAD:
                self.has_more = True
                break
            else:
                taken += 1
                self.has_more |= not self.take(lead, shrink=not parcel.paths)

    def _glance_at(self, path: str) -> None:
        """The best chunk of a file that has none yet, or a few lines of it."""
        values = self._search.values[path]
        with self._within(SMALL_TOKENS if self._search.main.is_short else GLANCE_TOKENS):
            self.take(Lead(path, int(values.argmax()), float(values.max())), shrink=True)

    def take_if_small(self, path: str, line: int) -> None:
        """The chunk around a line, if it costs little more than a second call would."""
        facts = self._search.snapshot.facts(path)
        if facts and len(facts.chunk_rows):
            with self._within(SMALL_TOKENS):
                self.take(Lead(path, facts.chunk_at(line), 0.0))

    @contextmanager
    def _within(self, tokens: int) -> Iterator[None]:
        spare = max(0, self._parcel.room - tokens)
        self._parcel.room -= spare
        yield
        self._parcel.room += spare

    @property
    def mass(self) -> float:
        """The share of all chunks' probability that the host has."""
        values = self._search.values
        held = sum(float(values[path][chunk]) for path, chunk in self._taken if path in values)
        return held / max(sum(float(chunks.sum()) for chunks in values.values()), 1e-9)

    @property
    def paths(self) -> list[str]:
        """The files that this reply has code of because of the search, and not only because they were asked for."""
        chosen = {path for path, _ in self._taken}
        return [path for path in self._parcel.paths if path in chosen]

    def focus(self, count: int) -> list[Focus]:
        """The most valuable definitions that the host has. The windows of one function count as one."""
        merged: dict[tuple[str, int], Focus] = {}
        for item in sorted(self._taken.values(), key=lambda item: -item.value):
            key = (item.path, item.definition.line if item.definition else -item.start)
            merged[key] = replace(merged[key], value=merged[key].value + item.value) if key in merged else item
        return sorted(merged.values(), key=lambda item: -item.value)[:count]

    def take(self, lead: Lead, *, shrink: bool = False) -> bool:
        """Adds a chunk; a window comes with its function's signature. With `shrink`, a part will do."""
        focus = self._focus_of(lead)
        if focus is None:
            return False
        document, definition = focus.document, focus.definition
        symbol = definition.qualified if definition else ""
        ranges: list[Range] = [(focus.start, focus.end)]
        if definition and definition.kind == "function" and document.facts.chunk(lead.chunk).partial:
            whole = [(definition.start, definition.end)]
            ranges.append((definition.line, min(definition.signature_end, definition.line + MAX_SIGNATURE_LINES - 1)))
            if (
                shrink
                and _characters(document, *whole[0]) <= MAX_CHUNK_CHARACTERS
                and self._parcel.cost(document, whole, symbol) <= self._parcel.room
            ):
                ranges = whole
        if shrink and self._is_sent(lead) and not self._search.wording.suggested:
            self._parcel.point_to(document, focus.start, focus.end)
        added = self._parcel.add(document, ranges, symbol) or (shrink and self._take_window(focus, symbol))
        if added:
            self._note(lead)
        return added

    def _take_window(self, focus: Focus, symbol: str) -> bool:
        """The longest run of lines around the best match that still fits."""
        facts, evidence = focus.document.facts, self._search.main.evidence
        weights = dict(zip(evidence.query.terms.tolist(), evidence.weights("all").tolist(), strict=True))

        def worth(line: int) -> float:
            return sum(
                weights.get(term, 0.0)
                for term in set(facts.terms[facts.line_offsets[line - 1] : facts.line_offsets[line]].tolist())
            )

        centre = max(range(focus.start, focus.end + 1), key=worth)
        length = focus.end - focus.start
        while length >= 1:
            start = max(focus.start, min(centre - length // 3, focus.end - length + 1))
            if self._parcel.add(focus.document, [(start, start + length - 1)], symbol):
                return True
            length = length * 2 // 3
        return False

    def _take_pin(self, pin: Pin) -> None:
        facts = self._search.snapshot.facts(pin.path)
        if not facts or not len(facts.chunk_rows):
            return
        first, last = facts.chunk_at(pin.start), facts.chunk_at(pin.end)
        chunks = list(range(first, last + 1))
        values = self._search.values.get(pin.path)
        if len(chunks) > 2 and values is not None:  # its head, and its best part
            chunks = [first, max(chunks[1:], key=lambda at: values[at])]
        best = max((float(values.max()) for values in self._search.values.values()), default=1.0)
        bonus = best * (self._search.main.shortness * HOP_VALUE if self._search.wording.suggested else 1.0)
        for at in chunks[:2]:
            value = float(values[at]) if values is not None else 0.0
            self.take(Lead(pin.path, at, value + bonus * (at == first)), shrink=at == first)

    def _focus_of(self, lead: Lead) -> Focus | None:
        document = self._parcel.shelf.document(lead.path)
        facts = self._search.snapshot.facts(lead.path)
        if not document or not facts or facts.key != document.facts.key:
            self._parcel.dropped.append({"path": lead.path, "why": "changed during the call"})
            return None
        chunk = facts.chunk(lead.chunk)
        return Focus(
            document, facts.definitions[chunk.owner] if chunk.owner >= 0 else None, chunk.start, chunk.end, lead.value
        )

    def _is_imports(self, lead: Lead) -> bool:
        facts = self._search.snapshot.facts(lead.path)
        return facts is not None and facts.chunk(lead.chunk).kind == "imports"

    def _is_sent(self, lead: Lead) -> bool:
        facts = self._search.snapshot.facts(lead.path)
        chunk = facts.chunk(lead.chunk) if facts else None
        return chunk is not None and all(
            self._parcel.has(lead.path, line) for line in (chunk.start, (chunk.start + chunk.end) // 2, chunk.end)
        )

    def _note(self, lead: Lead) -> None:
        if (lead.path, lead.chunk) not in self._taken and (focus := self._focus_of(lead)):
            self._taken[lead.path, lead.chunk] = focus


def _characters(document: Document, start: int, end: int) -> int:
    return int(document.facts.line_ends[end] - document.facts.line_ends[start - 1])
