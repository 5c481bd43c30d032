"""A real HTTP server on loopback that stands in for every service."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Mirror(ThreadingHTTPServer):
    """A reply is bytes, a JSON value, or a function that is given the request and writes its own."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}  # by a part of the address; the last added that matches is used
        self.asked = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def serve(self, part, reply):
        self.routes.pop(part, None)
        self.routes[part] = reply

    def count(self, part):
        return sum(part in path for path in self.asked)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        routes = reversed(self.server.routes.items())
        reply = next((reply for part, reply in routes if part in self.path), status(404))
        with contextlib.suppress(ConnectionError):
            reply(self) if callable(reply) else self.answer(reply)

    def answer(self, body, code=200, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(code)
        for name, value in ({"Content-Length": len(body)} | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def status(code, body=b"", headers=()):
    return lambda request: request.answer(body, code, headers)


def silence(request):
    request.server.closing.wait(10)


def hang_up(request):
    request.close_connection = True


def cut_off(request):
    request.answer(b'{"dates": [', headers={"Content-Length": 1000})


def endless(code=200, headers=(), chunk=b" " * 2**16, pause=0):
    def reply(request):
        request.answer(b"", code, {"Content-Length": 10**15, **dict(headers)})
        while not request.server.closing.wait(pause):
            request.wfile.write(chunk)

    return reply


def once(fault, then):
    """The fault for the first request, and after that the other reply."""
    faults = [fault]
    return lambda request: (faults.pop() if faults else then)(request)
