"""An object store's front door, which fails and delays requests."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Self

DELAY_SECONDS = 1.5


class Proxy(ThreadingHTTPServer):
    """`fate` is given a request's method and path, and says what becomes of it.

    refuse  It gets a 503, and the store never sees it.
    drop    Its connection is closed, and the store never sees it.
    lose    The store carries it out, and then its connection is closed.
    cut     The store carries it out, and half of the answer arrives.
    delay   The store carries it out late, even if its sender has died by then.
    None    It goes through.
    """

    request_queue_size = 256

    def __init__(self, store: str) -> None:
        super().__init__(("127.0.0.1", 0), _Relay)
        self.store = store.removeprefix("http://")
        self.endpoint = f"http://127.0.0.1:{self.server_port}"
        self.fate: Callable[[str, str], str | None] = lambda _method, _path: None
        # By fate and method.
        self.harmed = Counter[tuple[str, str]]()

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Proxy

    def handle(self) -> None:
        # Clients are killed in mid-request.
        with closing(HTTPConnection(self.server.store)) as self.store, suppress(ConnectionError):
            super().handle()

    def relay(self) -> None:
        length = int(self.headers.get("content-length", 0))
        body = self.rfile.read(length)
        fate = self.server.fate(self.command, self.path)
        if fate:
            self.server.harmed[fate, self.command] += 1
        self.close_connection = len(body) < length or fate in ("drop", "lose", "cut")
        if len(body) < length or fate == "drop":
            return
        if fate == "refuse":
            return self.answer(503, [("content-length", "0")], b"")
        if fate == "delay":
            time.sleep(DELAY_SECONDS)
        # The Host header stays, since it is signed.
        self.store.request(self.command, self.path, body or None, dict(self.headers))
        found = self.store.getresponse()
        content = found.read()
        headers = [it for it in found.getheaders() if it[0].lower() != "transfer-encoding"]
        if found.chunked:
            headers.append(("content-length", str(len(content))))
        if fate != "lose":
            sent = len(content) // 2 if fate == "cut" else len(content)
            self.answer(found.status, headers, content[:sent])

    def answer(self, status: int, headers: list[tuple[str, str]], content: bytes) -> None:
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay
