"""The two tools whose reply is a result."""

from typing import Any

from homein.control import Control
from homein.engine import Engine
from homein.request import Request
from homein_tools.fields import fields_of
from homein_tools.reply import Reply
from homein_tools.text import render


def handle(tool: str, engine: Engine, arguments: dict[str, Any], control: Control) -> Reply:
    result = (engine.score if tool == "score_files" else engine.retrieve)(Request(**arguments), control)
    return Reply(render(result), fields_of(result))
