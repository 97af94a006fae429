"""`find`: every line that holds a literal or matches a regex, read from disk so that it needs no index."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

import regex

from homein.control import Control
from homein.errors import HomeinError
from homein.index.contents import Document
from homein.lookup.answer import Answer
from homein.reply.candidate import Candidate, Page, Stop
from homein.reply.files import FileCache
from homein.result import Match, Tally
from homein.sessions.state import Unfinished
from homein.workspace import MASK, FileReader, Kind, PathFilter, Unreadable, kind_of, mask, may_contain

REGEX_SECONDS = 2.0  # on one file
SEARCH_SECONDS = 45.0  # hosts give up at 60
MAX_UNROLLED = 100_000  # the regex module unrolls counted repeats, at about 300 bytes a step
MAX_TEXT = 160
MAX_SKIPPED = 3
SHARE_BESIDE_SEARCH = 0.6  # of the room
PARSED_FILES = 150  # definitions are looked for in this many files
_SLASHED = regex.compile(r"/(.+)/(i?)", regex.S)
_REPEAT = regex.compile(r"(\)|#[^{]*)?\{(\d{1,12})")  # a comment may stand between a group and its count
_KIND_ORDER = {Kind.SOURCE: 0, Kind.CONFIG: 1, Kind.TEST: 2, Kind.EXAMPLE: 3, Kind.DOCS: 4}


def _unrolled_size(source: str) -> int:
    """An upper bound: it takes every repeated group to hold all the rest."""
    repeats = [(bool(group), int(count)) for group, count in _REPEAT.findall(regex.sub(r"\s", "", source))]
    atoms = len(source) + sum(count for is_group, count in repeats if not is_group)
    return atoms * math.prod(max(count, 1) for is_group, count in repeats if is_group)


class Pattern:
    """A literal, or a regex between slashes with an optional `i`. It matches within one line."""

    def __init__(self, written: str) -> None:
        self.written = written
        slashed = _SLASHED.fullmatch(written)
        self.literal = "" if slashed else written
        self._unmasked = max(self.literal.split(MASK), key=len)
        if "\n" in self.literal:
            raise HomeinError("`find` matches within one line. Give one line of the text.")
        if slashed and _unrolled_size(slashed[1]) > MAX_UNROLLED:
            raise HomeinError(f"The regex {written[:80]} has repeat counts that are too large. Use + or * instead.")
        try:
            flags = regex.M | (regex.I if slashed and slashed[2] else 0)
            self._regex = regex.compile(slashed[1] if slashed else "", flags, cache_pattern=False)
        except (regex.error, RecursionError, OverflowError) as error:
            raise HomeinError(
                f"{written[:80]} is not a valid regex: {error}. Without the slashes it is a literal."
            ) from None

    def may_be_in(self, data: bytes) -> bool:
        """False only if a file cannot match. A mask in a literal stands for other bytes on disk."""
        return not self._unmasked or may_contain(data, self._unmasked)

    def search(self, text: str, start: int = 0, end: int | None = None) -> tuple[int, int] | None:
        if self.literal:
            at = text.find(self.literal, start, end)
            return (at, at + len(self.literal)) if at >= 0 else None
        try:
            found = self._regex.search(text, start, len(text) if end is None else end, timeout=REGEX_SECONDS)
        except (TimeoutError, MemoryError):
            raise self.too_slow() from None
        return found.span() if found else None

    def too_slow(self) -> HomeinError:
        return HomeinError(
            f"Searching for {self.written[:80]} takes too long. Simplify it, or narrow it with `patterns`."
        )

    def lines_in(self, text: str) -> Iterator[int]:
        at, line = 0, 1
        deadline = time.thread_time() + 2 * REGEX_SECONDS
        while at < len(text) and (span := self.search(text, at)):
            start = text.rfind("\n", 0, span[0]) + 1
            end = end if (end := text.find("\n", span[0])) >= 0 else len(text)
            line += text.count("\n", at, start)
            if start < len(text) and (span[1] <= end or self.search(text, start, end)):
                yield line
            at, line = end + 1, line + 1
            if not self.literal and time.thread_time() > deadline:
                raise self.too_slow()


@dataclass(frozen=True)
class Findings:
    """Every hit, in the order in which pages show them."""

    patterns: Sequence[Pattern]
    hits: Sequence[tuple[str, int]]
    tallies: Sequence[Tally]
    skipped: dict[str, str]

    @property
    def fruitful(self) -> list[str]:
        """The patterns that later pages need. One without a hit may be a secret, and is not stored."""
        return [pattern.written for pattern, tally in zip(self.patterns, self.tallies, strict=True) if tally.lines]


def scan(files: FileCache, patterns: Sequence[Pattern], paths: PathFilter, control: Control) -> Findings:
    """Searches the masked text of every listed file."""
    lines: dict[str, set[int]] = {}
    counts = [[0, 0] for _ in patterns]
    skipped: dict[str, str] = {}
    deadline = time.monotonic() + SEARCH_SECONDS
    project, listed = files.project, files.listing.files
    with project.turn_to_read(), closing(FileReader(project.root)) as reader:
        for done, path in enumerate(filter(paths.allows, listed) if paths.active else listed):
            if done % 500 == 0:
                control.check_cancelled()
                control.progress(done, len(listed), "finding")
            if time.monotonic() > deadline:
                raise patterns[0].too_slow()
            try:
                data = reader.read(path)
                possible = [at for at, item in enumerate(patterns) if item.may_be_in(data)]
                text = project.searchable_text(path, data) if possible else ""
            except Unreadable as error:
                if error.reason == "unreadable":
                    skipped[path] = error.reason
                continue
            for at in possible:
                if found := list(patterns[at].lines_in(text)):
                    lines.setdefault(path, set()).update(found)
                    counts[at] = [counts[at][0] + len(found), counts[at][1] + 1]
    if not lines:  # say what was left out, lest "none" be taken for certain
        unread = (item for item in files.listing.skipped.items() if item[1] in ("too large", "unreadable"))
        skipped |= {path: reason for path, reason in sorted(unread) if paths.allows(path)}
    tallies = [
        Tally(pattern.written if hits else mask(pattern.written), hits, holders)
        for pattern, (hits, holders) in zip(patterns, counts, strict=True)
    ]
    return Findings(patterns, _ordered(files, patterns, lines), tallies, dict(list(skipped.items())[:MAX_SKIPPED]))


def reading_order(path: str) -> tuple[int, str]:
    """Source first, then configuration, tests and docs."""
    return _KIND_ORDER.get(kind_of(path), len(_KIND_ORDER)), path


def _ordered(files: FileCache, patterns: Sequence[Pattern], lines: dict[str, set[int]]) -> list[tuple[str, int]]:
    """Files with a definition first, then source before tests and docs; in a file, definitions first."""
    paths = sorted(lines, key=reading_order)
    defined = {
        path: found
        for path in paths[:PARSED_FILES]
        if _defines_on(files, path, lines[path]) and (document := files.document(path))
        if (found := _definition_lines(document, patterns) & lines[path])
    }
    paths.sort(key=lambda path: path not in defined)
    return [
        (path, line)
        for path in paths
        for line in sorted(lines[path], key=lambda n: (n not in defined.get(path, ()), n))
    ]


def _defines_on(files: FileCache, path: str, lines: set[int]) -> bool:
    """Whether anything is defined on one of the lines, which is known without decoding the file."""
    try:
        return any(definition.line in lines for definition in files.project.facts(path).definitions)
    except Unreadable:
        return False


def _definition_lines(document: Document, patterns: Sequence[Pattern]) -> set[int]:
    """The lines that define what a pattern matches, and not merely a longer name."""
    found = set()
    for definition in document.facts.definitions:
        if definition.kind != "section":
            for pattern in patterns:
                text = document.lines[definition.line - 1]
                span = pattern.search(text)
                if span and definition.name in regex.findall(r"[\w$]+[?!]?|[\w$]+", text[span[0] : span[1]]):
                    found.add(definition.line)
    return found


def find(asked: Unfinished, files: FileCache, control: Control) -> Answer | None:
    if not asked.find:
        return None
    findings = scan(files, list(map(Pattern, asked.find)), PathFilter(asked.patterns, asked.excludes), control)

    def rest(stop: Stop | None) -> dict[str, object]:
        if stop and stop.position < len(findings.hits):
            return {"find": findings.fruitful, "find_offset": stop.position}
        return {"find": [], "find_offset": 0}

    totals = {"total_matches": len(findings.hits), "matches_before": asked.find_offset, "tallies": findings.tallies}
    page = Page(_candidates(findings, asked.find_offset, files), SHARE_BESIDE_SEARCH)
    return Answer(page, rest, totals, skipped=findings.skipped)


def _candidates(findings: Findings, offset: int, files: FileCache) -> Iterator[Candidate]:
    """The hits from `offset` on. A file is read again only when the page gets to it."""
    path_before, defined = "", set[int]()
    for position, (path, line) in enumerate(findings.hits[offset:], offset):
        document = files.document(path)
        text = document.lines[line - 1] if document and line <= len(document.lines) else ""
        span = next(filter(None, (pattern.search(text) for pattern in findings.patterns)), None)
        if document and span:  # else the file was edited during this call
            if path != path_before:
                path_before, defined = path, _definition_lines(document, findings.patterns)
            match = Match(
                path, line, document.symbol_around(line, line), _around(text, span, MAX_TEXT), line in defined
            )
            yield Candidate(path, line, line, "hit", position=position, match=match)


def _around(line: str, span: tuple[int, int], width: int) -> str:
    if len(line.strip()) <= width:
        return line.strip()
    start = max(0, min(span[0] - width // 3, len(line) - width))
    end = start + width
    return ("…" if line[:start].strip() else "") + line[start:end].strip() + ("…" if line[end:].strip() else "")
