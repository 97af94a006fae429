"""What a tool hands to a transport."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Reply:
    text: str
    structured: dict[str, Any] = field(default_factory=dict)
    is_error: bool = False
