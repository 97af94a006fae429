"""Finds the secrets in tables, by the heading of their column: CSV, Markdown and SQL's `INSERT`."""

import re
from collections.abc import Iterator

from homein.workspace.secrets.judging import Judge, Span
from homein.workspace.secrets.names import NAME_CHARS, need_of
from homein.workspace.secrets.values import Strength

_ROW = re.compile(r".+")
_CSV_CELL = re.compile(r'(?:^|[,;\t]) *+(?:"((?:[^"\n]|"")*+)"|([^,;\t\n]*+))', re.MULTILINE)
_MARKDOWN_TABLE = re.compile(r"\n *+\|[ :|-]{5,}+((?:\n *+\|.*+)++)")
_MARKDOWN_CELL = re.compile(r"\|[ `*]*+([^|`\n]*+)")
_INSERT = re.compile(rb"insert into [^\s(]{1,100}+\s*+\(([^()]{1,2000}+)\)\s*+values")
_SQL_TOKEN = re.compile(r"'((?:[^'\\\n]|\\.|'')*+)'|[(),;]|\b(?i:insert)\b")


def csv_secrets(judge: Judge) -> Iterator[Span]:
    if end := judge.text.find("\n") + 1:
        yield from _in_rows(judge, _CSV_CELL, (0, end - 1), (end, len(judge.text)))


def markdown_secrets(judge: Judge) -> Iterator[Span]:
    for table in _MARKDOWN_TABLE.finditer(judge.text):
        heading = judge.text.rfind("\n", 0, table.start()) + 1, table.start()
        yield from _in_rows(judge, _MARKDOWN_CELL, heading, table.span(1))


def _in_rows(judge: Judge, cell: re.Pattern[str], heading: Span, rows: Span) -> Iterator[Span]:
    names = [found[found.lastindex or 0][:NAME_CHARS] for found in cell.finditer(judge.text, *heading)]
    if _could_hold_secrets(names):
        for row in _ROW.finditer(judge.text, *rows):
            for name, found in zip(names, cell.finditer(judge.text, *row.span()), strict=False):
                yield from judge.secrets(name, found.span(found.lastindex or 0), Strength.WEAK)


def inserted_secrets(judge: Judge, lowered: bytes) -> Iterator[Span]:
    for statement in _INSERT.finditer(lowered):
        names = judge.text[slice(*statement.span(1))].split(",")
        if not _could_hold_secrets(names):
            continue
        depth = column = 0
        position = statement.end()
        while token := _SQL_TOKEN.search(judge.text, position):
            # Between rows there is only a comma: anything else ends a statement that stands in a string.
            if token[0].lower() in (";", "insert") or (not depth and judge.text[position : token.start()].strip()):
                break
            position = token.end()
            if token[1] is None:
                depth += (token[0] == "(") - (token[0] == ")")
                column = column + (token[0] == "," and depth == 1) if depth else 0
            elif depth and column < len(names):
                yield from judge.secrets(names[column].strip(), token.span(1), Strength.WORDS)


def _could_hold_secrets(names: list[str]) -> bool:
    """A column that is only called `key` or `token` does not."""
    return any(need_of(name) <= Strength.WEAK for name in names)
