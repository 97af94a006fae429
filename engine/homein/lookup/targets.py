"""What a typed target means: a file, some lines of one, or the definitions of a name. It never waits for an index."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rapidfuzz import fuzz, process

from homein.control import Control
from homein.graph.graph import Graph
from homein.graph.imports import imports_in
from homein.graph.imports.file_tree import folder_of, join
from homein.graph.symbols import symbols_in
from homein.index.contents import Document
from homein.index.snapshot import MAX_HOLDERS, Snapshot
from homein.index.terms import terms_of
from homein.lookup.answer import Tables
from homein.lookup.dependencies import dependency_hint
from homein.lookup.find.order import files_naming
from homein.lookup.lookalikes import entries, lines_naming, lookalikes
from homein.lookup.names import bodies_outside, definitions_named, dotted, is_symbol, module_of, spellings, undecorated
from homein.lookup.overloads import fitting
from homein.lookup.paths import folder_meant, located, missing, names_in
from homein.lookup.rows import starts_with_span
from homein.remarks import Remark
from homein.reply.files import FileCache
from homein.syntax import KEYED_LANGUAGES, Definition
from homein.workspace import Kind, kind_of, mask

MAX_NAMESAKES = 3  # of a bare symbol, answered together
MAX_LISTED = 12
MAX_FILES_PARSED = 200
_RANGE = re.compile(r"(?P<path>.+?)(?::|#L)(?P<start>\d{1,9})(?:\s*(?P<dash>[-–:])\s*L?(?P<end>\d{0,9}))?\s*", re.S)
_SYMBOL_MARK = re.compile(r"#|::?")
_ABSENT = ("not_defined", "no_such_path", "not_in_file", "refused")
_PROSE = (Kind.DOCS, Kind.CHANGELOG, Kind.DATA)  # they speak of names, and define none


class Defined(NamedTuple):
    document: Document
    definition: Definition

    @property
    def label(self) -> str:
        """A target that means it. Overloads share one."""
        return f"{self.document.path}#{self.definition.qualified}"

    @property
    def is_in_graph(self) -> bool:
        """A key, a heading or a line of a file without a grammar is not, so that "none" would be false of it."""
        return self.definition in symbols_in(self.document.facts).named.get(self.definition.name, ())


class Lines(NamedTuple):
    document: Document
    start: int
    end: int
    is_point: bool  # one line was given, and it stands for what is around it


@dataclass(frozen=True)
class Meant:
    """At most one of `file`, `lines` and `definitions`. With none, the notes or `skipped` say why."""

    file: Document | None = None
    lines: Lines | None = None
    definitions: Sequence[Defined] = ()
    notes: Sequence[Remark] = ()
    skipped: Mapping[str, str] = field(default_factory=dict)
    is_ambiguous: bool = False
    folder: str | None = None  # as `folder_meant` gives it
    is_overload: bool = False  # parameters have picked the definitions from among others

    @property
    def functions(self) -> list[list[Defined]]:
        """The definitions, with the overloads of each together."""
        groups: dict[str, list[Defined]] = {}
        for item in self.definitions:
            groups.setdefault(item.label, []).append(item)
        return list(groups.values())

    def unanswered(self) -> Tables:
        return Tables((), self.notes, self.skipped, self.is_ambiguous)


def meant_by(target: str, files: FileCache, control: Control) -> Meant:
    meant = _meant(target, files, control)
    if meant.definitions:
        return _capped(_picked(meant, target))
    if meant.skipped or any(note.kind in _ABSENT for note in meant.notes):
        return replace(meant, notes=[*meant.notes, *dependency_hint(target, files, control)])
    return meant


def _picked(meant: Meant, target: str) -> Meant:
    """The overloads that a target's parameters or arity fit."""
    functions = [item for item in meant.definitions if item.definition.kind in ("function", "declaration")]
    if len({item.label for item in functions}) == len(functions) or (kept := fitting(target, functions)) is None:
        return meant
    if not kept:
        return replace(meant, notes=[*meant.notes, Remark("no_overload")])
    return replace(meant, definitions=[functions[at] for at in kept], is_overload=len(kept) < len(functions))


def _capped(meant: Meant) -> Meant:
    if (count := len(meant.definitions)) <= MAX_LISTED:
        return meant
    note = Remark("first_definitions", kept=MAX_LISTED, count=count)
    return replace(meant, definitions=meant.definitions[:MAX_LISTED], notes=[*meant.notes, note])


