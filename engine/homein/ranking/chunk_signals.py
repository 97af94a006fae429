"""What speaks for a chunk against the others of its file. Each signal gives one number for each chunk."""

from collections.abc import Callable
from functools import partial

import numpy as np

from homein.index.record import CHUNK_KINDS
from homein.ranking.evidence import Evidence
from homein.ranking.file_signals import Signal
from homein.ranking.matches import MEAN_CHUNK_TERMS, saturate
from homein.ranking.naming import NamedDefinition
from homein.ranking.query import Floats
from homein.ranking.task import Zone

_START, _END, _KIND, _OWNER, _PARTIAL = range(5)


def _within_file(evidence: Evidence, values: Floats) -> Floats:
    """Scaled so that each file's highest is one."""
    return values / np.maximum(evidence.matches.best_per_file(values), 1e-9)[evidence.matches.file_of]


def text(view: str, evidence: Evidence) -> Floats:
    return _within_file(evidence, evidence.chunk_scores(view))


def distinctive(view: str, evidence: Evidence) -> Floats:
    """Terms count by how few of the file's other chunks have them."""
    matches = evidence.matches
    counts = matches.in_chunks
    cell = matches.file_of[counts.row] * matches.size + counts.term
    chunks = np.bincount(matches.file_of)[matches.file_of[counts.row]]
    rarity = np.log((chunks + 1) / (np.bincount(cell)[cell] + 0.5)) if len(cell) else np.zeros(0)
    weights = evidence.query.view(view) * np.sqrt(evidence.query.rarity)
    return _within_file(evidence, counts.total(weights, matches.chunk_strength * rarity))


def code_only(view: str, evidence: Evidence) -> Floats:
    counts = evidence.matches.in_code
    strength = saturate(counts.count, evidence.matches.chunk_terms[counts.row] / MEAN_CHUNK_TERMS, 0.4)
    return _within_file(evidence, counts.total(evidence.weights(view), strength))


def name(view: str, evidence: Evidence) -> Floats:
    counts, lengths = evidence.matches.in_names
    return _within_file(evidence, counts.total(evidence.weights(view)) / np.sqrt(np.maximum(lengths, 1)))


def scope(view: str, evidence: Evidence) -> Floats:
    counts, lengths = evidence.matches.in_scopes
    return _within_file(evidence, counts.total(evidence.weights(view)) / np.sqrt(np.maximum(lengths, 1)))


def pairs(zones: tuple[Zone, ...], evidence: Evidence) -> Floats:
    counts, rarity, zone = evidence.matches.in_pairs
    return _within_file(evidence, counts.total(rarity * np.isin(zone, zones), saturate(counts.count, 1.0, 0.0)))


def phrase(evidence: Evidence) -> Floats:
    weight = evidence.matches.phrases(list(Zone))
    return weight / np.maximum(evidence.matches.best_per_file(weight), 25.0)[evidence.matches.file_of]


def _inside(evidence: Evidence, counts_for: Callable[[NamedDefinition, str], bool]) -> Floats:
    """Marks the chunks of named definitions, less where the file has several of that name."""
    values = np.zeros(len(evidence.matches.rows))
    for named in evidence.named_definitions:
        facts = evidence.facts[named.file]
        definition = facts.definitions[named.definition]
        if counts_for(named, definition.kind):
            first = evidence.matches.first_chunk[named.file]
            chunks = values[first + facts.chunk_at(definition.start) : first + facts.chunk_at(definition.end) + 1]
            namesakes = 1 if named.qualified else len(facts.named[definition.name.lower()])
            np.maximum(chunks, (1.0 if named.mention.name == definition.name else 0.5) / namesakes**0.5, out=chunks)
    return values


def named(zones: tuple[Zone, ...], evidence: Evidence) -> Floats:
    return _inside(
        evidence, lambda item, kind: item.mention.zone in zones and kind not in ("class", "module", "declaration")
    )


def named_qualified(evidence: Evidence) -> Floats:
    return _inside(evidence, lambda item, kind: item.qualified and kind == "function")


def in_named_class(zones: tuple[Zone, ...], evidence: Evidence) -> Floats:
    return _inside(evidence, lambda item, kind: item.mention.zone in zones and kind in ("class", "declaration"))


def at_line(evidence: Evidence) -> Floats:
    """The task gives a line in or near the chunk. Lines move, so nearness counts."""
    matches = evidence.matches
    values = np.zeros(len(matches.rows))
    for item in evidence.named_files:
        if item.place.line and item.path in evidence.index:
            chunks = matches.chunks_of(evidence.index[item.path])
            rows = matches.rows[chunks]
            away = np.maximum(0, np.maximum(rows[:, _START] - item.place.line, item.place.line - rows[:, _END]))
            values[chunks] = np.maximum(values[chunks], np.exp(-away / 15))
    return values


