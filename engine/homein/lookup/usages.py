"""`usages`: the lines that use a definition, and not its namesakes."""

from collections.abc import Iterable
from typing import NamedTuple

from homein.graph.edges import Use
from homein.graph.symbols import Symbol, symbols_in
from homein.lookup.answer import Context, Tables
from homein.lookup.find import reading_order
from homein.lookup.targets import Defined, definitions_meant
from homein.remarks import Remark
from homein.reply.excerpts import cut_around
from homein.reply.files import FileCache
from homein.reply.tables import Table
from homein.result import Usage

MAX_TEXT = 90
FIRST_POSSIBLE = 25  # a common name has hundreds, and few of them are meant


class Used(NamedTuple):
    """A definition, as rows name it and as lines spell it."""

    label: str
    name: str

    def row(self, use: Use, files: FileCache) -> Usage:
        document, symbol, text = files.document(use.path), "", ""
        if document and use.line <= len(document.lines):  # else the file was edited during this call
            around = document.facts.enclosing(use.line)
            symbol = around.qualified if around else ""
            text = cut_around(document.lines[use.line - 1], MAX_TEXT, [self.name])
        return Usage(self.label, use.path, use.line, symbol, text, use.kind, "sure" if use.is_sure else "possible")


def usages(target: str, context: Context) -> Tables:
    context.snapshot()  # first, so that the target is looked for in the index
    meant = definitions_meant(target, context.files, context.control)
    if not meant.definitions:
        return meant.unanswered()
    known = [first for first, *_ in meant.functions if _is_resolved(first)]
    notes = meant.notes if known else [Remark("uses_unknown", target=meant.definitions[0].label)]
    return Tables([table for defined in known for table in _tables(defined, context)], notes)


def _is_resolved(defined: Defined) -> bool:
    """A key, a heading or a line of a file without a grammar is not in the graph, so "none" would be false."""
    return defined.definition in symbols_in(defined.document.facts).named.get(defined.definition.name, ())


def in_order(uses: Iterable[Use], home: str) -> list[Use]:
    """Sure before possible; then the definition's own file, other source, and tests."""
    return sorted(uses, key=lambda use: (not use.is_sure, use.path != home, reading_order(use.path), use.line))


def _is_only(defined: Defined, context: Context) -> bool:
    """Whether nothing else in the project has its name, which makes a possible use a likely one."""
    name, snapshot = defined.definition.name, context.snapshot()
    namesakes = symbols_in(defined.document.facts).named[name]
    return snapshot.count("defines", name) == 1 and len({item.qualified for item in namesakes}) == 1


def _tables(defined: Defined, context: Context) -> list[Table[Use]]:
    path, used = defined.document.path, Used(defined.label, defined.definition.name)
    found = context.graph.uses_of(Symbol(path, defined.definition), context.control)
    uses = in_order((use for use in found.uses if context.paths.allows(use.path)), path)
    sure, possible = [use for use in uses if use.is_sure], [use for use in uses if not use.is_sure]

    def row(use: Use) -> Usage:
        return used.row(use, context.files)

    heading = Remark(
        "uses_of",
        target=used.label,
        count=len(sure),
        files=len({use.path for use in sure}),
        possible=len(possible),
        filtered=len(found.uses) - len(uses),
        is_capped=found.is_capped,
    )
    tables = [Table("usages", used.label, heading, sure, row, found.is_capped)]
    if possible:
        heading = Remark(
            "possible_uses_of",
            symbol=defined.definition.qualified,
            count=len(possible),
            is_only=_is_only(defined, context),
        )
        tables.append(
            Table("possible_usages", used.label, heading, possible, row, found.is_capped, True, FIRST_POSSIBLE)
        )
    return tables