def _meant(target: str, files: FileCache, control: Control) -> Meant:
    whole, name = located(target, files), undecorated(target)
    if name != target and not _is_path(target, whole, files):
        plain = _meant(name, files, control)
        if plain.definitions or plain.is_ambiguous or any(note.kind == "not_defined" for note in plain.notes):
            return plain
    if isinstance(whole, Remark):
        return Meant(notes=[whole])
    if whole not in files.listing.files:
        if ranged := _RANGE.fullmatch(target):
            start, end = int(ranged["start"]), ranged["end"]
            if ranged["dash"] == ":" and int(end or 0) < start:  # a compiler's line and column
                end = None
            opened = _open(ranged["path"], files)
            return _lines(opened.file, start, end) if opened.file else opened
        if parts := _path_and_symbol(target, files):
            opened = _open(parts[0], files)
            return _symbol_in(opened.file, undecorated(parts[1]).strip(), files, control) if opened.file else opened
        is_name = is_symbol(target) and not files.why_skipped(whole)
        if is_name and (named := _bare_symbol(target.strip(), files, control)):
            return named
    return _open(target, files)


def _is_path(typed: str, whole: str | Remark, files: FileCache) -> bool:
    """Whether what could be a name, as `app\\models` or `v/1`, is a file, a folder or the end of one."""
    if isinstance(whole, Remark):
        return not re.match(r"\\[A-Z]\w*(?:\\|::|$)", typed.strip())  # PHP's root namespace
    return bool(files.why_skipped(whole)) or any(f"/{whole}/" in f"/{path}/" for path in files.listing.files)


def definitions_meant(target: str, files: FileCache, control: Control) -> Meant:
    """For a lookup that needs definitions: lines mean the one that is there, and a whole file means none."""
    meant = meant_by(target, files, control)
    if meant.lines and (found := definition_at(meant.lines)):
        return Meant(definitions=[found])
    if document := meant.file or (meant.lines and meant.lines.document):
        start, end = (meant.lines.start, meant.lines.end) if meant.lines else (1, len(document.lines))
        inside = [item for item in document.facts.definitions if start <= item.line <= end]
        names = list(dict.fromkeys(item.qualified for item in inside if item.qualified == item.name or meant.lines))
        note = Remark("no_definition", target=mask(target), path=document.path, names=names[:MAX_LISTED])
        return Meant(notes=[note])
    # `a.go#Cool` is the function of that name, and not also the method `Kiln.Cool`.
    exact = [item for item in meant.definitions if target.strip().endswith(f"#{item.definition.qualified}")]
    return replace(meant, definitions=exact) if exact else meant


def definition_at(lines: Lines) -> Defined | None:
    """The definition whose name stands on a line, or else the innermost one that holds the lines."""
    around = [item for item in lines.document.facts.definitions if item.start <= lines.start and lines.end <= item.end]
    named = [item for item in around if lines.start <= item.line <= lines.end]
    found = min(named or around, key=lambda item: item.end - item.start, default=None)
    return Defined(lines.document, found) if found else None


def _path_and_symbol(target: str, files: FileCache) -> tuple[str, str] | None:
    """Paths may hold `#` and `:` too, so a split that gives a listed file comes first."""
    splits = [(target[: mark.start()], target[mark.end() :]) for mark in _SYMBOL_MARK.finditer(target)]
    listed = (split for split in splits if split[0].removeprefix("./") in files.listing.files)
    if found := next(listed, None):
        return found
    if splits and "." in splits[0][0] and any(path.endswith(f"/{splits[0][0]}") for path in files.listing.files):
        return splits[0]
    if not splits or starts_with_span(target) or is_symbol(target):
        return None
    path, mark, symbol = target.rpartition("#")
    return (path, symbol) if mark else splits[0]


def _open(typed: str, files: FileCache) -> Meant:
    listed, path = files.listing.files, located(typed, files)
    if isinstance(path, Remark):
        return Meant(notes=[path])
    if path in listed:
        document = files.document(path)
        return Meant(file=document) if document else Meant(skipped={path: files.unreadable[path]})
    if (folder := folder_meant(path, files)) is not None:
        inside = names_in(folder, files)
        note = Remark("folder", path=path or ".", count=len(inside), names=inside[:MAX_LISTED])
        return Meant(folder=folder, notes=[note])
    if reason := files.why_skipped(path):
        return Meant(skipped={path: reason})
    ends = [other for other in listed if other.endswith("/" + path)]
    ends = ends or list({other.rpartition(f"/{path}/")[0] + f"/{path}" for other in listed if f"/{path}/" in other})
    if len(ends) == 1:
        return _open(ends[0], files)
    span = starts_with_span(typed)
    return Meant(notes=[Remark("not_listed", span=span) if span else missing(path, listed)])


