"""Answers a call that is already waiting before the SDK is loaded, since loading that takes longer than the call.

Whatever needs the protocol's machinery hands the call over: progress to report, another message such as a cancellation,
or a fault. A call changes nothing until it commits, so the SDK simply makes it again.
"""

import gc
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from homein.control import Control
from homein.errors import HomeinError
from homein_server.stdio.wire import Wire
from homein_tools.toolbox import Toolbox

__all__ = ["answer_first_call"]

log = logging.getLogger(__name__)

FEW_FILES = 20  # are indexed too soon for progress to be worth reporting


class _HandOver(BaseException):
    """As with any cancellation, `except Exception` must not stop it."""


def answer_first_call(wire: Wire, toolbox: Toolbox) -> None:
    """Returns once the engine has loaded, and has answered a call that came meanwhile."""

    def result(name: str, arguments: dict[str, Any], is_alone: Callable[[], bool]) -> dict[str, Any] | None:
        def check(done: int = 0, total: int = 0, _message: str = "") -> None:
            if total - done > FEW_FILES or not is_alone():
                raise _HandOver

        try:
            reply = toolbox.call(name, arguments, Control(progress=check, check_cancelled=check))
        except _HandOver:
            return None
        except Exception:  # The SDK meets the same fault, and words it.
            log.info("%s failed before the SDK was loaded", name, exc_info=True)
            return None
        return {"content": [{"type": "text", "text": reply.text}], "isError": reply.is_error}

    with suppress(HomeinError):  # every call repeats it
        _ = toolbox.engine
    gc.freeze()
    wire.answer_lone_call(result)
    gc.collect()  # or the call's cycles would be frozen with the SDK's classes, and hold its snapshot for ever
