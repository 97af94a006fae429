"""The views of `get_trace`, each derived from a session and its log."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class View:
    lines: list[str]
    fields: dict[str, Any]


def headline(task: str, length: int = 100) -> str:
    first = task.strip().partition("\n")[0].strip()
    return first[:length] + ("…" if len(task.strip()) > min(length, len(first)) else "")