def _lines(document: Document, start: int, end: str | None) -> Meant:
    count = len(document.lines)
    first, last = sorted((max(start, 1), max(int(end), 1) if end else max(start, count if end == "" else 1)))
    if first > count:
        return Meant(notes=[Remark("starts_past_end", path=document.path, count=count)])
    meant = Meant(lines=Lines(document, first, min(last, count), is_point=end is None))
    return replace(meant, notes=[Remark("ends_past_end", path=document.path, count=count)]) if last > count else meant


def _symbol_in(document: Document, symbol: str, files: FileCache, control: Control) -> Meant:
    if found := definitions_named(document, symbol):
        return Meant(definitions=[Defined(document, item) for item in found])
    if keys := _entries([document], symbol) or _resolved([document.path], dotted(symbol), files, control):
        return Meant(definitions=keys)
    if not document.facts.language and (guess := _guessed([document], symbol)):
        return guess
    names = [item.qualified for item in document.keys or document.facts.definitions]
    near = process.extractOne(dotted(symbol), names, scorer=fuzz.WRatio, score_cutoff=60)
    return Meant(notes=[Remark("not_in_file", path=document.path, symbol=mask(symbol), near=near and near[0])])


def _bare_symbol(symbol: str, files: FileCache, control: Control) -> Meant | None:
    """None if nothing has that name, so that it may still be a path."""
    name = dotted(symbol).rpartition(".")[2]
    snapshot = files.completed(control)
    paths = snapshot.holders("defines", name) if snapshot else files_naming(spellings(name), files, control)
    documents = [item for item in map(files.document, paths[:MAX_FILES_PARSED]) if item and item.facts.definitions]
    found = [
        Defined(document, item)
        for document in documents
        for item in definitions_named(document, symbol)
        if item.kind != "section"
    ]
    if found and all(item.definition.kind == "declaration" for item in found):
        found += [Defined(document, item) for document in documents for item in bodies_outside(document, symbol)]
    found = [item for item in found if item.definition.name == name] or found
    found = [item for item in found if kind_of(item.document.path) == Kind.SOURCE] or found
    found = _with_bodies(found) or found
    if any(not item.document.facts.generated for item in found):
        return _one_of(found, symbol)
    if not found and (
        folder_meant(symbol, files) or any(f"/{path}".endswith(f"/{symbol}") for path in files.listing.files)
    ):
        return None
    if not found and (holder := dotted(symbol).rpartition(".")[0].rpartition(".")[2]):
        holding = snapshot.holders("defines", holder) if snapshot else paths
        if keys := _entries(filter(None, map(files.document, holding[:MAX_FILES_PARSED])), symbol):
            return _one_of(keys, symbol)
        if members := _resolved(holding[:MAX_LISTED], f"{holder}.{name}", files, control):
            return _one_of(members, symbol)
        if exported := _through_module(symbol, paths[:MAX_LISTED], files, control):
            return _one_of(exported, symbol)
        if len(modules := _modules_named(symbol, files)) == 1:
            return _open(modules[0], files)
    others = _unindexed(name, snapshot, paths, files, control)
    guess = _guessed([item for item in others if not item.facts.language and kind_of(item.path) not in _PROSE], symbol)
    if guess and guess.definitions:  # a schema comes before the code that is generated from it
        return guess
    if found:
        return _one_of(found, symbol)
    keys = [Defined(document, item) for document in others for item in definitions_named(document, symbol)]
    if keys := [item for item in keys if kind_of(item.document.path) in (Kind.SOURCE, Kind.CONFIG)] or keys:
        return _one_of(keys, symbol)
    elsewhere = [Defined(document, item).label for document in documents for item in definitions_named(document, name)]
    if _may_be_path(symbol) and (not elsewhere or any(path.endswith(f".{name}") for path in files.listing.files)):
        return None
    if guess:
        return guess
    near = snapshot.near_names(name, any_start=True) if snapshot else []
    spelled = [item.name for other in near if snapshot for _, item in snapshot.definitions(other, 1)[:1]]
    spelled = list(dict.fromkeys(elsewhere))[:MAX_NAMESAKES] or spelled
    searched = MAX_FILES_PARSED if len(paths) > MAX_FILES_PARSED else 0
    return Meant(notes=[Remark("not_defined", symbol=mask(symbol), searched=searched, near=spelled)])


