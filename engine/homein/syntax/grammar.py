"""Runs tree-sitter: loads a grammar and its query on first use, and parses against a deadline."""

import importlib
import time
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
    query: tree_sitter.Query


@cache
def load_grammar(language: Language) -> Grammar:
    module, _, function = language.grammar.partition(":")
    compiled = tree_sitter.Language(getattr(importlib.import_module(module), function or "language")())
    folder = Path(__file__).with_name("queries")
    names = (language.queries or language.name).split()
    files = [folder / part / f"{name}.scm" for part in ("definitions", "references") for name in names]
    source = "\n".join(file.read_text(encoding="utf-8") for file in files if file.exists())
    return Grammar(compiled, tree_sitter.Query(compiled, source))


def find_matches(grammar: Grammar, source: bytes) -> list[Match] | None:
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
    return None if overdue() else matches
