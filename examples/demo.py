"""A real session over stdio, as an agent's host would run it. Nothing here is recorded or staged.

    python examples/demo.py                      searches this checkout
    python examples/demo.py DIR "your task"      searches yours

Where a model would pick, the demo reads the row that is marked as the best, and finds its symbol.
"""

import json
import re
import sys
import tempfile
import time
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

CHECKOUT = Path(__file__).resolve().parent.parent
TASK = "a foreign Origin header should be refused with JSON, not plain text"
FILE_LINE = re.compile(r"\d\.\d\d (.+?)(?: \(\w+\))?: ")
BEST_ROW = re.compile(r" \*(\d+-\d+) ([\w.]*)")


async def call(client: Client, tool: str, arguments: dict[str, object]) -> str:
    print(f"\n>>> {tool} {json.dumps(arguments)}\n")
    started = time.monotonic()
    result = await client.call_tool(tool, arguments)
    text = result.content[0].text
    print(f"{text}\n\n<<< {time.monotonic() - started:.2f} s")
    if result.is_error:
        raise RuntimeError(text)
    return text


def pick(reply: str) -> dict[str, object]:
    path = ""
    for line in reply.splitlines():
        if file := FILE_LINE.match(line):
            path = file[1]
        elif row := BEST_ROW.match(line):
            return {"read": [f"{path}:{row[1]}"]} | ({"find": [row[2].rpartition(".")[2]]} if row[2] else {})
    return {}


async def run(root: Path, task: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        arguments = ["-P", "-m", "homein_server", "serve", "--root", str(root), "--home", home]
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            print(f"Connected to homein over stdio (MCP {client.protocol_version}), searching {root}")
            # The demo's own text would be the best match for its task.
            always = {"max_tokens": 1200} | ({"excludes": ["examples/"]} if root == CHECKOUT else {})
            reply = await call(client, "iterative_retrieve", {"task": task} | always)
            session = {"session_id": reply.split()[1]}
            if picked := pick(reply):
                await call(client, "iterative_retrieve", session | picked | always)
            await call(client, "get_trace", session)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    match sys.argv[1:]:
        case []:
            anyio.run(run, CHECKOUT, TASK)
        case [root, task]:
            anyio.run(run, Path(root).resolve(), task)
        case _:
            sys.exit(__doc__)