def in_frame(evidence: Evidence) -> Floats:
    """A stack frame names the function, the inner frames counting more."""
    values = np.zeros(len(evidence.matches.rows))
    for item in evidence.named_files:
        if item.place.function and item.path in evidence.index:
            file = evidence.index[item.path]
            chunks = evidence.matches.chunks_of(file)
            owned = np.isin(
                evidence.matches.rows[chunks, _OWNER], evidence.facts[file].named.get(item.place.function.lower(), [])
            )
            values[chunks] = np.maximum(values[chunks], owned * (0.4 + 0.6 * 0.7**item.place.depth))
    return values


def neighbours(evidence: Evidence) -> Floats:
    """The chunk before or after it matches well."""
    scores = np.pad(text("all", evidence) ** 2, 1)
    files = np.pad(evidence.matches.file_of, 1, constant_values=-1)
    return np.asarray((scores[:-2] * (files[:-2] == files[1:-1]) + scores[2:] * (files[2:] == files[1:-1])) / 2)


def same_function(evidence: Evidence) -> Floats:
    """The best match among the windows of its function."""
    matches = evidence.matches
    owner = matches.rows[:, _OWNER]
    begins = (np.diff(owner, prepend=-2) != 0) | (owner < 0)
    begins[matches.first_chunk] = True
    best: Floats = np.maximum.reduceat(text("all", evidence), begins.nonzero()[0])[begins.cumsum() - 1]
    return best


def called(evidence: Evidence) -> Floats:
    """The file's best chunks call it."""
    matches = evidence.matches
    values = np.zeros(len(matches.rows))
    scores = text("all", evidence)
    for file, facts in enumerate(evidence.facts):
        chunks = matches.chunks_of(file)
        by_owner = np.zeros(len(facts.definitions) + 1)
        for at in evidence.best_chunks(file, 3):
            chunk = facts.chunk(at)
            for used in {reference.name.lower() for reference in facts.references_in(chunk.start, chunk.end)}:
                for owner in facts.named.get(used, ()):
                    if owner != chunk.owner:
                        by_owner[owner] = max(by_owner[owner], scores[chunks.start + at] / len(facts.named[used]))
        values[chunks] = by_owner[matches.rows[chunks, _OWNER]]
    return values


def is_kind(kind: str, evidence: Evidence) -> Floats:
    return np.asarray((evidence.matches.rows[:, _KIND] == CHUNK_KINDS.index(kind)).astype(float))


def is_window(evidence: Evidence) -> Floats:
    return evidence.matches.rows[:, _PARTIAL].astype(float)


def size(evidence: Evidence) -> Floats:
    return np.asarray(np.log(evidence.matches.chunk_characters + 20.0) / 2)


def code_lines(evidence: Evidence) -> Floats:
    rows = evidence.matches.rows
    return np.log1p((rows[:, _END] - rows[:, _START] + 1) * (1 - evidence.matches.comment_share)) / 2


def comment_share(evidence: Evidence) -> Floats:
    return evidence.matches.comment_share


def _each(signal: Callable[[str, Evidence], Floats], views: str) -> dict[str, Signal]:
    return {f"{signal.__name__}:{view}": partial(signal, view) for view in views.split()}


CHUNK_SIGNALS: dict[str, Signal] = {
    **_each(text, "all title prose code names related"),
    **_each(distinctive, "all title"),
    **_each(code_only, "all title"),
    **_each(name, "all title"),
    **_each(scope, "all title"),
    **_each(is_kind, "function class imports"),
    "pairs:spoken": partial(pairs, (Zone.TITLE, Zone.PROSE)),
    "pairs:code": partial(pairs, (Zone.CODE, Zone.MESSAGE)),
    "named:title": partial(named, (Zone.TITLE,)),
    "named:prose": partial(named, (Zone.PROSE,)),
    "named:code": partial(named, (Zone.CODE, Zone.MESSAGE)),
    "in_named_class:title": partial(in_named_class, (Zone.TITLE,)),
    "in_named_class:body": partial(in_named_class, (Zone.PROSE, Zone.CODE, Zone.MESSAGE)),
    **{
        signal.__name__: signal
        for signal in (
            phrase, named_qualified, at_line, in_frame, neighbours, same_function, called, is_window, size, code_lines,
            comment_share,
        )
    },
}  # fmt: skip


def chunk_signals(evidence: Evidence) -> Floats:
    """One row for each chunk, one column for each of CHUNK_SIGNALS."""
    return np.column_stack([signal(evidence) for signal in CHUNK_SIGNALS.values()])
