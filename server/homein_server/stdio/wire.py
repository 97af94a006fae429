"""The host's two pipes. Reading never waits for writing, so the end of the input is seen whatever is unread."""

import json
import logging
import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from homein_server.stdio.greeting import Greeter

__all__ = ["Wire"]

log = logging.getLogger(__name__)

# The SDK learns the era and the client from the first request, so it gets that one even if it has been answered.
_REPEATED_ID = "homein-opening-request"

# From a tool's name, its arguments, and a test that nothing else has arrived. None leaves the call to the SDK.
Answer = Callable[[str, dict[str, Any], Callable[[], bool]], dict[str, Any] | None]


class Wire:
    """A text file to the SDK: `readline` gives what the greeter has left, and `write` takes one message."""

    def __init__(self, greeter: Greeter) -> None:
        self._greeter = greeter
        self.has_ended = threading.Event()
        self._arrived: SimpleQueue[bytes] = SimpleQueue()
        self._left: SimpleQueue[str] = SimpleQueue()
        self._looked_at: deque[str] = deque()  # taken from `_left`, and still for the SDK
        self._writing = threading.Lock()
        self._is_repeating = False

    def open(self) -> None:
        """Takes the standard streams, so that no stray print or child process reaches the host, and starts to greet."""
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
            os.dup2(2 if sys.stderr else nothing.fileno(), 1)
        for work in (self._read, self._greet):
            threading.Thread(target=work, name=f"homein{work.__name__}", daemon=True).start()

    def answer_lone_call(self, answer: Answer) -> None:
        """Before the SDK reads: answers an ordinary call, if it is the last message and the only one that waits."""
        while not self._left.empty():
            self._looked_at.append(self._left.get())
        requests = list(map(_request_in, self._looked_at))
        waiting = [request for request in requests if request and request["id"] != _REPEATED_ID]
        if not self._is_repeating or len(waiting) != 1 or (call := waiting[0]) is not requests[-1]:
            return
        params = call.get("params") or {}
        frame = self._greeter.frame_of_call(params) if call["method"] == "tools/call" else None
        if frame is not None and (result := answer(params["name"], params.get("arguments", {}), self._left.empty)):
            self._looked_at.pop()
            self._send_result(call, result | frame)

    def readline(self) -> str:
        return self._looked_at.popleft() if self._looked_at else self._left.get()

    def write(self, message: str) -> None:
        if self._is_repeating and (reply := json.loads(message)).get("id") == _REPEATED_ID:
            self._is_repeating = False
            if "error" in reply:
                log.warning("The host's first request is faulty: %s", reply["error"])
        else:
            self._send(message)

    def flush(self) -> None:
        """`write` holds nothing back."""

    def _read(self) -> None:
        try:
            for line in self._input:
                self._arrived.put(line)
        except OSError as error:
            log.info("The input has broken: %s", error)
        self._arrived.put(b"")
        self.has_ended.set()

    def _greet(self) -> None:
        while line := self._arrived.get().decode(errors="replace"):
            request, is_first = _request_in(line), not self._greeter.has_opened
            result = self._result(request) if request else None
            if request is None or result is None:
                self._left.put(line)
                continue
            if is_first:
                self._is_repeating = True
                self._left.put(json.dumps(request | {"id": _REPEATED_ID}))
            self._send_result(request, result)
        self._left.put("")

    def _result(self, request: dict[str, Any]) -> dict[str, Any] | None:
        try:
            return self._greeter.result(request["method"], request.get("params") or {})
        except Exception:  # Every later request passes through this thread, and the SDK can answer with an error.
            log.exception("%s failed", request["method"])
            return None

    def _send_result(self, request: dict[str, Any], result: dict[str, Any]) -> None:
        self._send(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}) + "\n")

    def _send(self, message: str) -> None:
        try:
            with self._writing:
                self._output.write(message.encode())
                self._output.flush()
        except OSError as error:
            log.info("The output has broken: %s", error)
            self.has_ended.set()


def _request_in(line: str) -> dict[str, Any] | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return None
    is_request = (
        isinstance(message, dict)
        and message.get("jsonrpc") == "2.0"
        and type(message.get("id")) in (int, str)
        and isinstance(message.get("method"), str)
        and isinstance(message.get("params"), dict | None)
    )
    return message if is_request else None
