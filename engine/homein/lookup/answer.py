"""What a lookup is. Most answer one target with tables of rows; `read` and `find` answer with a page of candidates."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from homein.control import Control
from homein.graph.graph import Graph
from homein.index.snapshot import Snapshot
from homein.remarks import Remark
from homein.reply.candidate import Page, Stop
from homein.reply.files import FileCache
from homein.reply.tables import Table
from homein.sessions.state import Unfinished
from homein.workspace import PathFilter

POSSIBLE_USAGES = "possible_usages"  # the kind of table that comes last


@dataclass(frozen=True)
class Context:
    """What the lookups of one call work with."""

    files: FileCache
    control: Control
    paths: PathFilter  # the call's `patterns` and `excludes`
    snapshot: Callable[[], Snapshot]  # waits for the whole index, or ends the call as `indexing`
    deadline: float  # of `time.monotonic`, for all of them together

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.snapshot())


@dataclass(frozen=True)
class Tables:
    """The answer for one target. Without a table it is no answer, and the notes say why."""

    tables: Sequence[Table[Any]] = ()
    notes: Sequence[Remark] = ()
    skipped: Mapping[str, str] = field(default_factory=dict)
    is_ambiguous: bool = False


TableLookup = Callable[[str, Context], Tables]
"""It runs again for each page, so it gives the same rows in the same order for the same tree."""


@dataclass(frozen=True)
class Answer:
    page: Page
    rest: Callable[[Stop | None], Mapping[str, Any]]  # the fields of `Unfinished` with which `more` goes on
    fields: Mapping[str, Any] = field(default_factory=dict)  # of the result, such as totals
    notes: Sequence[Remark] = ()
    skipped: Mapping[str, str] = field(default_factory=dict)
    is_ambiguous: bool = False
    is_capped: bool = False  # there may be more than its pages have


Lookup = Callable[[Unfinished, FileCache, Control], Answer | None]
"""It returns None if the call does not ask for it."""
