"""Credentials and stores that do not work. Each address here is one that the test set up."""

import base64
import hashlib
import hmac
import http.client
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode, urlsplit

import pytest

WRONG = base64.b64encode(b"not the key of this store").decode()


@pytest.fixture(autouse=True)
def one_spec(project):
    project.spec(["id: int"])


def refusal(project, lake):
    (line,) = project.run("plan", "--lake", lake, exits=1).stderr.splitlines()
    return line


def named(store, ending):
    (name,) = [name for name in store.variables if name.endswith(ending)]
    return name


def sas_token(azure, permissions):
    account, key = azure.endpoint.split("/")[-1], azure.variables["AZURE_STORAGE_ACCOUNT_KEY"]
    token = {"sp": permissions, "se": "2999-01-01", "sv": "2019-12-12", "sr": "c"}
    container = f"/blob/{account}/{azure.bucket}"
    signed = [permissions, "", token["se"], container, "", "", "", token["sv"], "c", *[""] * 6]
    digest = hmac.digest(base64.b64decode(key), "\n".join(signed).encode(), hashlib.sha256)
    return urlencode({**token, "sig": base64.b64encode(digest).decode()})


def test_a_wrong_key_is_one_sentence_without_the_key(project, store, monkeypatch):
    monkeypatch.setenv(named(store, "_KEY"), WRONG)
    line = refusal(project, store.url("lake"))
    assert f"{store.top} refused the credential" in line
    assert WRONG not in line


def test_a_missing_bucket_is_not_an_empty_lake(project, store):
    assert "does not exist" in refusal(project, store.url("lake").replace(store.bucket, "nothing"))


def test_a_store_that_is_down_is_one_sentence(project, store, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv(named(store, ("ENDPOINT", "ENDPOINT_URL")), endpoint)
        line = refusal(project, store.url("lake"))
    assert f"{store.top} cannot be reached: Connection refused" in line


def test_a_key_with_a_line_break_is_refused(project, s3, monkeypatch):
    monkeypatch.setenv("AWS_SESSION_TOKEN", "one\ntwo")
    assert "the session token holds a line break" in refusal(project, s3.url("lake"))


def test_a_connection_string_gives_the_key_and_the_endpoint(project, azure, monkeypatch):
    account, key = azure.endpoint.split("/")[-1], azure.variables["AZURE_STORAGE_ACCOUNT_KEY"]
    for name in azure.variables:
        monkeypatch.delenv(name)
    string = f"AccountName={account};AccountKey={key};BlobEndpoint={azure.endpoint};"
    monkeypatch.setenv("AZURE_STORAGE_CONNECTION_STRING", string)
    project.run("apply", "-y", "--lake", azure.url("lake"))
    assert azure.rows("lake/dev/s/t") == []
    other = azure.url("lake").replace(account, "other")
    assert f"are for the account {account}" in refusal(project, other)


def test_a_sas_token_works_and_shows_in_no_refusal(project, azure, monkeypatch):
    monkeypatch.delenv("AZURE_STORAGE_ACCOUNT_KEY")
    lake = ["--lake", azure.url("lake")]
    monkeypatch.setenv("AZURE_STORAGE_SAS_TOKEN", "?" + sas_token(azure, "rl"))
    error = project.run("apply", "-y", *lake, exits=1).stderr
    assert "refused the credential" in error
    assert "sig=" not in error
    monkeypatch.setenv("AZURE_STORAGE_SAS_TOKEN", sas_token(azure, "racwdl"))
    project.run("apply", "-y", *lake)
    assert project.plan(*lake)["steps"] == []


def test_a_commit_whose_answer_is_lost_keeps_its_files(project, s3, monkeypatch):
    lake, lost = ["--lake", s3.url("lake")], []
    project.run("apply", "-y", *lake)
    s3.append("lake/dev/s/t", [{"id": 1}])

    class LosesFirstAnswer(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            store = http.client.HTTPConnection(urlsplit(s3.endpoint).netloc)
            store.request(self.command, self.path, body, dict(self.headers))
            answer = store.getresponse()
            if self.command == "PUT" and "_delta_log" in self.path and self.path not in lost:
                lost.append(self.path)
                return self.send_error(503)
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() not in ("transfer-encoding", "connection"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.read())

        do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = forward

    project.spec(["id: string; using: 'cast(id as string)'"])
    with ThreadingHTTPServer(("127.0.0.1", 0), LosesFirstAnswer) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{proxy.server_port}")
        project.run("apply", "-y", "--allow-destructive", *lake)
        proxy.shutdown()
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3.endpoint)
    assert lost
    assert s3.rows("lake/dev/s/t") == [{"id": "1"}]
