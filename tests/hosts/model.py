"""A scripted model on loopback, which speaks the streaming protocols of Anthropic, OpenAI and Google."""

import itertools
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_ids = itertools.count(1)


@dataclass(frozen=True)
class Request:
    """What a host sent, whatever its protocol."""

    tools: list[str]
    results: list[str]  # of the tool calls so far
    text: str  # every string of the conversation
    body: dict

    def tool(self, name):
        """The name under which one of homein's tools is offered, or None."""
        return next((tool for tool in self.tools if "homein" in tool and tool.endswith(name)), None)


@dataclass(frozen=True)
class Call:
    """A script answers with one of these, or with text."""

    tool: str
    arguments: dict
    input_tokens: int = 10  # how full the host is told that its context is


def _strings(value):
    if isinstance(value, str):
        return [value]
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for item in items for text in _strings(item)]


def _joined(value):
    return "\n".join(_strings(value))


def _read_anthropic(body):
    blocks = [block for message in body["messages"] for block in message["content"] if isinstance(block, dict)]
    results = [_joined(block["content"]) for block in blocks if block["type"] == "tool_result"]
    return Request([tool["name"] for tool in body.get("tools", ())], results, _joined(body["messages"]), body)


def _write_anthropic(answer, request):
    usage = {"input_tokens": getattr(answer, "input_tokens", 10), "output_tokens": 10}
    if isinstance(answer, Call):
        block = {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": answer.tool, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    message = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": request.body["model"]}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _read_openai(body):
    """Codex's default model has one tool, `exec`, which runs JavaScript. Its description declares the others."""
    offered = [body.get("tools"), *(item.get("tools") for item in body["input"])]
    results = [_joined(item["output"]) for item in body["input"] if item.get("type", "").endswith("_call_output")]
    return Request(re.findall(r"\b(mcp__\w+)\(", _joined(offered)), results, _joined(body["input"]), body)


def _write_openai(answer, _request):
    if isinstance(answer, Call):
        script = f"text((await tools.{answer.tool}({json.dumps(answer.arguments)})).content[0].text)"
        item = {"type": "custom_tool_call", "call_id": f"call_{next(_ids)}", "name": "exec", "input": script}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    response = {"id": f"resp_{next(_ids)}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _read_google(body):
    tools = [tool["name"] for group in body.get("tools", ()) for tool in group.get("functionDeclarations", ())]
    parts = [part for content in body["contents"] for part in content["parts"]]
    results = [_joined(part["functionResponse"]["response"]) for part in parts if "functionResponse" in part]
    return Request(tools, results, _joined(body["contents"]), body)


def _write_google(answer, _request):
    part = {"text": answer}
    if isinstance(answer, Call):  # Gemini CLI adds this argument to every schema, so its models send it
        part = {"functionCall": {"name": answer.tool, "args": answer.arguments | {"wait_for_previous": True}}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_PROTOCOLS = {
    "/messages": (_read_anthropic, _write_anthropic),
    "/responses": (_read_openai, _write_openai),
    ":streamGenerateContent": (_read_google, _write_google),
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        ending = re.search(r"[/:]\w*$", self.path.partition("?")[0])
        if not ending or ending[0] not in _PROTOCOLS:
            self.send_error(404)
            return
        read, write = _PROTOCOLS[ending[0]]
        request = read(json.loads(body))
        self.server.requests.append(request)
        events = write(self.server.script(request), request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(script):
    """The model's address, and the list that its requests go into. `script` answers each."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests = script, []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.requests
        finally:
            server.shutdown()
