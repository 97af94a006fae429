"""Keywords: the places that a name or a literal string means, matched exactly and then nearly."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from homein.index.snapshot import Snapshot
from homein.index.terms import terms_of
from homein.remarks import Remark
from homein.reply.files import FileCache
from homein.reply.sent import SentLines
from homein.workspace import Kind

MAX_SPANS = 3  # for one keyword
MAX_FILES_FOR_LITERAL = 25
Likelihood = Callable[[str, int, int], tuple[float, float]]  # of a file, and of some lines in it


@dataclass(frozen=True)
class NamedSpan:
    """Lines that a keyword names."""

    path: str
    start: int
    end: int
    keyword: str
    is_definition: bool


def defining(keyword: str, snapshot: Snapshot, allows: Callable[[str], bool]) -> list[NamedSpan]:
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
    return [NamedSpan(path, item.start, item.end, item.name, is_definition=True) for path, item in found]


@dataclass(frozen=True)
class KeywordFinder:
    """Finds a keyword's places, the likeliest first."""

    snapshot: Snapshot
    files: FileCache
    sent: SentLines
    allows: Callable[[str], bool]
    likelihood: Likelihood = lambda *_: (0, 0)

    def spans_of(self, keyword: str) -> tuple[list[NamedSpan], list[Remark]]:
        spans = self._defined(keyword) or self.literal(keyword)
        if not spans and not self.snapshot.pending and re.fullmatch(r"[\w.:]+", keyword):
            near = self.snapshot.near_names(re.split(r"[.:]", keyword)[-1], 1, any_start=True)
            if spans := self._defined(near[0]) if near else []:
                return spans[:MAX_SPANS], [Remark("nearest_name", keyword=keyword, nearest=spans[0].keyword)]
        return spans[:MAX_SPANS], []

    def _defined(self, keyword: str) -> list[NamedSpan]:
        spans = defining(keyword, self.snapshot, self.allows)
        return sorted(spans, key=lambda span: self.likelihood(span.path, span.start, span.end), reverse=True)

    def literal(self, keyword: str) -> list[NamedSpan]:
        """The best line of each file that has the string, unsent ones first."""
        snapshot, terms = self.snapshot, terms_of(keyword)
        holders = snapshot.containing(min(terms, key=snapshot.frequency)) if terms else sorted(snapshot.files)
        if len(terms) > 2:
            holders = [path for path in holders if self._has_all(path, terms)]
        paths = sorted(filter(self.allows, holders), key=lambda path: self.likelihood(path, 0, 0)[0], reverse=True)
        spans: list[NamedSpan] = []
        for path in paths[:MAX_FILES_FOR_LITERAL]:
            document, delivered = self.files.document(path), self.sent.delivered(path)
            lines = [number for number, line in enumerate(document.lines if document else (), 1) if keyword in line]
            if lines:
                best = max(lines[:200], key=lambda line: (line not in delivered, self.likelihood(path, line, line)))
                spans.append(NamedSpan(path, best, best, keyword, is_definition=False))
            if len(spans) > MAX_SPANS:
                break
        return sorted(spans, key=lambda span: span.start in self.sent.delivered(span.path))

    def _has_all(self, path: str, terms: list[int]) -> bool:
        """But for the first and the last, which may be parts of longer words in the file."""
        facts = self.snapshot.facts(path)
        return facts is not None and all(term in facts.vocabulary for term in terms[1:-1])
