"""An OpenAI-compatible server on loopback, for faults that a real one will not make on request."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}


def error(status, message, headers=None, **fields):
    return status, {"error": {"message": message, **fields}}, headers or {}


def sentence_of(body):
    return body["messages"][-1]["content"].rpartition("Sentence: ")[2].partition("\n")[0]


def long_words(body):
    return completion(json.dumps([word for word in sentence_of(body).split() if len(word) > 6]))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.keys.add(self.headers["Authorization"])
        answer = self.server.answer(body) if self.path == "/v1/chat/completions" else error(404, "Not Found")
        if answer is None:
            self.close_connection = True
            return
        status, content, headers = (*answer, {})[:3]
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class FakeServer(ThreadingHTTPServer):
    """`answer` maps a request's body to (status, content[, headers]), or to None to drop the connection."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests, self.keys = long_words, [], set()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.overrides = [
            "method=promptate",
            "llm=openai",
            "llm.model=fake",
            f"llm.base_url={self.url}",
            "llm.deadline=20",
        ]
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, *_):
        """Clients time out and are killed on purpose."""
