"""A receiver of signed notices. A good signature shows that Polder could decrypt its secret."""

import base64
import hmac
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = b"a signing secret only for tests"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        signed = f"{self.headers['webhook-id']}.{self.headers['webhook-timestamp']}.".encode()
        signature = base64.b64encode(hmac.digest(SECRET, signed + body, "sha256")).decode()
        self.send_response(204 if self.headers["webhook-signature"] == f"v1,{signature}" else 401)
        self.end_headers()


@contextmanager
def receiving() -> Iterator[str]:
    """Gives its URL. It refuses a notice whose signature is wrong."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def channel(url: str) -> dict[str, object]:
    """Its settings. With no topics, it gets only the tests that someone asks for."""
    secret = base64.b64encode(SECRET).decode()
    return {"name": "Hook", "kind": "webhook", "url": url, "signing_secret": secret, "topics": []}
