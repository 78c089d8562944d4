"""A chat server with scripted replies, for tests of control flow. It records what it is asked."""

import json
import math
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


def first_fit(schema):
    if "anyOf" in schema:
        return first_fit(schema["anyOf"][0])
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: first_fit(part) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [first_fit(schema["items"])]
    return {"integer": 35, "number": 20}.get(schema["type"], "This bears on it.")


def text_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def answer(verdict, text="This bears on it.", cites=("C1",)):
    """From a start of 4%, under the 5% where Yes begins."""
    step = {"cites": list(cites), "text": text, "factor": 20 if verdict == "Yes" else 0.5}
    return {"start": 4, "steps": [step], "weighing": {"cites": ["C1"], "text": "Little else counts."}}


def asks_for_a_trace(schema):
    return any(key in json.dumps(schema) for key in ("verdict", "weighing"))


class Raw(NamedTuple):
    """A whole HTTP reply. With no status, the connection is dropped."""

    status: int | None
    body: object = None
    headers: tuple = ()


class ScriptedServer(ThreadingHTTPServer):
    """`script` is asked for each trace. It gives the reply's JSON, a status, a `Raw`, or None for any valid reply."""

    request_queue_size = 128

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.logprobs = True
        self.script = lambda request: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def about_patients(self):
        return [request for request in self.requests if "Patient:" in text_of(request)]

    def writings(self):
        return [request for request in self.requests if asks_for_a_trace(request.get("response_format"))]

    def page(self, path, headers):
        return 200, {"data": [{"id": "scripted"}]}

    def post(self, path, headers, request):
        return self.reply(request) if path.endswith("/chat/completions") else (404, {})

    def reply(self, request):
        self.requests.append(request)
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Yes"}}
        if schema:
            scripted = self.script(request) if asks_for_a_trace(schema) else None
            if isinstance(scripted, Raw):
                return scripted
            if isinstance(scripted, int):
                return scripted, {"error": {"message": "scripted fault"}}
            choice["message"]["content"] = json.dumps(scripted or first_fit(schema))
        if request.get("logprobs") and self.logprobs:
            top = [{"token": token, "logprob": math.log(p)} for token, p in (("Yes", 0.6), ("No", 0.15))]
            choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
        return 200, {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 2}}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(*self.server.page(self.path, self.headers))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(*self.server.post(self.path, self.headers, request))

    def _send(self, status, body, headers=()):
        if status is None:
            return
        self.send_response(status)
        for name, value in (("Content-Type", "application/json"), *headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass
