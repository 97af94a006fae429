"""`read`: a path, a range, a symbol of a file, or a bare symbol."""

import re
from dataclasses import replace
from functools import cached_property

from rapidfuzz import fuzz, process

from homein.control import Control
from homein.index.contents import Document
from homein.index.snapshot import Snapshot
from homein.lookup.answer import Answer
from homein.lookup.find import Pattern, scan
from homein.lookup.paths import located, missing
from homein.lookup.rows import starts_with_span
from homein.remarks import Remark
from homein.reply.blocks import MAX_BLOCK_REACH, block_end
from homein.reply.candidate import Candidate, Page, Stop
from homein.reply.files import FileCache
from homein.sessions.state import Unfinished
from homein.syntax import Definition
from homein.workspace import Kind, PathFilter, kind_of, mask

MAX_NAMESAKES = 3  # of a bare symbol, sent together
MAX_LISTED = 12
MAX_FILES_PARSED = 200
_RANGE = re.compile(r"(?P<path>.+?)(?::|#L)(?P<start>\d{1,9})(?:\s*(?P<dash>[-–:])\s*L?(?P<end>\d{0,9}))?\s*", re.S)
_SYMBOL_MARK = re.compile(r"#|::?")
_OPERATOR = r"(?:\(\)|\[\]=?|[-+*/%^&|~!=<>]{1,3})"
_SYMBOL = re.compile(rf"[\w$]+(?:(?:\.|::|#|:|->)[\w$]+)*(?:[?!=]|(?<=operator) ?{_OPERATOR}|[#.](?!\*){_OPERATOR})?")


def read(asked: Unfinished, files: FileCache, control: Control) -> Answer | None:
    if not asked.read:
        return None
    reader = _Reader(files, control)
    targets: list[str] = []  # a symbol stays a symbol, so that a later page follows it through edits
    candidates: list[Candidate] = []
    for target in asked.read:
        passages = reader.passages(target)
        targets += [target] if len(passages) == 1 else [f"{item.path}:{item.start}-{item.end}" for item in passages]
        candidates += passages

    def rest(stop: Stop | None) -> dict[str, object]:
        left = targets[stop.position :] if stop else []
        if stop and stop.last_line >= (first := candidates[stop.position]).start:
            left[0] = f"{first.path}:{stop.last_line + 1}-{first.end}"
        return {"read": left, "outline_offset": stop.entries if stop else 0}

    placed = [replace(candidate, position=position) for position, candidate in enumerate(candidates)]
    page = Page(placed, resend=asked.resend, entries_before=asked.outline_offset)
    return Answer(page, rest, notes=reader.notes, skipped=reader.skipped, is_ambiguous=reader.is_ambiguous)


def _normal(symbol: str) -> str:
    bare = re.sub(r"(?<!operator)\(\)$|(?<=operator) (?=\W)", "", symbol.strip())
    return re.sub(r"::|#|:|->(?=[\w$])", ".", bare)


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
    # A companion object or a named extension holds members that it does not qualify.
    scope, _, name = wanted.rpartition(".")
    holders = [item for item in definitions if item.kind == "module" and f".{item.qualified}".endswith(scope or " ")]
    return [item for item in definitions if item.name == name and any(h.start <= item.line <= h.end for h in holders)]


