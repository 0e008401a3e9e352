"""The HTTP provider, against a service on loopback that keeps to the contract or is told not to."""

import json
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from shelf import append

TOKEN = "a-secret-token"
START, POLL = "POST /api/backups", "GET /api/backups/b%2F1"
RESULT, CANCEL = f"{POLL}/result", "POST /api/backups/b%2F1/cancel"
HANG_UP, SILENCE = "hang up", "silence"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service, route = self.server, f"{self.command} {self.path}"
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service.requests.append((route, self.headers, json.loads(body or "null")))
        if route == POLL:
            service.polled.set()
        answers = service.answers.get(route, [(404, "")])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer == SILENCE:
            self.rfile.read(1)
        if answer in (HANG_UP, SILENCE):
            return
        self.send_response(answer[0])
        self.send_header("Location", "/elsewhere")
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(answer[1]).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Service(ThreadingHTTPServer):
    """Gives each route's answers in turn, and the last one from then on."""

    def __init__(self, shelf):
        super().__init__(("127.0.0.1", 0), Handler)
        self.shelf, self.requests, self.polled = shelf, [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/api/"
        self.answers = {
            START: [(202, {"id": "b/1"})],
            POLL: [(200, {"status": "running"}), (200, {"status": "succeeded"})],
            RESULT: [(200, {"stored_at": "vault 7", "missed": [], "files_copied": 2})],
            CANCEL: [(202, {})],
        }

    def back_up(self, *arguments, **keys):
        env = {"POLDER_BACKUP_TOKEN": TOKEN, "NO_PROXY": "127.0.0.1"}
        outcome = self.shelf.back_up(*arguments, **{"to": self.url, "env": env, **keys})
        assert TOKEN not in json.dumps(outcome)
        return outcome

    def routes(self):
        return [route for route, _, _ in self.requests]

    def keys(self):
        return [sent["Idempotency-Key"] for route, sent, _ in self.requests if route == START]


@pytest.fixture
def service(shelf):
    append(shelf.source / "t", 1)
    with Service(shelf) as service:
        threading.Thread(target=service.serve_forever, args=[0.01]).start()
        yield service
        service.shutdown()


def test_a_backup_is_started_polled_and_its_result_read(shelf, service):
    outcome = service.back_up("Archive", "keep_days: 7")
    assert (outcome["stored_at"], outcome["tables"], outcome["files_copied"]) == ("vault 7", 1, 2)
    assert service.routes() == [START, POLL, POLL, RESULT]
    assert {sent["Authorization"] for _, sent, _ in service.requests} == {f"Bearer {TOKEN}"}
    assert service.requests[0][2] == {
        "contract": 1,
        "environment": "dev",
        "name": "nightly",
        "mode": "archive",
        "keep_days": 7,
        "source": str(shelf.source),
        "tables": [str(shelf.source / "t")],
    }


def test_each_backup_has_a_key_of_its_own(shelf, service):
    for _ in range(2):
        shelf.cells(to=service.url, then=["{type: backup, name: nightly, mode: Sync}"])
    assert len(set(service.keys())) == 4


@pytest.mark.parametrize("setback", [HANG_UP, SILENCE, (429, ""), (503, "")])
def test_a_lost_or_busy_answer_to_start_is_settled_by_the_key(service, setback):
    service.answers[START].insert(0, setback)
    assert service.back_up()["stored_at"] == "vault 7"
    first, second = service.keys()
    assert first == second


def test_a_service_that_stays_busy_is_given_up_on(service):
    service.answers[POLL] = [(503, "busy")]
    assert "503" in service.back_up(exits=1)["cause"]
    assert service.routes() == [START, *[POLL] * 6, CANCEL]


@pytest.mark.parametrize(
    ("route", "answer", "cause"),
    [
        (START, (401, f"{TOKEN} has expired"), "[token] has expired"),
        (START, (307, ""), "redirects are not followed"),
        (START, (200, "<html>"), "does not keep to the contract"),
        (POLL, (200, {"status": "failed", "error": f"no room for {TOKEN}"}), "no room"),
        (POLL, (200, {"status": TOKEN}), "does not keep to the contract"),
        (RESULT, (200, {"stored_at": "x"}), "missing field `missed`"),
        (RESULT, (200, {"stored_at": "x", "missed": [{"table": "/t", "cause": ""}]}), "none of"),
    ],
)
def test_any_other_answer_fails_the_backup_at_once(service, route, answer, cause):
    service.answers[route] = [answer]
    assert cause in service.back_up(exits=1)["cause"]
    assert service.routes().count(route) == 1
    assert not any("elsewhere" in route for route in service.routes())


def test_a_table_that_the_service_missed_is_not_vacuumed(shelf, service):
    append(shelf.source / "u", 1)
    missed = [{"table": str(shelf.source / "t"), "cause": "locked"}]
    service.answers[RESULT] = [(200, {"stored_at": "x", "missed": missed})]
    backup, t, u = shelf.cells(to=service.url, then=["{type: vacuum}"], exits=1)
    assert (backup["outcome"]["missed"], t["status"], u["status"]) == (missed, "skipped", "done")


def test_cancelling_tells_the_service(shelf, service):
    service.answers[POLL] = [(200, {"status": "running"})]
    process = shelf.project.start(*shelf.command(to=service.url))
    assert service.polled.wait(60)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert (process.returncode, service.routes()[-1]) == (130, CANCEL)


def test_a_preview_and_a_hold_ask_for_nothing_that_deletes(shelf, service):
    service.back_up(flags=["--dry-run"])
    shelf.hold(shelf.source / "t")
    assert service.back_up()["status"] == "skipped"
    assert service.requests == []
    service.back_up("Archive", "keep_days: 7")
    assert service.requests[0][2]["keep_days"] is None


def test_a_secret_in_the_address_is_refused_and_not_repeated(service):
    for url in service.url.replace("//", f"//admin:{TOKEN}@"), f"{service.url}?key={TOKEN}":
        assert "without a user" in service.back_up(to=url, exits=1)["cause"]
    assert service.requests == []
