"""Many clients at once against one `homein serve --http` on loopback.

    python -m benchmarks.http_load ROOT [--clients 32] [--sessions 5] [--tasks FILE] [--find]

Every client runs whole sessions that try to pass the caps: four searches on a small budget, and with `--find`
a `find`, which reads every file.
Half speak each protocol era. All of them also search one shared session at the same moment.
Exits with 1 on any error or passed cap.
"""

import argparse
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import anyio
import httpx2
import psutil
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from homein.tokens import Counter, load_counter
from homein_server.hosts.plan import launcher

TASKS = [
    "where is the configuration loaded",
    "an error is raised when the file is missing",
    "add an option to limit the number of results",
    "how does a request reach its handler",
    "the cache returns stale values after an update",
    "parse command line arguments",
    "validate user input before saving",
    "which code writes the log messages",
    "a timeout is ignored when the connection is reused",
    "convert a date to a string",
    "how are permissions checked",
]
BUDGET_TOKENS = 6_000
REPLY_TOKENS = 2_000
MAX_ROUNDS = 3
DEADLINE_SECONDS = 300


@dataclass
class Tally:
    counter: Counter
    seconds: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    lines_sent: defaultdict[str, set[tuple[str, int]]] = field(default_factory=lambda: defaultdict(set))
    texts: list[str] = field(default_factory=list)

    async def retrieve(self, client: Client, **arguments: object) -> str:
        """Makes one call, checks its reply against the caps, and returns the session's id."""
        started = time.perf_counter()
        result = await client.call_tool("iterative_retrieve", arguments | {"max_tokens": REPLY_TOKENS})
        self.seconds.append(time.perf_counter() - started)
        self.texts.append(result.content[0].text)
        if result.is_error:
            self.faults.append(f"error: {result.content[0].text}")
            return ""
        reply = result.structured_content
        if reply["round"] > MAX_ROUNDS or reply["budget"]["used"] > BUDGET_TOKENS:
            self.faults.append(f"cap passed: round {reply['round']}, {reply['budget']}")
        lines = {(c["path"], n) for c in reply["chunks"] for n in range(c["start_line"], c["end_line"] + 1)}
        if repeated := lines & self.lines_sent[reply["session_id"]]:
            self.faults.append(f"sent twice: {min(repeated)}")
        self.lines_sent[reply["session_id"]] |= lines
        return reply["session_id"]

    def check_reply_sizes(self) -> None:
        """After the clock has stopped."""
        sizes = map(self.counter.count, self.texts)
        self.faults += [f"cap passed: a reply of {size} tokens" for size in sizes if size > REPLY_TOKENS]


async def load(url: str, token: str, tasks: list[str], options: argparse.Namespace, tally: Tally) -> float:
    """Returns how long the clients took."""

    async def run_client(number: int, shared: str) -> None:
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http), mode="legacy" if number % 2 else "auto") as client,
        ):
            await tally.retrieve(client, session_id=shared, query=tasks[number % len(tasks)])
            for first in range(number * options.sessions, (number + 1) * options.sessions):
                task, *queries = (tasks[(first + step) % len(tasks)] for step in range(MAX_ROUNDS + 1))
                session_id = await tally.retrieve(client, task=task, budget_tokens=BUDGET_TOKENS)
                for query in queries:
                    await tally.retrieve(client, session_id=session_id, query=query)
                if options.find:
                    await tally.retrieve(client, session_id=session_id, find=[max(task.split(), key=len)])

    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        shared = await tally.retrieve(client, task=tasks[-1], budget_tokens=BUDGET_TOKENS)
    tally.seconds.clear()
    started = time.perf_counter()
    with anyio.fail_after(DEADLINE_SECONDS):
        async with anyio.create_task_group() as group:
            for number in range(options.clients):
                group.start_soon(run_client, number, shared)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--sessions", type=int, default=5, help="for each client")
    parser.add_argument("--tasks", type=Path, help="one task a line")
    parser.add_argument("--find", action="store_true")
    options = parser.parse_args()
    tasks = options.tasks.read_text("utf-8").strip().splitlines() if options.tasks else TASKS

    with tempfile.TemporaryDirectory() as home:
        flags, token = ["--root", str(options.root), "--home", home], secrets.token_hex()
        subprocess.run([*launcher(), "index", *flags], check=True)
        tally = Tally(load_counter("cl100k_base", Path(home)))
        command = [*launcher(), "serve", *flags, "--http", "--host", "127.0.0.1", "--port", "0", "--structured"]
        with psutil.Popen(
            command, env=os.environ | {"HOMEIN_TOKEN": token}, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                url = re.search(r"http://\S+", server.stderr.readline())[0]
                elapsed = anyio.run(load, url, token, tasks, options, tally)
                memory, cpu = server.memory_info().rss, sum(server.cpu_times()[:2])
            finally:
                server.terminate()
            tally.faults += [f"server log: {line}" for line in server.stderr.read().splitlines()]

    tally.check_reply_sizes()
    calls, cuts = len(tally.seconds), statistics.quantiles(tally.seconds, n=100)
    print(f"{options.clients} clients, {calls:,} calls in {elapsed:.1f} s: {calls / elapsed:.0f} calls a second")
    print(f"p50 {cuts[49] * 1000:.0f} ms, p95 {cuts[94] * 1000:.0f} ms, slowest {max(tally.seconds) * 1000:.0f} ms")
    print(f"server: {cpu:.1f} s of CPU with start-up, {memory / 2**20:.0f} MB resident")
    print(f"{len(tally.faults)} errors or passed caps", *tally.faults[:10], sep="\n")
    sys.exit(1 if tally.faults else 0)


if __name__ == "__main__":
    main()
