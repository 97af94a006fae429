"""The answers that come before the SDK has loaded."""

import io
import json
import sys
from contextlib import closing

import anyio
import pytest
from mcp.server.stdio import stdio_server
from mcp_types.version import KNOWN_PROTOCOL_VERSIONS

from homein.settings import Settings
from homein_server.app import create_server
from homein_server.stdio.first_call import answer_first_call
from homein_server.stdio.greeting import Greeter
from homein_server.stdio.wire import Wire
from homein_tools.toolbox import Toolbox

MODERN = "2026-07-28"
LISTS = ["tools/list", "prompts/list", "resources/templates/list", "resources/list"]
# Runs the server with every heavy import held back, for longer than any machine takes to answer.
STALLED = """
import os, sys, time
HEAVY = ("mcp", "mcp_types", "pydantic", "anyio", "numpy", "tantivy")
def stall(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] in HEAVY:
        time.sleep(30)
        os._exit(1)
sys.addaudithook(stall)
from homein_server.cli import main
main(["serve"])
"""
# Likewise with what a first search does without. However slow the host is, its call counts as already waiting.
AFTER_THE_CALL = STALLED.replace('"numpy", "tantivy"', '"chardet", "yaml"').replace(
    "sys.addaudithook(stall)",
    """sys.addaudithook(stall)
from homein_server.stdio.wire import Wire
answer = Wire.answer_lone_call
def once_called(wire, *arguments):
    while not any("tools/call" in line for line in wire._looked_at):
        wire._looked_at.append(wire._left.get())
    answer(wire, *arguments)
Wire.answer_lone_call = once_called""",
)
SEARCH = {"name": "iterative_retrieve", "arguments": {"task": "a coupon is refused on its last day"}}


def envelope(version=MODERN):
    meta = {"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}}
    return {"_meta": meta}


def opening(version):
    if version == MODERN:
        return "server/discover", envelope()
    return "initialize", {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}


def lines_of(requests):
    return [
        json.dumps({"jsonrpc": "2.0", "id": at, "method": method, "params": params})
        for at, (method, params) in enumerate(requests)
    ]


def waiting(toolbox, *requests):
    """A wire on which these requests have come while the engine loaded."""
    wire = Wire(Greeter(toolbox.settings))
    wire._output = io.BytesIO()
    for line in [*lines_of(requests), ""]:
        wire._arrived.put(line.encode())
    wire._greet()
    *left, _end = (wire._left.get() for _ in range(wire._left.qsize()))
    for line in left:
        wire._left.put(line)
    return wire


def first_result(toolbox, *requests):
    wire = waiting(toolbox, *requests)
    answer_first_call(wire, toolbox)
    _, *replies = wire._output.getvalue().splitlines()
    return json.loads(replies[0])["result"] if replies else None


async def results_of_the_sdk(toolbox, requests):
    lines = lines_of(requests)
    output, server = io.StringIO(), create_server(toolbox)

    async def incoming():
        for count, line in enumerate(lines, 1):
            yield line
            while output.getvalue().count("\n") < count:
                await anyio.sleep(0.001)

    async with stdio_server(incoming(), anyio.wrap_file(output)) as streams:
        await server.run(*streams, server.create_initialization_options())
    return [json.loads(line).get("result") for line in output.getvalue().splitlines()]


@pytest.mark.anyio
@pytest.mark.parametrize("version", [*KNOWN_PROTOCOL_VERSIONS, "2099-01-01"])
async def test_they_are_the_sdks_own_and_leave_it_the_errors(version, project):
    own, foreign = (envelope(), {}) if version == MODERN else ({}, envelope())
    requests = [opening(version), *((method, own) for method in LISTS)]
    faulty = [("tools/list", foreign), ("tools/list", envelope("2099-01-01")), ("resources/list", own | {"cursor": 3})]
    with closing(Toolbox(Settings(roots=(project,)))) as toolbox:
        toolbox.call("iterative_retrieve", {"read": "README.md"})
        expected = await results_of_the_sdk(toolbox, requests + faulty)
    greeter = Greeter(toolbox.settings)
    assert [greeter.result(*request) for request in requests + faulty] == expected
    assert expected[len(requests) - 1]["resources"]


@pytest.mark.parametrize("version", ["2025-11-25", MODERN])
def test_they_wait_for_no_heavy_import(version, start, project):
    server = start(command=[sys.executable, "-c", STALLED])
    assert "iterative_retrieve" in server.greet(version)["instructions"]
    results = [server.request(method) for method in LISTS]
    assert len(results[0]["tools"]) == 3


@pytest.mark.anyio
@pytest.mark.parametrize("version", KNOWN_PROTOCOL_VERSIONS)
async def test_a_first_call_gets_the_sdks_own_result(version, project):
    own, foreign = (envelope(), {}) if version == MODERN else ({}, envelope())
    calls = [{"name": "get_trace", "arguments": {"view": "sessions"}}, {"name": "iterative_retrieve"}]
    faulty = [{"name": "grep"} | own, {"name": "get_trace", "arguments": []} | own, {"name": "get_trace"} | foreign]
    with closing(Toolbox(Settings(roots=(project,)))) as toolbox:
        requests = [opening(version), *(("tools/call", params) for params in [*(c | own for c in calls), *faulty])]
        expected = (await results_of_the_sdk(toolbox, requests))[1:]
        results = [first_result(toolbox, requests[0], request) for request in requests[1:]]
    assert results == expected
    assert [result and result["isError"] for result in results] == [False, True, None, None, None]


@pytest.mark.parametrize("interruption", ["cancellation", "progress", "fault"])
def test_a_first_call_that_needs_the_sdk_is_left_to_it_unspent(interruption, project, monkeypatch):
    with closing(Toolbox(Settings(roots=(project,)))) as toolbox:
        call = toolbox.call
        wire = waiting(toolbox, opening(MODERN), ("tools/call", SEARCH | envelope()))

        def interrupted(name, arguments, control):
            if interruption == "cancellation":
                wire._left.put('{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}')
            elif interruption == "progress":
                control.progress(1, 500, "indexing")
            else:
                raise RuntimeError
            return call(name, arguments, control)

        monkeypatch.setattr(toolbox, "call", interrupted)
        answer_first_call(wire, toolbox)
        assert len(wire._output.getvalue().splitlines()) == 1
        assert [json.loads(wire.readline())["method"] for _ in range(2)] == ["server/discover", "tools/call"]
        assert "coupon" not in call("get_trace", {"view": "sessions"}).text


@pytest.mark.parametrize("version", ["2025-11-25", MODERN])
def test_a_first_search_of_a_stored_index_waits_for_no_sdk(version, start, project, homein):
    homein("index")
    server = start(command=[sys.executable, "-c", AFTER_THE_CALL])
    server.greet(version)
    assert "shop/coupons.py" in server.request("tools/call", **SEARCH)["content"][0]["text"]
