"""Keywords: the places that a name or a literal string means, matched exactly and then nearly."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from homein.index.snapshot import Snapshot
from homein.index.terms import terms_of
from homein.loop.shelf import Shelf
from homein.workspace import Kind

MAX_PINS = 3  # for one keyword
MAX_FILES_FOR_LITERAL = 25
Likelihood = Callable[[str, int, int], tuple[float, float]]  # of a file, and of some lines in it


@dataclass(frozen=True)
class Pin:
    """Lines that a keyword names."""

    path: str
    start: int
    end: int
    keyword: str
    is_definition: bool


def defining(keyword: str, snapshot: Snapshot, allows: Callable[[str], bool]) -> list[Pin]:
    """The definitions of a plain or qualified name. Real ones in the source hide prototypes and those in tests."""
    qualified = "." + re.sub(r"::|#|->", ".", keyword.removesuffix("()"))
    name = qualified.rpartition(".")[2]
    found = [
        (path, item)
        for path, item in (snapshot.definitions(name) if name else ())
        if allows(path) and item.kind != "section"
        if f".{path.rpartition('.')[0]}.{item.qualified}".replace("/", ".").lower().endswith(qualified.lower())
    ]
    found = [(path, item) for path, item in found if item.name == name] or found
    found = [(path, item) for path, item in found if snapshot.files[path].kind == Kind.SOURCE] or found
    found = [(path, item) for path, item in found if item.kind not in ("declaration", "variable")] or found
    return [Pin(path, item.start, item.end, item.name, is_definition=True) for path, item in found]


class Pinner:
    """Finds a keyword's places, the likeliest first."""

    def __init__(self, snapshot: Snapshot, shelf: Shelf, allows: Callable[[str], bool], likelihood: Likelihood) -> None:
        self._snapshot = snapshot
        self._shelf = shelf
        self._allows = allows
        self._likelihood = likelihood
        self.notes: list[str] = []

    def pins_of(self, keyword: str) -> list[Pin]:
        pins = self._defined(keyword) or self.literal(keyword)
        if not pins and not self._snapshot.pending and re.fullmatch(r"[\w.:]+", keyword):
            near = self._snapshot.near_names(re.split(r"[.:]", keyword)[-1], 1, any_start=True)
            if pins := self._defined(near[0]) if near else []:
                self.notes.append(f"nothing is called {keyword}; the nearest name is {pins[0].keyword}")
        return pins[:MAX_PINS]

    def _defined(self, keyword: str) -> list[Pin]:
        pins = defining(keyword, self._snapshot, self._allows)
        return sorted(pins, key=lambda pin: self._likelihood(pin.path, pin.start, pin.end), reverse=True)

    def literal(self, keyword: str) -> list[Pin]:
        """The best line of each file that has the string, unsent ones first."""
        snapshot, terms = self._snapshot, terms_of(keyword)
        holders = snapshot.containing(min(terms, key=snapshot.frequency)) if terms else sorted(snapshot.files)
        if len(terms) > 2:
            holders = [path for path in holders if self._has_all(path, terms)]
        paths = sorted(filter(self._allows, holders), key=lambda path: self._likelihood(path, 0, 0)[0], reverse=True)
        pins: list[Pin] = []
        for path in paths[:MAX_FILES_FOR_LITERAL]:
            document, delivered = self._shelf.document(path), self._shelf.delivered(path)
            lines = [number for number, line in enumerate(document.lines if document else (), 1) if keyword in line]
            if lines:
                best = max(lines[:200], key=lambda line: (line not in delivered, self._likelihood(path, line, line)))
                pins.append(Pin(path, best, best, keyword, is_definition=False))
            if len(pins) > MAX_PINS:
                break
        return sorted(pins, key=lambda pin: pin.start in self._shelf.delivered(pin.path))

    def _has_all(self, path: str, terms: list[int]) -> bool:
        """But for the first and the last, which may be parts of longer words in the file."""
        facts = self._snapshot.facts(path)
        return facts is not None and all(term in facts.vocabulary for term in terms[1:-1])
