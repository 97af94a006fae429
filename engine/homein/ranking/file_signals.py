"""What speaks for a file. Each signal gives one number for each candidate."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from homein.index.snapshot import PACKAGE_STEMS, stem_of
from homein.ranking.evidence import Evidence, relative
from homein.ranking.matches import saturate
from homein.ranking.naming import MAX_NAMESAKES, NamedDefinition
from homein.ranking.query import Floats
from homein.ranking.task import Zone
from homein.workspace import Kind

Signal = Callable[[Evidence], Floats]
_TEST_AFFIX = re.compile(r"^(?:unit)?tests?[_\-]?|[_\-]?(?:tests?|spec)$", re.I)


def subject_of(test: str) -> str:
    """The lower-case name of what a test file is named after."""
    return (_TEST_AFFIX.sub("", stem_of(test)) or test.rpartition("/")[0].rpartition("/")[2]).lower()


def body(view: str, evidence: Evidence) -> Floats:
    return relative(evidence.body_strength @ evidence.weights(view))


def coverage(view: str, evidence: Evidence) -> Floats:
    """How much of the task occurs in the file at all."""
    return relative((evidence.matches.in_files > 0) @ evidence.weights(view))


def code_only(view: str, evidence: Evidence) -> Floats:
    counts = evidence.matches.per_file(evidence.matches.in_code)
    length = evidence.matches.file_terms / evidence.snapshot.mean_length
    return relative(saturate(counts, length[:, None], 0.5) @ evidence.weights(view))


def frequent(view: str, evidence: Evidence) -> Floats:
    """Each term counts for the files that use it most, without saturating early."""
    counts = evidence.matches.in_files * (evidence.kinds == Kind.SOURCE)[:, None]
    return relative(np.sqrt(counts / (counts.sum(axis=0) + 1)) @ evidence.weights(view))


def best_chunk(view: str, evidence: Evidence) -> Floats:
    return relative(evidence.matches.best_per_file(evidence.chunk_scores(view)))


def good_chunks(view: str, evidence: Evidence) -> Floats:
    """Several chunks that come close to the best."""
    near = relative(evidence.chunk_scores(view)) ** 4
    return relative(np.log1p(np.bincount(evidence.matches.file_of, near, len(evidence.paths))))


def names(view: str, evidence: Evidence) -> Floats:
    return relative(evidence.name_strength @ evidence.weights(view))


def best_name(view: str, evidence: Evidence) -> Floats:
    """One definition whose name is made of the task's words."""
    counts, lengths = evidence.matches.in_names
    share = counts.total(np.ones(evidence.matches.size)) / np.maximum(lengths, 1)
    return relative(evidence.matches.best_per_file(counts.total(evidence.weights(view)) * share))


def stem(view: str, evidence: Evidence) -> Floats:
    return relative(evidence.in_stems[0].total(evidence.query.view(view) * evidence.path_weights))


def stem_covered(view: str, evidence: Evidence) -> Floats:
    """The share of the file name's words that the task has."""
    counts, lengths = evidence.in_stems
    words = np.where(lengths > 1, lengths - 1, 1)  # a compound also has a term for the whole
    return np.minimum(counts.total(np.minimum(evidence.query.view(view) * 2, 1)) / words, 1) ** 2


def folder(view: str, evidence: Evidence) -> Floats:
    return relative(evidence.in_folders[0].total(evidence.query.view(view) * evidence.path_weights))


def pairs(zones: tuple[Zone, ...], evidence: Evidence) -> Floats:
    """Words that stand side by side in the task do so in the file."""
    counts, rarity, zone = evidence.matches.in_pairs
    in_files = counts.dense(evidence.matches.file_of, len(evidence.paths), len(rarity))
    return relative(saturate(in_files, 1.0, 0.0) @ (rarity * np.isin(zone, zones)))


def phrase(zones: tuple[Zone, ...], evidence: Evidence) -> Floats:
    """The task quotes the file: an error message, or a piece of its code."""
    weight = evidence.matches.best_per_file(evidence.matches.phrases(zones))
    return weight / max(weight.max(), 25.0)


def _defining(evidence: Evidence, counts_for: Callable[[NamedDefinition], bool]) -> Floats:
    best: dict[tuple[str, str], float] = {}
    for named in filter(counts_for, evidence.named_definitions):
        kind = evidence.facts[named.file].definitions[named.definition].kind
        value = named.certainty * (0.4 if kind in ("variable", "declaration", "module") else 1.0)
        key = (evidence.paths[named.file], named.mention.name)
        best[key] = max(best.get(key, 0.0), value * (1 + 0.3 * np.log(named.mention.count)))
    totals = evidence.per_path((path, value) for (path, _), value in best.items())
    return totals / max(totals.max(), 1.0)


def defines(zones: tuple[Zone, ...], evidence: Evidence) -> Floats:
    return _defining(evidence, lambda named: named.mention.marked and named.mention.zone in zones)


