"""What a target can turn out to mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from homein.graph.symbols import symbols_in
from homein.index.contents import Document
from homein.lookup.answer import Tables
from homein.remarks import Remark
from homein.syntax import Definition

MAX_LISTED = 12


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
