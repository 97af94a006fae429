"""A real session over stdio, as an agent's host would run it. Nothing here is recorded or staged.

    python examples/demo.py                      searches this checkout
    python examples/demo.py DIR "your task"      searches yours

Where a model would choose the next call, the demo asks one fixed question or follows the server's `next` line.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

CHECKOUT = Path(__file__).resolve().parent.parent
TASK = "a foreign Origin header should be refused with JSON, not plain text"
# What a model might wonder after reading the first answer.
FOLLOW_UP = {"questions": ["what stops the server from listening beyond loopback without a token?"]}


async def call(client: Client, tool: str, arguments: dict[str, object]) -> str:
    print(f"\n>>> {tool} {json.dumps(arguments)}\n")
    started = time.monotonic()
    result = await client.call_tool(tool, arguments)
    text = result.content[0].text
    print(f"{text}\n\n<<< {time.monotonic() - started:.2f} s")
    if result.is_error:
        raise RuntimeError(text)
    return text


def suggestion(reply: str) -> dict[str, object] | None:
    refining = " · refine · " in reply.partition("\n")[0]
    lines = [line.removeprefix("next: ") for line in reply.splitlines() if line.startswith("next: ")]
    return json.loads(lines[-1]) if refining and lines else None


async def run(root: Path, task: str, follow_up: dict[str, object] | None) -> None:
    with tempfile.TemporaryDirectory() as home:
        arguments = ["-P", "-m", "homein_server", "serve", "--root", str(root), "--home", home]
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            print(f"Connected to homein over stdio (MCP {client.protocol_version}), searching {root}")
            # The demo's own text would be the best match for its task.
            always = {"max_tokens": 1200} | ({"excludes": ["examples/"]} if root == CHECKOUT else {})
            reply = await call(client, "iterative_retrieve", {"task": task} | always)
            session = {"session_id": reply.split()[1]}
            if follow_up:
                reply = await call(client, "iterative_retrieve", session | follow_up | always)
            for _ in range(1 if follow_up else 2):
                if following := suggestion(reply):
                    reply = await call(client, "iterative_retrieve", following | always)
            await call(client, "get_trace", session)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    match sys.argv[1:]:
        case []:
            anyio.run(run, CHECKOUT, TASK, FOLLOW_UP)
        case [root, task]:
            anyio.run(run, Path(root).resolve(), task, None)
        case _:
            sys.exit(__doc__)
