"""`read`: a path, a range, a symbol of a file, or a bare symbol."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from rapidfuzz import fuzz, process

from homein.control import Control
from homein.errors import HomeinError
from homein.index.contents import Document
from homein.index.snapshot import Snapshot
from homein.loop.finding import Pattern, scan
from homein.loop.parcel import Parcel
from homein.loop.result import Outline
from homein.loop.shelf import Shelf
from homein.syntax import Definition
from homein.workspace import Kind, PathFilter, Workspace, kind_of, mask

MAX_NAMESAKES = 3  # of a bare symbol, sent together
MAX_LISTED = 12
MAX_FILES_PARSED = 200
OUTLINE_FRAME_TOKENS = 25
MAX_UNSPLIT_TOKENS = 400
_RANGE = re.compile(r"(?P<path>.+?)(?::|#L)(?P<start>\d{1,9})(?:\s*(?P<dash>[-–:])\s*L?(?P<end>\d{0,9}))?\s*", re.S)
_SYMBOL_MARK = re.compile(r"#|::?")
_SYMBOL = re.compile(r"[\w$]+(?:(?:\.|::|#|:|->)[\w$]+)*[?!]?")


@dataclass(frozen=True)
class Passage:
    """Lines that were asked for."""

    document: Document
    start: int
    end: int
    symbol: str = ""
    may_outline: bool = False

    @property
    def target(self) -> str:
        return f"{self.document.path}:{self.start}-{self.end}"


@dataclass
class Lookup:
    """What the targets of a call turned out to mean."""

    passages: list[tuple[str, Passage]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    ambiguous: bool = False


def located(typed: str, workspace: Workspace, notes: list[str]) -> str | None:
    """None, with a note, for a path outside the root: one wrong path does not cost the others their answer."""
    try:
        return workspace.locate(typed)
    except HomeinError as error:
        notes.append(mask(str(error)))
        return None


def nearest_path(path: str, paths: Collection[str]) -> str | None:
    """The listed path that a wrong one most likely means."""
    name = path.rpartition("/")[2].lower()
    namesakes = [other for other in paths if other.rpartition("/")[2].lower() == name]
    best = process.extractOne(path, sorted(namesakes or paths), scorer=fuzz.ratio, score_cutoff=0 if namesakes else 50)
    return best[0] if best else None


def missing_note(path: str, paths: Collection[str]) -> str:
    nearest = nearest_path(path, paths)
    return f"{mask(path)[:200]} does not exist" + (f"; the nearest path is {nearest}" if nearest else "")


def _normal(symbol: str) -> str:
    return re.sub(r"::|#|:|->", ".", symbol.strip().removesuffix("()"))


def definitions_named(document: Document, symbol: str) -> list[Definition]:
    """The definitions that a plain or qualified name means, in its own letter case if there are any."""
    wanted = "." + _normal(symbol)
    module = "." + re.sub(r"(?:/(?:__init__|index|mod))?\.\w+$", "", document.path).replace("/", ".")
    definitions = document.facts.definitions
    for fold in (str, str.lower):
        found = [
            item
            for item in definitions
            if item.name == symbol or fold(f"{module}.{item.qualified}").endswith(fold(wanted))
        ]
        if found:
            return [item for item in found if item.kind != "declaration"] or found
    return []


class Reader:
    """Turns targets into passages. It never waits for a first index."""

    def __init__(self, shelf: Shelf, control: Control) -> None:
        self._shelf = shelf
        self._control = control
        self.lookup = Lookup()

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        return self._shelf.project.completed(self._control)

    def resolve(self, target: str) -> None:
        passages = self._passages(target)
        self.lookup.passages += [(target if len(passages) == 1 else passage.target, passage) for passage in passages]

    def _passages(self, target: str) -> list[Passage]:
        whole = located(target, self._shelf.project.workspace, self.lookup.notes)
        if whole is None:
            return []
        if whole not in self._shelf.listing.files:
            if ranged := _RANGE.fullmatch(target):
                start, end = int(ranged["start"]), ranged["end"]
                if ranged["dash"] == ":" and int(end or 0) < start:  # a compiler's line and column
                    end = None
                document = self._open(ranged["path"])
                return self._lines(document, start, end) if document else []
            if parts := self._path_and_symbol(target):
                document = self._open(parts[0])
                return self._symbol_in(document, parts[1].strip()) if document else []
            is_name = _SYMBOL.fullmatch(target.strip().removesuffix("()")) and not self._shelf.why_skipped(whole)
            if is_name and (found := self._bare_symbol(target.strip())) is not None:
                return found
        document = self._open(target)
        if document and not document.lines:
            self.lookup.notes.append(f"{document.path} is empty")
        return [Passage(document, 1, len(document.lines), may_outline=True)] if document and document.lines else []

    def _path_and_symbol(self, target: str) -> tuple[str, str] | None:
        """Paths may hold `#` and `:` too, so a split that gives a listed file comes first."""
        splits = [(target[: mark.start()], target[mark.end() :]) for mark in _SYMBOL_MARK.finditer(target)]
        listed = (split for split in splits if split[0].removeprefix("./") in self._shelf.listing.files)
        if found := next(listed, None):
            return found
        if not splits or _SYMBOL.fullmatch(target.strip().removesuffix("()")):
            return None
        path, mark, symbol = target.rpartition("#")
        return (path, symbol) if mark else splits[0]

    def _open(self, typed: str) -> Document | None:
        shelf = self._shelf
        files = shelf.listing.files
        path = located(typed, shelf.project.workspace, self.lookup.notes)
        if path is None:
            return None
        if path in files:
            document = shelf.document(path)
            if document is None:
                self.lookup.skipped[path] = shelf.unreadable[path]
            return document
        folder = path + "/" if path else ""
        if inside := sorted(
            {folder + re.sub("/.*", "/", other[len(folder) :]) for other in files if other.startswith(folder)}
        ):
            names = ", ".join(other[len(folder) :] for other in inside[: 4 * MAX_LISTED])
            self.lookup.notes.append(f"{path or '.'} is a folder of {len(inside)}: {names}")
        elif reason := shelf.why_skipped(path):
            self.lookup.skipped[path] = reason
        elif len(ends := [other for other in files if other.endswith("/" + path)]) == 1:
            return self._open(ends[0])
        else:
            self.lookup.notes.append(missing_note(path, files))
        return None

    def _lines(self, document: Document, start: int, end: str | None) -> list[Passage]:
        count, facts = len(document.lines), document.facts
        first, last = sorted((max(start, 1), max(int(end), 1) if end else max(start, count if end == "" else 1)))
        if first > count:
            self.lookup.notes.append(f"{document.path} has only {count} lines")
            return []
        if end is None and len(facts.chunk_rows):  # one line stands for the chunk around it
            chunk = facts.chunk(facts.chunk_at(first))
            first, last = min(first, chunk.start), max(last, chunk.end)
        if last > count:
            self.lookup.notes.append(f"{document.path} ends at line {count}")
        around = facts.enclosing(first)
        last = min(last, count)
        return [Passage(document, first, last, around.qualified if around and last <= around.end else "")]

    def _symbol_in(self, document: Document, symbol: str) -> list[Passage]:
        found = definitions_named(document, symbol)
        if not found:
            names = [item.qualified for item in document.facts.definitions]
            near = process.extractOne(_normal(symbol), names, scorer=fuzz.WRatio, score_cutoff=60)
            self.lookup.notes.append(
                f"{document.path} defines no {mask(symbol)[:80]}" + (f"; it has {near[0]}" if near else "")
            )
        return [_passage(document, item) for item in found[:MAX_LISTED]]

    def _bare_symbol(self, symbol: str) -> list[Passage] | None:
        """None if nothing has that name, so that it may still be a path."""
        name = _normal(symbol).rpartition(".")[2]
        snapshot = self._snapshot
        if snapshot:
            paths = snapshot.holders("defines", name)
        else:
            hits = scan(self._shelf, [Pattern(name)], PathFilter(), self._control).hits
            paths = list(dict.fromkeys(path for path, _ in hits))
        documents = filter(None, map(self._shelf.document, paths[:MAX_FILES_PARSED]))
        found = [
            (document, item)
            for document in documents
            for item in definitions_named(document, symbol)
            if item.kind != "section"
        ]
        found = [(document, item) for document, item in found if item.name == name] or found
        found = [(document, item) for document, item in found if kind_of(document.path) == Kind.SOURCE] or found
        found = [(document, item) for document, item in found if item.kind not in ("variable", "declaration")] or found
        if not found:
            if self._may_be_path(symbol):
                return None
            near = snapshot.near_names(name, any_start=True) if snapshot else []
            spelled = [item.name for other in near if snapshot for _, item in snapshot.definitions(other, 1)[:1]]
            doubt = f" in the first {MAX_FILES_PARSED} files that hold it" * (len(paths) > MAX_FILES_PARSED)
            self.lookup.notes.append(
                f"nothing is defined as {mask(symbol)[:80]}{doubt}" + f"; near: {', '.join(spelled)}" * bool(spelled)
            )
        elif len({document.path for document, _ in found}) > 1:
            self.lookup.ambiguous = True
            question = f"{symbol} has {len(found)} definitions. Which one is meant"
            if len(found) > MAX_NAMESAKES:
                places = ", ".join(f"{document.path}#{item.qualified}" for document, item in found[:MAX_LISTED])
                self.lookup.notes.append(f"{question}: {places}?")
                return []
            self.lookup.notes.append(f"{question}?")
        return [_passage(document, item) for document, item in found[:MAX_LISTED]]

    def _may_be_path(self, symbol: str) -> bool:
        suffix = symbol.partition(".")[2].rpartition(".")[2]
        return (suffix.islower() and len(suffix) <= 4) or any(
            f"/{path}".endswith(f"/{symbol}") or path.startswith(f"{symbol}/") for path in self._shelf.listing.files
        )


def _passage(document: Document, definition: Definition) -> Passage:
    end = min(definition.end, len(document.lines))
    return Passage(document, definition.start, end, definition.qualified, may_outline=definition.kind != "function")


def pack(
    passages: Sequence[tuple[str, Passage]], parcel: Parcel, offset: int, *, resend: bool
) -> tuple[list[Outline], list[str], int]:
    """Packs passages in order. Returns the outlines, the targets left, and where the first one's outline goes on."""
    outlines: list[Outline] = []
    for at, (target, passage) in enumerate(passages):
        document, start, end = passage.document, passage.start, passage.end
        later = [target for target, _ in passages[at + 1 :]]
        entries = _entries(passage, parcel.width)
        # What would fit a reply of its own is left to `more`: an outline would cost the host another call.
        if len(entries) > 1 and (offset or not parcel.fits(document, start, end, "", parcel.capacity, resend=resend)):
            shown = _taken(entries[offset:], parcel, OUTLINE_FRAME_TOKENS + parcel.price(document.path))
            offset += len(shown)
            if shown:
                outlines.append(Outline(document.path, start, end, shown, len(entries) - offset))
            if offset < len(entries):
                return outlines, [target, *later], offset
        elif at and _is_better_whole_later(passage, parcel, resend=resend):
            return outlines, [target, *later], 0
        elif (last := parcel.add_start(document, start, end, passage.symbol, resend=resend)) < end:
            return outlines, [target if last < start else f"{document.path}:{last + 1}-{end}", *later], 0
        offset = 0
    return outlines, [], 0


def _is_better_whole_later(passage: Passage, parcel: Parcel, *, resend: bool) -> bool:
    """A short passage is not split between two pages."""
    fits = partial(parcel.fits, passage.document, passage.start, passage.end, passage.symbol, resend=resend)
    return not fits(parcel.room) and fits(min(parcel.capacity, MAX_UNSPLIT_TOKENS))


def _entries(passage: Passage, width: int) -> list[tuple[int, int, str]]:
    """The definitions inside a passage, if it may come as an outline."""
    return [
        (item.start, item.end, item.qualified.removeprefix(passage.symbol + ".")[:width])
        for item in (passage.document.facts.definitions if passage.may_outline else ())
        if passage.start <= item.start <= passage.end and item.qualified != passage.symbol and item.kind != "variable"
    ]


def _taken(entries: list[tuple[int, int, str]], parcel: Parcel, frame: int) -> list[tuple[int, int, str]]:
    for count, entry in enumerate(entries):
        if not parcel.spend(parcel.price("{}-{} {}\n".format(*entry)) + frame * (not count)):
            return entries[:count]
    return entries
