"""Runs tree-sitter: loads a grammar and its query on first use, and parses against a deadline."""

import importlib
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tree_sitter

from homein.syntax.languages import Language

# Processor time, so that a busy machine does not change a result that is cached. 2 MB of code take about a second.
TIME_LIMIT_SECONDS = 4.0
_READ_BYTES = 1 << 16

Captures = dict[str, list[tree_sitter.Node]]
Match = tuple[int, Captures]


class Grammar(NamedTuple):
    language: tree_sitter.Language
    query: tree_sitter.Query  # the patterns for definitions, then those for references: one walk finds both
    first_reference: int


class Matches(NamedTuple):
    definitions: list[Match]
    references: dict[int, list[Captures]]  # by pattern


@cache
def load_grammar(language: Language) -> Grammar:
    module, _, function = language.grammar.partition(":")
    compiled = tree_sitter.Language(getattr(importlib.import_module(module), function or "language")())
    folder = Path(__file__).with_name("queries")
    names = (language.queries or language.name).split()
    definitions, references = (
        "\n".join(
            file.read_text(encoding="utf-8") for name in names if (file := folder / part / f"{name}.scm").exists()
        )
        for part in ("definitions", "references")
    )
    query = tree_sitter.Query(compiled, f"{definitions}\n{references}")
    starts = map(query.start_byte_for_pattern, range(query.pattern_count))
    return Grammar(compiled, query, sum(start < len(definitions.encode()) for start in starts))


def find_matches(grammar: Grammar, source: bytes) -> Matches | None:
    """What the grammar's query matches in the source, or None if that takes too long."""
    deadline = time.thread_time() + TIME_LIMIT_SECONDS
    earliest = time.monotonic() + TIME_LIMIT_SECONDS

    def overdue(_offset: int = 0, _has_error: bool = False) -> bool:
        # The wall clock is far cheaper to read, and never behind.
        return time.monotonic() > earliest and time.thread_time() > deadline

    def read(offset: int, _point: tree_sitter.Point) -> bytes:
        return source[offset : offset + _READ_BYTES]

    try:
        # The binding honours a progress callback only when the source is a callback too.
        tree = tree_sitter.Parser(grammar.language).parse(read, progress_callback=overdue)
    except ValueError:
        return None
    matches = tree_sitter.QueryCursor(grammar.query).matches(tree.root_node, progress_callback=overdue)
    found = Matches([], defaultdict(list))
    for match in matches:
        if match[0] < grammar.first_reference:
            found.definitions.append(match)
        else:
            found.references[match[0]].append(match[1])
    return None if overdue() else found


def line_range(node: tree_sitter.Node) -> tuple[int, int]:
    start = node.start_point[0] + 1
    row, column = node.end_point
    return start, row + 1 if column else max(row, start)
