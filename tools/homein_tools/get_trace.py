"""The `get_trace` tool: picks a view and pages it. No view holds source code."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from homein.control import Control
from homein.engine import Engine
from homein.errors import HomeinError
from homein.loop.opening import clamped, reply_cap
from homein.loop.request import Request
from homein.tokens import Counter
from homein.workspace import printable
from homein_tools.reply import Reply
from homein_tools.views import View
from homein_tools.views.citations import citations_view
from homein_tools.views.handoff import handoff_view
from homein_tools.views.overview import sessions_view, stats_view
from homein_tools.views.report import events_view, report_view

FOOTER_TOKENS = 70
_OF_SESSION: dict[str, Callable[..., View]] = {"report": report_view, "handoff": handoff_view, "events": events_view}


def handle(engine: Engine, arguments: dict[str, Any], control: Control) -> Reply:
    request = Request(
        session_id=arguments.get("session_id", ""),
        read=arguments.get("citations", ()),
        max_tokens=arguments.get("max_tokens"),
    )
    name = arguments.get("view") or ("citations" if request.read else "report")
    notes: list[str] = []
    room = reply_cap(request, notes) - FOOTER_TOKENS
    if name in ("sessions", "stats"):
        view = sessions_view(engine) if name == "sessions" else stats_view(engine)
    elif not request.session_id:
        raise HomeinError(f"The {name} view needs `session_id`. The `sessions` view lists the recent ones.")
    else:
        session = engine.session(request.session_id)
        view = (
            citations_view(engine, session, request.read) if name == "citations" else _OF_SESSION[name](engine, session)
        )
    pages = list(_pages(view.lines, engine.counter(), room, as_json=name == "events"))
    page = clamped("page", arguments.get("page"), 1, 1, len(pages), notes)
    if len(pages) > 1:
        notes.append(
            f"page {page} of {len(pages)}" + (f"; pass page={page + 1} for the next" if page < len(pages) else "")
        )
    footer = [json.dumps({"type": "note", "note": note}) if name == "events" else f"note: {note}" for note in notes]
    lines = pages[page - 1]
    fields = {"events": list(map(json.loads, lines))} if name == "events" else view.fields
    return Reply("\n".join([*lines, *footer]), {"view": name, "page": page, "pages": len(pages), **fields})


def _pages(lines: list[str], counter: Counter, room: int, *, as_json: bool) -> Iterator[list[str]]:
    page: list[str] = []
    used = 0
    for line in lines:
        for part, price in _parts(printable(line), counter, room, as_json=as_json):
            if page and used + price > room:
                yield page
                page, used = [], 0
            page.append(part)
            used += price
    yield page


def _parts(line: str, counter: Counter, room: int, *, as_json: bool) -> Iterator[tuple[str, int]]:
    """A line with its price, in pieces if it is longer than a page. Pieces of a JSON line are JSON lines."""
    if (price := counter.count(line) + 1) <= room:
        yield line, price
        return
    at, length = 0, 3 * room
    while at < len(line):
        text = line[at : at + length]
        part = (
            json.dumps({"type": "part", "last": at + length >= len(line), "text": text})
            if as_json
            else "… " * bool(at) + text
        )
        if (price := counter.count(part) + 1) <= room:
            yield part, price
            at += length
        else:
            length = length * 3 // 4