def _with_bodies(found: Sequence[Defined]) -> list[Defined]:
    """A field stays beside the method whose name it shares, as it may in Rust and PHP."""
    bodies = [item for item in found if item.definition.kind not in ("variable", "declaration")]
    methods = {item.label for item in bodies if item.definition.qualified != item.definition.name}
    return [*bodies, *(item for item in found if item.definition.kind == "variable" and item.label in methods)]


def _one_of(found: Sequence[Defined], symbol: str) -> Meant:
    labels = list(dict.fromkeys(item.label for item in found))
    if len(labels) > MAX_NAMESAKES and len({item.document.path for item in found}) > 1:
        note = Remark("namesakes", symbol=symbol, count=len(labels), targets=labels[:MAX_LISTED])
        return Meant(notes=[note], is_ambiguous=True)
    return Meant(definitions=found)


def _entries(documents: Iterable[Document], symbol: str) -> list[Defined]:
    """For `ROUTES.home`, that key of the variable ROUTES; for `home`, that key of any variable."""
    scope, _, name = dotted(symbol).rpartition(".")
    return [
        Defined(document, entry)
        for document in documents
        if name and document.facts.definitions
        for holder in (definitions_named(document, scope) if scope else document.facts.definitions)
        if holder.kind == "variable"
        for entry in entries(document.lines, holder, name)
    ]


def _resolved(paths: Iterable[str], name: str, files: FileCache, control: Control) -> list[Defined]:
    """What a name means in some files that do not define it: they import it, inherit it, or only assign to it."""
    snapshot = files.completed(control)
    graph = Graph(snapshot) if snapshot else None
    symbols = dict.fromkeys(symbol for path in paths if graph for symbol in graph.named(path, name))
    return [Defined(document, definition) for path, definition in symbols if (document := files.document(path))]


def _through_module(symbol: str, definers: Sequence[str], files: FileCache, control: Control) -> list[Defined]:
    """What a name means to code that imports it by its module: a package may pass it on, a crate has another name."""
    snapshot, parts = files.completed(control), dotted(symbol).split(".")
    if not snapshot:
        return []
    for definer in definers:
        beside = join(folder_of(definer), "_." + definer.rpartition(".")[2])  # a file does not import itself
        for cut in range(len(parts) - 1, 0, -1):
            module = ("::" if "::" in symbol else ".").join(parts[:cut])
            homes = imports_in(snapshot).resolve(beside, module, (parts[cut],)).paths
            if found := _resolved(homes, ".".join(parts[cut:]), files, control):
                return found
    return []


def _modules_named(symbol: str, files: FileCache) -> list[str]:
    """The source files that a dotted name such as `app.conf` stands for."""
    ending = "/" + dotted(symbol).replace(".", "/")
    paths = (path for path in files.listing.files if ending in f"/{path}" and kind_of(path) not in _PROSE)
    return [path for path in paths if module_of(path).endswith(ending)]


def _unindexed(
    name: str, snapshot: Snapshot | None, scanned: list[str], files: FileCache, control: Control
) -> list[Document]:
    """The files that may hold a name and have no definitions in the index: data, and text without a grammar."""
    paths = scanned
    if snapshot:
        term = min(terms_of(name), key=snapshot.frequency, default=None)
        if term and snapshot.frequency(term) <= MAX_HOLDERS:
            paths = snapshot.containing(term)
        else:
            paths = files_naming([name], files, control)
    unparsed = ("", *KEYED_LANGUAGES)
    if snapshot:
        paths = [path for path in paths if (facts := snapshot.facts(path)) and facts.language in unparsed]
    documents = filter(None, map(files.document, paths[:MAX_FILES_PARSED]))
    return [document for document in documents if document.facts.language in unparsed]


def _guessed(documents: Sequence[Document], symbol: str) -> Meant | None:
    """What looks like a definition in files without a grammar, or else where the name stands. None if nowhere."""
    found = [Defined(document, item) for document in documents for item in lookalikes(document.lines, dotted(symbol))]
    if found := [item for item in found if item.definition.kind != "variable"] or found:
        meant = _one_of(found, symbol)
        return replace(meant, notes=meant.notes or [Remark("looks_defined", symbol=symbol)])
    name = dotted(symbol).rpartition(".")[2]
    places = [f"{document.path}:{line}" for document in documents for line in lines_naming(document.lines, name)[:3]]
    return Meant(notes=[Remark("not_parsed", symbol=symbol, places=places[:MAX_LISTED])]) if places else None


def _may_be_path(symbol: str) -> bool:
    suffix = symbol.partition(".")[2].rpartition(".")[2]
    return (suffix.islower() and len(suffix) <= 4) or bool(re.search(r"\w-\w", symbol))
