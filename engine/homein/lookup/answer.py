"""What a lookup is: a function from what was asked to an `Answer`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from homein.control import Control
from homein.remarks import Remark
from homein.reply.candidate import Page, Stop
from homein.reply.files import FileCache
from homein.sessions.state import Unfinished


@dataclass(frozen=True)
class Answer:
    page: Page
    rest: Callable[[Stop | None], Mapping[str, Any]]  # the fields of `Unfinished` with which `more` goes on
    fields: Mapping[str, Any] = field(default_factory=dict)  # of the result, such as totals
    notes: Sequence[Remark] = ()
    skipped: Mapping[str, str] = field(default_factory=dict)
    is_ambiguous: bool = False


Lookup = Callable[[Unfinished, FileCache, Control], Answer | None]
"""It returns None if the call does not ask for it."""
