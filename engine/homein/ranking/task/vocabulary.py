"""General knowledge of programmers' words: which are filler or not English, and which mean the same."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources

from homein.index.terms import terms_of

LONGEST_PHRASE = 4


def _lines(name: str) -> list[str]:
    text = resources.files("homein.ranking").joinpath("data", name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def filler() -> frozenset[int]:
    return frozenset(terms_of(" ".join(_lines("filler.txt"))))


@cache
def other_languages() -> frozenset[str]:
    return frozenset(" ".join(_lines("other_languages.txt")).split())


@cache
def _synonyms() -> dict[tuple[int, ...], list[str]]:
    table: dict[tuple[int, ...], list[str]] = {}
    for line in _lines("synonyms.txt"):
        group = line.split(", ")
        for entry in group:
            terms = tuple(terms_of(entry))
            if len(terms) == len(entry.split()):  # "log in" without its glue word would be "log"
                table.setdefault(terms, []).extend(other.replace(" ", "") for other in group if other != entry)
    return table


def synonyms_in(terms: Sequence[int]) -> Iterator[tuple[int, int, list[str]]]:
    """Each known word or phrase in a run of terms: its start, its end, and other words for it."""
    table = _synonyms()
    for start in range(len(terms)):
        for end in range(min(len(terms), start + LONGEST_PHRASE), start, -1):
            if others := table.get(tuple(terms[start:end])):
                yield start, end, list(dict.fromkeys(others))
                break
