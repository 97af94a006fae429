"""homein finds the code that a task needs. See docs/python.md for this API.

The names load on first use, because parser processes and `homein --help` import this package too.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from homein.control import Control
    from homein.engine import Engine
    from homein.errors import HomeinError
    from homein.request import Request
    from homein.result import Result
    from homein.settings import Settings

__all__ = ["Control", "Engine", "HomeinError", "Request", "Result", "Settings", "__version__"]
__version__ = "0.1.0"

_MODULES = {
    "Control": "control",
    "Engine": "engine",
    "HomeinError": "errors",
    "Request": "request",
    "Result": "result",
    "Settings": "settings",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'homein' has no attribute {name!r}")
    return getattr(import_module(f"homein.{_MODULES[name]}"), name)
