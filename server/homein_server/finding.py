"""One line of `homein doctor`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """A note is about something optional, or a step that is the user's to take."""

    level: Literal["ok", "note", "FAIL"]
    subject: str
    detail: str
    remedy: str = ""
