"""How a caller follows and stops a long call."""

from collections.abc import Callable
from dataclasses import dataclass


def _ignore(*_: object) -> None:
    return None


@dataclass(frozen=True)
class Control:
    """Callbacks that run on the calling thread."""

    progress: Callable[[int, int, str], None] = _ignore
    check_cancelled: Callable[[], None] = _ignore  # raises to abandon the call
    patient: bool = False  # wait for the whole index, however long it takes
