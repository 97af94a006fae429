"""The places that a search lists: spans to pick from, each with the line that shows why."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from homein.index.facts import Facts
from homein.index.record import CHUNK_KINDS
from homein.ranking.model import style_of
from homein.ranking.relevance import score_of
from homein.ranking.task.query import Floats
from homein.reply.candidate import MAX_PLACE_LINES, Candidate, listed_row
from homein.round.keywords import NamedSpan
from homein.round.known import Known
from homein.round.search import Search

# The least probability of holding the task's lines for which a row is worth its tokens: for an issue, a short request,
# a short question, whose answer is usually one place, and a user's report, whose lines are spread widely.
MIN_VALUE = (0.003, 0.0012, 0.008, 0.001)
NEW_FILE_COST = 1.6  # of a row that also brings its file's heading, beside one that does not
LATER_SHARE = 0.1  # of that least probability, once the host has asked for more
MIN_CREDIBLE = 1e-4  # below this, a place is not even worth a later page
MIN_ROWS = 3  # of a later round or page, while credible places are left
IMPORTS_WORTH = 0.3  # they change with the code below them, and nobody picks a place for them
MAX_ROWS = ((0.2, 8), (0.05, 5), (0.0, 3))  # of a file, by its probability
# A neighbour joins a place if each line that it adds is this likely, and has this share of a line of the best chunk.
# It costs no row, but whoever picks the place reads it.
JOINING_VALUE, JOINING_SHARE = 1e-4, 0.04
_REACH = ((1, 0), (0, 1), (2, 0), (0, 2))  # chunks before and after: a dull one may stand between two good ones


def named_places(search: Search, named: Iterable[Candidate]) -> list[Candidate]:
    """A row of its own for each span that was named, whatever its probability."""
    places: list[Candidate] = []
    for item in named:
        facts = search.snapshot.facts(item.path)
        is_listed = any(row.path == item.path and row.start <= item.end and item.start <= row.end for row in places)
        if facts and not is_listed:
            value = max(item.value, search.value_at(item.path, item.start, item.end))
            places.append(_as_place(search, facts, replace(item, value=value), item.start, item.end))
    return places


def ranked_places(
    search: Search, known: Known, named: Sequence[Candidate], *, is_later: bool, inside: Sequence[NamedSpan]
) -> list[Candidate]:
    """The other places that the host does not know, by their worth; only `inside` some spans, if any are given."""
    least = 0.0 if inside else float(style_of(search.main.task) @ MIN_VALUE) * (LATER_SHARE if is_later else 1.0)
    known, found = replace(known, listed=[*known.listed, *map(listed_row, named)]), []
    for path in search.values:
        ranking = search.ranking_for(path)
        if ranking and score_of(ranking, path) and (facts := search.snapshot.facts(path)):  # else no line shows why
            taken, rows = known.chunks(path, facts), facts.chunk_rows
            if inside:
                spans = [(span.start <= rows[:, 1]) & (rows[:, 0] <= span.end) for span in inside if span.path == path]
                taken |= ~np.any(spans, axis=0)
            most = next(count for likely, count in MAX_ROWS if search.probability[path] >= likely)
            most -= sum(place.path == path for place in named)
            for at, place in enumerate(_places(search, path, facts, taken)):
                found.append((place.value / (1.0 if at else NEW_FILE_COST), at < most, place))
                if at >= most or place.value < least:
                    break
    found.sort(key=lambda item: -item[0])
    return [
        place
        if is_allowed and (worth >= least or at < (MIN_ROWS if is_later else 1))
        else replace(place, reason="later")
        for at, (worth, is_allowed, place) in enumerate(found)
    ]


def _places(search: Search, path: str, facts: Facts, taken: NDArray[np.bool_]) -> Iterator[Candidate]:
    """One file's places, each grown from the best chunk that is left. `taken` marks the chunks that may not be used."""
    rows, values = facts.chunk_rows, search.values[path]
    if len(values) != len(rows):
        return
    is_imports = rows[:, 2] == CHUNK_KINDS.index("imports")
    worth = np.where(is_imports, IMPORTS_WORTH * values, values)
    for seed in np.argsort(-worth, kind="stable").tolist():
        if values[seed] < MIN_CREDIBLE:
            return
        if not taken[seed]:
            first, last = _grown(rows, values, taken, seed)
            taken[first : last + 1] = True
            chunks = sorted(range(first, last + 1), key=lambda at: (is_imports[at], -values[at]))
            if is_imports[chunks[0]] and search.probability[path] < MAX_ROWS[0][0]:
                continue
            best = search.candidate(path, chunks[0], "ranked", float(worth[first : last + 1].sum()))
            assert best
            owners = [facts.definitions[owner] for at in chunks[1:] if (owner := facts.chunk(at).owner) >= 0]
            names = dict.fromkeys(item.name for item in owners if f".{item.name}." not in f".{best.symbol}.")
            yield _as_place(search, facts, replace(best, beside=list(names)), int(rows[first, 0]), int(rows[last, 1]))


def _as_place(search: Search, facts: Facts, best: Candidate, start: int, end: int) -> Candidate:
    line = best.line or search.best_line(facts, best.start, best.end)
    if end - start >= MAX_PLACE_LINES:
        start = max(start, min(line - MAX_PLACE_LINES // 3, end - MAX_PLACE_LINES + 1))
        end = start + MAX_PLACE_LINES - 1
    return replace(best, start=start, end=end, line=line, is_place=True, extents=(), limit=None)


def _grown(rows: NDArray[np.int32], values: Floats, blocked: NDArray[np.bool_], seed: int) -> tuple[int, int]:
    """The first and the last chunk of a place."""
    first = last = seed
    least = max(JOINING_VALUE, JOINING_SHARE * values[seed] / (rows[seed, 1] - rows[seed, 0] + 1))
    while True:
        held, length = values[first : last + 1].sum(), rows[last, 1] - rows[first, 0]
        options = [
            ((values[low : high + 1].sum() - held) / (rows[high, 1] - rows[low, 0] - length), low, high)
            for low, high in ((first - before, last + after) for before, after in _REACH)
            if low >= 0 and high < len(rows) and rows[high, 1] - rows[low, 0] < MAX_PLACE_LINES
            if not blocked[low : high + 1].any()
        ]
        if not options or max(options)[0] <= least:
            return first, last
        _, first, last = max(options)