def defines_word(evidence: Evidence) -> Floats:
    """Defines a plain word of the task, which may or may not be meant as a name."""
    return _defining(evidence, lambda named: not named.mention.marked)


def defines_qualified(evidence: Evidence) -> Floats:
    return _defining(evidence, lambda named: named.qualified and named.mention.zone <= Zone.PROSE)


def defines_type(evidence: Evidence) -> Floats:
    def is_type(named: NamedDefinition) -> bool:
        definition = evidence.facts[named.file].definitions[named.definition]
        return named.mention.zone == Zone.TITLE and definition.kind in ("class", "type")

    return _defining(evidence, is_type)


def defined_size(evidence: Evidence) -> Floats:
    """How much code the names in the title have here: the real thing is longer than its wrapper."""
    sizes = (
        (evidence.paths[named.file], named.certainty * (definition.end - definition.start + 1))
        for named in evidence.named_definitions
        if named.mention.zone == Zone.TITLE
        for definition in [evidence.facts[named.file].definitions[named.definition]]
    )
    return relative(np.sqrt(evidence.per_path(sizes)))


def path_named(evidence: Evidence) -> Floats:
    written = (item for item in evidence.named_files if item.place.depth < 0 and not item.is_module)
    found = np.minimum(evidence.per_path((item.path, item.certainty) for item in written), 1)
    return np.asarray(found / max(1.0, found.sum()) ** 0.5)


def module_named(evidence: Evidence) -> Floats:
    found = np.minimum(
        evidence.per_path((item.path, item.certainty) for item in evidence.named_files if item.is_module), 1
    )
    return np.asarray(found / max(1.0, found.sum()) ** 0.5)


def in_trace(decay: float, evidence: Evidence) -> Floats:
    """A frame of a stack trace, counted from the innermost one in the project's source."""
    files = evidence.snapshot.files
    frames = [item for item in evidence.named_files if item.place.depth >= 0 and files[item.path].kind == Kind.SOURCE]
    best: dict[str, float] = {}
    for item in sorted(frames, key=lambda item: item.place.depth):
        best.setdefault(item.path, item.certainty * decay ** len(best))
    return evidence.per_path(best.items())


def history(view: str, evidence: Evidence) -> Floats:
    return relative(evidence.per_path(evidence.votes[view].items()))


def history_focus(evidence: Evidence) -> Floats:
    """The votes of similar commits, for a file that does not simply change all the time."""
    changes = evidence.snapshot.history.changes
    return relative(
        evidence.per_path(
            (path, vote / (3 + changes.get(path, 0)) ** 0.5) for path, vote in evidence.votes["all"].items()
        )
    )


def often_changed(evidence: Evidence) -> Floats:
    return relative(np.log1p([evidence.snapshot.history.changes.get(path, 0) for path in evidence.paths]))


def recently_changed(evidence: Evidence) -> Floats:
    return relative(np.log1p([evidence.snapshot.history.recent.get(path, 0.0) for path in evidence.paths]))


def imported_by(kinds: tuple[Kind, ...], evidence: Evidence) -> Floats:
    def links() -> Iterator[tuple[str, float]]:
        for file, share in evidence.leaders(kinds, 4):
            imported = evidence.snapshot.imported_by(evidence.paths[file])
            yield from ((path, share / len(imported) ** 0.5) for path in imported)

    return evidence.per_path(links())


def namesake(kinds: tuple[Kind, ...], evidence: Evidence) -> Floats:
    """A well-matching test, page or header is named after the file."""
    leaders = [(file, subject_of(evidence.paths[file]), share) for file, share in evidence.leaders(kinds, 4)]
    stems = [stem_of(path).lower().lstrip("_") for path in evidence.paths]
    return np.array(
        [
            sum(share for file, subject, share in leaders if subject == own and file != at)
            for at, own in enumerate(stems)
        ],
        dtype=float,
    )


def called_by(kinds: tuple[Kind, ...], evidence: Evidence) -> Floats:
    """The best chunks of the best files use a name that the file defines."""
    used: dict[str, float] = {}
    callers: dict[str, int] = {}
    for file, share in evidence.leaders(kinds, 3):
        facts = evidence.facts[file]
        for chunk in map(facts.chunk, evidence.best_chunks(file, 2)):
            for name in {reference.name.lower() for reference in facts.references_in(chunk.start, chunk.end)}:
                used[name] = used.get(name, 0.0) + share
                callers.setdefault(name, file)
    counts = {name: evidence.snapshot.count("defines", name) for name in used}
    rare = {name: used[name] / count for name, count in counts.items() if 0 < count <= MAX_NAMESAKES}
    totals = [
        sum(value for name, value in rare.items() if name in facts.named and callers[name] != at)
        for at, facts in enumerate(evidence.facts)
    ]
    return np.asarray(np.log1p(np.array(totals, dtype=float)))


