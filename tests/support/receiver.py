"""A webhook receiver on loopback."""

import contextlib
import queue
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.waiting import PATIENCE

DRIP = "drip"


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict
    body: bytes


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.replies.pop(0) if self.server.replies else 204
        self.server.received.put(Received(self.path, dict(self.headers), body))
        if status == DRIP:
            with contextlib.suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
                while self.wfile.write(b"."):
                    time.sleep(0.05)
            return
        self.send_response(status)
        self.send_header("Location", f"{self.server.url}/moved")
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    """Answers with each status in `replies`, and then with 204."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.replies, self.received = [], queue.Queue()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def next(self):
        return self.received.get(timeout=PATIENCE)

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)