class _Reader:
    """Turns targets into passages. It never waits for a first index."""

    def __init__(self, files: FileCache, control: Control) -> None:
        self._files = files
        self._control = control
        self.notes: list[Remark] = []
        self.skipped: dict[str, str] = {}
        self.is_ambiguous = False

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        return self._files.project.completed(self._control)

    def passages(self, target: str) -> list[Candidate]:
        whole = located(target, self._files)
        if isinstance(whole, Remark):
            self.notes.append(whole)
            return []
        if whole not in self._files.listing.files:
            if ranged := _RANGE.fullmatch(target):
                start, end = int(ranged["start"]), ranged["end"]
                if ranged["dash"] == ":" and int(end or 0) < start:  # a compiler's line and column
                    end = None
                document = self._open(ranged["path"])
                return self._lines(document, start, end) if document else []
            if parts := self._path_and_symbol(target):
                document = self._open(parts[0])
                return self._symbol_in(document, parts[1].strip()) if document else []
            is_name = _SYMBOL.fullmatch(target.strip().removesuffix("()")) and not self._files.why_skipped(whole)
            if is_name and (found := self._bare_symbol(target.strip())) is not None:
                return found
        document = self._open(target)
        if document and not document.lines:
            self.notes.append(Remark("empty_file", path=document.path))
        return [_outlined(document, 1, len(document.lines), "")] if document and document.lines else []

    def _path_and_symbol(self, target: str) -> tuple[str, str] | None:
        """Paths may hold `#` and `:` too, so a split that gives a listed file comes first."""
        splits = [(target[: mark.start()], target[mark.end() :]) for mark in _SYMBOL_MARK.finditer(target)]
        listed = (split for split in splits if split[0].removeprefix("./") in self._files.listing.files)
        if found := next(listed, None):
            return found
        if not splits or starts_with_span(target) or _SYMBOL.fullmatch(target.strip().removesuffix("()")):
            return None
        path, mark, symbol = target.rpartition("#")
        return (path, symbol) if mark else splits[0]

    def _open(self, typed: str) -> Document | None:
        listed, path = self._files.listing.files, located(typed, self._files)
        if isinstance(path, Remark):
            self.notes.append(path)
            return None
        if path in listed:
            document = self._files.document(path)
            if document is None:
                self.skipped[path] = self._files.unreadable[path]
            return document
        folder = path + "/" if path else ""
        if inside := sorted({re.sub("/.*", "/", other[len(folder) :]) for other in listed if other.startswith(folder)}):
            self.notes.append(Remark("folder", path=path or ".", count=len(inside), names=inside[: 4 * MAX_LISTED]))
        elif reason := self._files.why_skipped(path):
            self.skipped[path] = reason
        elif len(ends := [other for other in listed if other.endswith("/" + path)]) == 1:
            return self._open(ends[0])
        elif span := starts_with_span(typed):
            self.notes.append(Remark("not_listed", span=span))
        else:
            self.notes.append(missing(path, listed))
        return None

    def _lines(self, document: Document, start: int, end: str | None) -> list[Candidate]:
        count, facts = len(document.lines), document.facts
        first, last = sorted((max(start, 1), max(int(end), 1) if end else max(start, count if end == "" else 1)))
        if first > count:
            self.notes.append(Remark("starts_past_end", path=document.path, count=count))
            return []
        function = None
        if end is None and len(facts.chunk_rows):  # one line stands for the chunk around it
            chunk = facts.chunk(facts.chunk_at(first))
            first, last = min(first, chunk.start), max(last, chunk.end)
            if function := facts.function_around(chunk):
                last = block_end(document.lines, function, first, last, last, last + MAX_BLOCK_REACH)
        if last > count:
            self.notes.append(Remark("ends_past_end", path=document.path, count=count))
        around = facts.enclosing(first)
        last = min(last, count)
        symbol = around.qualified if around and last <= around.end else ""
        return [Candidate(document.path, first, last, "asked", symbol=symbol, function=function)]

    def _symbol_in(self, document: Document, symbol: str) -> list[Candidate]:
        found = definitions_named(document, symbol)
        if not found:
            names = [item.qualified for item in document.facts.definitions]
            near = process.extractOne(_normal(symbol), names, scorer=fuzz.WRatio, score_cutoff=60)
            self.notes.append(Remark("not_in_file", path=document.path, symbol=mask(symbol), near=near and near[0]))
        return [_passage(document, item) for item in found[:MAX_LISTED]]

    def _bare_symbol(self, symbol: str) -> list[Candidate] | None:
        """None if nothing has that name, so that it may still be a path."""
        name = _normal(symbol).rpartition(".")[2]
        snapshot = self._snapshot
        if snapshot:
            paths = snapshot.holders("defines", name)
        else:
            hits = scan(self._files, list(map(Pattern, _spellings(name))), PathFilter(), self._control).hits
            paths = list(dict.fromkeys(path for path, _ in hits))
        documents = filter(None, map(self._files.document, paths[:MAX_FILES_PARSED]))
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
            searched = MAX_FILES_PARSED if len(paths) > MAX_FILES_PARSED else 0
            self.notes.append(Remark("not_defined", symbol=mask(symbol), searched=searched, near=spelled))
        elif len({document.path for document, _ in found}) > 1:
            self.is_ambiguous = True
            too_many = found[:MAX_LISTED] if len(found) > MAX_NAMESAKES else []
            targets = [f"{document.path}#{item.qualified}" for document, item in too_many]
            self.notes.append(Remark("namesakes", symbol=symbol, count=len(found), targets=targets))
            if too_many:
                return []
        return [_passage(document, item) for document, item in found[:MAX_LISTED]]

    def _may_be_path(self, symbol: str) -> bool:
        suffix = symbol.partition(".")[2].rpartition(".")[2]
        return (suffix.islower() and len(suffix) <= 4) or any(
            f"/{path}".endswith(f"/{symbol}") or path.startswith(f"{symbol}/") for path in self._files.listing.files
        )


def _spellings(name: str) -> set[str]:
    """What a file holds if it defines a name: an accessor may be made from a field, and an operator has spaces."""
    if accessor := re.fullmatch(r"(?:get|set|is)([A-Z])(\w+)", name):
        return {name, accessor[1].lower() + accessor[2]}
    return {re.sub(r"^operator(?=\W)", "", name)}


def _passage(document: Document, definition: Definition) -> Candidate:
    end = min(definition.end, len(document.lines))
    if definition.kind == "function":
        return Candidate(document.path, definition.start, end, "asked", symbol=definition.qualified)
    return _outlined(document, definition.start, end, definition.qualified)


def _outlined(document: Document, start: int, end: int, symbol: str) -> Candidate:
    """A passage that comes as the definitions inside it if it is too long."""
    outline = [
        (item.start, item.end, item.qualified.removeprefix(symbol + "."))
        for item in document.facts.definitions
        if start <= item.start <= end and item.qualified != symbol and item.kind != "variable"
    ]
    return Candidate(document.path, start, end, "asked", symbol=symbol, outline=outline)
