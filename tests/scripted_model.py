"""An OpenAI-compatible chat endpoint on loopback that answers as a test tells it to.

    with ScriptedModel(lambda call: {"facts": []}) as model:
        settings = Settings(**model.settings)

It runs on threads of its own, so it also serves blocking tests and other processes.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROMPT_TOKENS, COMPLETION_TOKENS = 100, 10


@dataclass
class Call:
    body: dict
    headers: dict

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def data(self):
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def wants_json(self):
        return "response_format" in self.body


@dataclass
class CutOff:
    """A reply that ran into the token limit."""

    text: str


@dataclass
class Http:
    """A response sent as it is."""

    status: int
    body: object = field(default_factory=lambda: {"error": {"message": "scripted"}})
    headers: dict = field(default_factory=dict)


class ScriptedModel:
    """Answers with `replies` in turn, and with the last one from then on.

    A reply is text, a value to send as JSON text, `CutOff`, `Http`, or a function from the `Call` to one of these.
    """

    def __init__(self, *replies):
        self.calls = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._open = threading.Event()
        self._open.set()
        self.script(*replies)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.settings = {"llm_url": self.url, "llm_model": "scripted", "retry_seconds": 0.01}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *replies):
        with self._lock:
            self._replies = list(replies) or [Http(500)]

    def hold(self):
        """Calls are recorded but not answered until `release`."""
        self._open.clear()

    def release(self):
        self._open.set()

    def answer(self, call):
        with self._lock:
            self.calls.append(call)
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            self._open.wait()
            return _response(reply(call) if callable(reply) else reply)
        finally:
            with self._lock:
                self._at_once -= 1


def _response(reply):
    if isinstance(reply, Http):
        return reply
    finish, reply = ("length", reply.text) if isinstance(reply, CutOff) else ("stop", reply)
    message = {"role": "assistant", "content": reply if isinstance(reply, str) else json.dumps(reply)}
    return Http(
        200,
        {
            "id": "scripted",
            "object": "chat.completion",
            "created": 0,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {
                "prompt_tokens": PROMPT_TOKENS,
                "completion_tokens": COMPLETION_TOKENS,
                "total_tokens": PROMPT_TOKENS + COMPLETION_TOKENS,
            },
        },
    )


def _as_events(completion):
    (choice,) = completion["choices"]
    text = choice["message"]["content"]
    pieces = [({"content": text[start : start + 4]}, None) for start in range(0, len(text), 4)]
    chunks = [
        json.dumps({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})
        for delta, finish in [*pieces, ({}, choice["finish_reason"])]
    ]
    return "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.model.answer(Call(body, headers)) if self.path == "/v1/chat/completions" else Http(404)
        is_streamed = body.get("stream") and response.status == 200
        raw = (_as_events(response.body) if is_streamed else json.dumps(response.body)).encode()
        headers = {"Content-Type": "text/event-stream" if is_streamed else "application/json"}
        try:
            self.send_response(response.status)
            for name, value in (headers | {"Content-Length": len(raw)} | response.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(raw)
        except ConnectionError:
            pass  # the caller gave up

    def log_message(self, *_):
        pass
