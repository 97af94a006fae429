"""The `iterative_retrieve` tool."""

from typing import Any

from homein.control import Control
from homein.engine import Engine
from homein.loop.request import Request
from homein_tools.fields import fields_of
from homein_tools.reply import Reply
from homein_tools.text import render


def handle(engine: Engine, arguments: dict[str, Any], control: Control) -> Reply:
    result = engine.retrieve(Request(**arguments), control)
    return Reply(render(result), fields_of(result))