def changed_with(kinds: tuple[Kind, ...], evidence: Evidence) -> Floats:
    """In the past, the file changed together with the best files."""
    return evidence.per_path(
        (path, share * together)
        for file, share in evidence.leaders(kinds, 3)
        for path, together in evidence.snapshot.history.changed_with(evidence.paths[file]).items()
    )


def same_folder(evidence: Evidence) -> Floats:
    folders = [path.rpartition("/")[0] for path in evidence.paths]
    leaders = evidence.leaders((Kind.SOURCE,), 6)
    return np.array([sum(share for file, share in leaders if folders[file] == own) for own in folders], dtype=float)


def is_kind(kinds: tuple[Kind, ...], evidence: Evidence) -> Floats:
    return np.isin(evidence.kinds, kinds).astype(float)


def size(evidence: Evidence) -> Floats:
    return np.asarray(np.log(evidence.matches.file_terms + 20.0) / 4)


def function_share(evidence: Evidence) -> Floats:
    """How much of the file is functions, rather than declarations, tables or prose."""
    matches = evidence.matches
    in_functions = np.bincount(matches.file_of, matches.chunk_terms * (matches.rows[:, 2] == 0), len(evidence.paths))
    return in_functions / np.maximum(matches.file_terms, 1)


def package_file(evidence: Evidence) -> Floats:
    return np.array(
        [path.rpartition("/")[2].partition(".")[0] in PACKAGE_STEMS for path in evidence.paths], dtype=float
    )


def depth(evidence: Evidence) -> Floats:
    return np.log1p([path.count("/") for path in evidence.paths])


def widely_imported(evidence: Evidence) -> Floats:
    return relative(np.log1p([evidence.snapshot.count("imports", stem_of(path)) for path in evidence.paths]))


def _each(signal: Callable[[str, Evidence], Floats], views: str) -> dict[str, Signal]:
    return {f"{signal.__name__}:{view}": partial(signal, view) for view in views.split()}


_SOURCE, _TEST, _DOCS = (Kind.SOURCE,), (Kind.TEST,), (Kind.DOCS, Kind.EXAMPLE)
FILE_SIGNALS: dict[str, Signal] = {
    **_each(body, "all title prose code names related"),
    **_each(coverage, "all title"),
    **_each(code_only, "all title"),
    **_each(frequent, "all title names"),
    **_each(best_chunk, "all title prose code names"),
    **_each(good_chunks, "all title"),
    **_each(names, "all title related"),
    **_each(best_name, "all title"),
    **_each(stem, "all title related"),
    **_each(stem_covered, "all title"),
    **_each(folder, "all title"),
    **_each(history, "all title"),
    "pairs:title": partial(pairs, (Zone.TITLE,)),
    "pairs:prose": partial(pairs, (Zone.PROSE,)),
    "pairs:code": partial(pairs, (Zone.CODE, Zone.MESSAGE)),
    "phrase:message": partial(phrase, (Zone.TITLE, Zone.MESSAGE)),
    "phrase:prose": partial(phrase, (Zone.PROSE,)),
    "phrase:code": partial(phrase, (Zone.CODE,)),
    "defines:title": partial(defines, (Zone.TITLE,)),
    "defines:prose": partial(defines, (Zone.PROSE,)),
    "defines:code": partial(defines, (Zone.CODE, Zone.MESSAGE)),
    "in_trace:innermost": partial(in_trace, 0.3),
    "in_trace:any": partial(in_trace, 0.9),
    "imported_by:source": partial(imported_by, _SOURCE),
    "imported_by:test": partial(imported_by, _TEST),
    "namesake:source": partial(namesake, _SOURCE),
    "namesake:test": partial(namesake, _TEST),
    "namesake:docs": partial(namesake, _DOCS),
    "called_by:source": partial(called_by, _SOURCE),
    "called_by:test": partial(called_by, _TEST),
    "changed_with:source": partial(changed_with, _SOURCE),
    "changed_with:test": partial(changed_with, _TEST),
    "kind:test": partial(is_kind, _TEST),
    "kind:example": partial(is_kind, (Kind.EXAMPLE,)),
    "kind:docs": partial(is_kind, (Kind.DOCS, Kind.CHANGELOG)),
    "kind:config": partial(is_kind, (Kind.CONFIG, Kind.DATA)),
    "kind:derived": partial(is_kind, (Kind.GENERATED, Kind.VENDORED)),
    **{
        signal.__name__: signal
        for signal in (
            defines_word, defines_qualified, defines_type, defined_size, path_named, module_named, history_focus,
            often_changed, recently_changed, same_folder, size, function_share, package_file, depth, widely_imported,
        )
    },
}  # fmt: skip


def file_signals(evidence: Evidence) -> Floats:
    """One row for each candidate, one column for each of FILE_SIGNALS."""
    return np.column_stack([signal(evidence) for signal in FILE_SIGNALS.values()])
