"""The one other server that Polder is pointed at."""

import json
from http.server import BaseHTTPRequestHandler


class Neighbour(BaseHTTPRequestHandler):
    """Takes notices, describes itself as an identity provider, and refuses all else."""

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("content-length", 0)))
        origin = f"http://{self.headers['host']}"
        answers = {
            "/": {},
            "/keys": {"keys": []},
            "/.well-known/openid-configuration": {
                "issuer": origin,
                "authorization_endpoint": f"{origin}/authorize",
                "token_endpoint": f"{origin}/token",
                "jwks_uri": f"{origin}/keys",
            },
        }
        self.send_response(200 if self.path in answers else 403)
        self.end_headers()
        self.wfile.write(json.dumps(answers.get(self.path, {})).encode())

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass
