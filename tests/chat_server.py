"""A scripted HTTP server on loopback, to stand for a chat-completions server, a service or a webhook.

with ChatServer(lambda request: {"reason": "Fine.", "score": 5}) as server:
    cli("judge", path, *server.arguments, "--log", tmp_path / "log.jsonl")
"""

import contextlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    """What a client sent."""

    method: str
    path: str
    headers: dict
    text: str

    @property
    def body(self):
        return json.loads(self.text)

    @property
    def prompt(self):
        """All the messages, as one text."""
        return "\n\n".join(message["content"] for message in self.body["messages"])

    @property
    def blocks(self):
        """The fenced blocks of the prompt, by name."""
        return blocks_of(self.prompt)


@dataclass
class Response:
    """A body, as JSON unless it is text or bytes. With `hang`, nothing is sent until the server closes."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    hang: bool = False


def blocks_of(prompt):
    mark = re.search(r"^Mark: (\w+)$", prompt, re.MULTILINE)[1]
    return dict(re.findall(rf"<(\w+)-{mark}>\n(.*?)\n</\1-{mark}>", prompt, re.DOTALL))


def completion(content, finish_reason="stop", refusal=None):
    """A chat completion. Content that is not text is sent as JSON."""
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    message = {"role": "assistant", "content": text, "refusal": refusal}
    choices = [{"index": 0, "message": message, "finish_reason": finish_reason}]
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return Response({"id": "c", "object": "chat.completion", "model": "scripted", "choices": choices, "usage": usage})


def failure(status, message="failed", headers=None, **fields):
    """An error in OpenAI's layout. Unless `headers` says otherwise, it asks for a retry without delay."""
    return Response({"error": {"message": message, **fields}}, status, headers or {"retry-after-ms": "1"})


class ChatServer:
    """Answers by `script`: a function of the Request, or a list of replies whose last one repeats.

    A reply is a Response, or else the content of a completion.
    """

    def __init__(self, script):
        self.script = script
        self.requests = []
        self.most_at_once = 0
        self._active = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.respond = self._respond
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.options = {"base_url": self.url, "model": "scripted"}
        self.arguments = ["--base-url", self.url, "--model", "scripted"]

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def _respond(self, request):
        with self._lock:
            number = len(self.requests)
            self.requests.append(request)
            self._active += 1
            self.most_at_once = max(self.most_at_once, self._active)
        try:
            reply = self.script(request) if callable(self.script) else self.script[min(number, len(self.script) - 1)]
            response = reply if isinstance(reply, Response) else completion(reply)
            if response.hang:
                self._closing.wait(60)
            return response
        finally:
            with self._lock:
                self._active -= 1


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.respond(Request(self.command, self.path, headers, text))
        body, kind = response.body, "text/plain; charset=utf-8"
        if not isinstance(body, str | bytes):
            body, kind = json.dumps(body), "application/json"
        content = body.encode() if isinstance(body, str) else body
        with contextlib.suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in ({"content-type": kind, "content-length": len(content)} | response.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass
