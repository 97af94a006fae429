"""MCP over the process's standard streams, in both protocol eras."""

from typing import Any

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server

__all__ = ["serve_stdio"]


def serve_stdio(server: Server[Any]) -> None:
    """Serves until the host closes stdin."""

    async def run() -> None:
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    anyio.run(run)
