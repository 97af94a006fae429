"""Streamable HTTP at /mcp, in both protocol eras, and a health check at /health."""

import os
import socket
import sys
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from homein import __version__
from homein.errors import HomeinError
from homein_server.http_guard import Guard
from homein_server.serve_settings import ServeSettings

__all__ = ["serve_http"]

# Older clients hold a stream open for as long as they live, so shutting down cannot wait for them.
SHUTDOWN_GRACE_SECONDS = 1
# Longer than clients keep an idle connection, so that it is never the server that closes one as it is reused.
KEEP_ALIVE_SECONDS = 75


def serve_http(server: Server[Any], settings: ServeSettings, token: str) -> None:
    """Serves until a signal arrives. The address goes to stderr once it accepts connections."""
    app = server.streamable_http_app(
        # The guard does this, also where the SDK would not.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        custom_starlette_routes=[Route("/health", _health)],
    )
    config = uvicorn.Config(
        Guard(app, [settings.host, *settings.allowed_hosts], token),
        log_config=None,
        access_log=False,
        ws="none",
        proxy_headers=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_GRACE_SECONDS,
    )
    with _listen(settings.host.strip("[]"), settings.port) as listener:
        address, port = listener.getsockname()[:2]
        shown = f"[{address}]" if ":" in address else address
        print(f"homein is listening on http://{shown}:{port}/mcp", file=sys.stderr, flush=True)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise HomeinError(f"Cannot listen on {host}:{port}: {reason}. Choose another --host or --port.") from error
    # Connections inherit this. asyncio sets it only on sockets that it made, and without it a reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _health(_: Request) -> JSONResponse:
    return JSONResponse({"status": "ok", "version": __version__})
