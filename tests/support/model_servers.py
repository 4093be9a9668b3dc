"""A loopback server that speaks the wire formats of four model APIs, for the real clients to talk to."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

FAKE_KEY = "fake-key-for-tests"


@dataclass
class Say:
    """A reply. `stop` is "done", "cut" or "refusal"; a text that is not a string is sent as JSON."""

    text: object
    stop: str = "done"
    input_tokens: int | None = None

    @property
    def words(self):
        return self.text if isinstance(self.text, str) else json.dumps(self.text)


@dataclass
class UseTool:
    name: str
    input: object


@dataclass
class Fail:
    status: int
    message: str = "It went wrong."
    headers: dict = field(default_factory=lambda: {"retry-after": "0"})


@dataclass
class Raw:
    body: str
    content_type: str = "text/html"


@dataclass
class Endless:
    """Sends `start`, and then `piece` again and again until the client hangs up."""

    start: bytes
    piece: bytes
    pause: float = 0.05


OPEN_ENDED = b"HTTP/1.0 200 OK\r\ncontent-type: text/event-stream\r\n\r\n"
TRICKLE = Endless(OPEN_ENDED, b": still here\n\n")
TRICKLE_HEADERS = Endless(b"HTTP/1.0 200 OK\r\nx-padding: ", b"x")
FLOOD = Endless(OPEN_ENDED, b": " + b"x" * 65_000 + b"\n\n", pause=0)
DROP = object()  # close the connection without a word
HANG = object()  # say nothing until the server stops


class Seen(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        return "\n".join(_strings(self.body))


class ModelServer(ThreadingHTTPServer):
    """Plays its steps, repeating the last. A step may also be a text, a dict or a function of the prompt."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps = []
        self.requests = []
        self.models = ["tiny:latest"]
        self.stopping = threading.Event()
        self.hung_up = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def play(self, *steps):
        self.steps = list(steps)

    def variables(self, backend):
        """The environment that points a backend at this server."""
        anthropic = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": FAKE_KEY}
        openai = {"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": FAKE_KEY}
        return {
            "anthropic": anthropic,
            "claude-cli": anthropic,
            "openai": openai,
            "codex-cli": openai,
            "ollama": {"OLLAMA_HOST": self.url, "LOCALDOST_MODEL": "tiny"},
        }[backend]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        names = self.server.models
        self._send(
            Raw(
                json.dumps({"data": [{"id": n} for n in names], "models": [{"name": n} for n in names]}), JSON
            )
        )

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        path = self.path.partition("?")[0]
        if path not in FORMATS:
            return self._send(Raw("{}", JSON), 404)
        self.server.requests.append(Seen(path, {k.lower(): v for k, v in self.headers.items()}, body))
        steps = self.server.steps
        step = steps.pop(0) if len(steps) > 1 else steps[0]
        if callable(step):
            step = step("\n".join(_strings(body)))
        if step is HANG:
            self.server.stopping.wait()
        elif isinstance(step, Endless):
            with suppress(ConnectionError):
                self.wfile.write(step.start)
                while not self.server.stopping.wait(step.pause):
                    self.wfile.write(step.piece)
            self.server.hung_up.set()
        elif isinstance(step, Fail):
            error = {"type": "error", "error": {"type": "api_error", "message": step.message}}
            self._send(Raw(json.dumps(error), JSON), step.status, step.headers)
        elif isinstance(step, Raw):
            self._send(step)
        elif step is not DROP:
            said = step if isinstance(step, Say | UseTool) else Say(step)
            tokens = getattr(said, "input_tokens", None) or len(json.dumps(body)) // 4
            self._send(FORMATS[path](said, body, tokens, f"call_{len(self.server.requests)}"))
        return None

    def _send(self, raw, status=200, headers=None):
        data = raw.body.encode()
        self.send_response(status)
        for name, value in {
            "content-type": raw.content_type,
            "content-length": len(data),
            **(headers or {}),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)


JSON = "application/json"


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def event_stream(*events):
    return Raw("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events), "text/event-stream")


def message_start(model="m", tokens=1, call="call"):
    message = {"id": f"msg_{call}", "type": "message", "role": "assistant", "model": model, "content": []}
    return {
        "type": "message_start",
        "message": message | {"usage": {"input_tokens": tokens, "output_tokens": 0}},
    }


def _messages(step, body, tokens, call):
    tools = [tool["name"] for tool in body.get("tools", [])]
    if "StructuredOutput" in tools and isinstance(step, Say) and isinstance(step.text, dict):
        step = UseTool("StructuredOutput", step.text)  # how Claude Code takes an answer
    if isinstance(step, UseTool):
        block = {"type": "tool_use", "id": f"toolu_{call}", "name": step.name, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}, "tool_use"
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.words}
        stop = {"done": "end_turn", "cut": "max_tokens", "refusal": "refusal"}[step.stop]
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "s"}
    return event_stream(
        message_start(body["model"], tokens, call),
        {"type": "content_block_start", "index": 0, "content_block": thinking},
        {"type": "content_block_stop", "index": 0},
        {"type": "content_block_start", "index": 1, "content_block": block},
        {"type": "content_block_delta", "index": 1, "delta": delta},
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 100}},
        {"type": "message_stop"},
    )


def _chat_completions(step, body, tokens, call):
    message = {"role": "assistant", "refusal" if step.stop == "refusal" else "content": step.words}
    choice = {"index": 0, "message": message, "finish_reason": "length" if step.stop == "cut" else "stop"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 100}
    return Raw(json.dumps({"id": call, "model": body["model"], "choices": [choice], "usage": usage}), JSON)


def _ollama_chat(step, body, tokens, call):
    reply = {"message": {"role": "assistant", "content": step.words}, "done": True}
    reply["done_reason"] = "length" if step.stop == "cut" else "stop"
    return Raw(json.dumps(reply | {"prompt_eval_count": tokens, "eval_count": 100}), JSON)


def _responses(step, body, tokens, call):
    if isinstance(step, Say):
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": step.words}],
        }
    elif isinstance(step.input, str):
        item = {"type": "custom_tool_call", "call_id": call, "name": step.name, "input": step.input}
    else:
        item = {
            "type": "function_call",
            "call_id": call,
            "name": step.name,
            "arguments": json.dumps(step.input),
        }
    usage = {"input_tokens": tokens, "output_tokens": 100, "total_tokens": tokens + 100}
    end = {"type": "response.completed", "response": {"id": call, "usage": usage}}
    if isinstance(step, Say) and step.stop != "done":
        reason = {"cut": "max_output_tokens", "refusal": "content_filter"}[step.stop]
        end = {
            "type": "response.incomplete",
            "response": {"id": call, "incomplete_details": {"reason": reason}},
        }
    return event_stream(
        {"type": "response.created", "response": {"id": call}},
        {"type": "response.output_item.done", "item": item},
        end,
    )


FORMATS = {
    "/v1/messages": _messages,
    "/v1/chat/completions": _chat_completions,
    "/v1/responses": _responses,
    "/api/chat": _ollama_chat,
}
