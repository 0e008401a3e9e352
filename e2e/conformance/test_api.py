"""No request gets a 5xx, and every answer is as the OpenAPI document says."""

import threading
from collections import Counter, defaultdict
from http.server import ThreadingHTTPServer

import openapi_spec_validator
import pytest
import schemathesis
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks

from api import Api, Refused
from conformance.cases import EXAMPLES, Cases, name_of
from conformance.enclosure import require_enclosed
from conformance.neighbour import Neighbour
from conformance.world import World
from processes import Postgres, polder

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]

# These need what this world lacks. Only their refusals are checked.
NEVER_SUCCEED = {
    "POST /setup",  # a server without people
    "POST /auth/sso/finish",  # a provider that signs someone in
    "PUT /environments/{id}/attestation",  # a warehouse
    "POST /plans/{id}/resume",  # an apply that failed halfway
    "POST /tasks/{id}/cancel",  # a task that lasts
    "POST /projects/{id}/host-key-scans",  # an SSH server
    "POST /projects/{id}/force-push-acceptances",  # a rewritten branch
    "POST /pull-requests/{id}/plans",  # a forge
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    require_enclosed()
    folder = tmp_path_factory.mktemp("world")
    neighbour = ThreadingHTTPServer(("127.0.0.1", 0), Neighbour)
    threading.Thread(target=neighbour.serve_forever, daemon=True).start()
    flags = "--tables", 0, "--listen", "127.0.0.1:0", "--rate-limit", 0
    with (
        Postgres(folder, "fsync=off") as postgres,
        polder(folder, postgres.access, "demo", *flags) as server,
    ):
        admin = Api.set_up(server.setup_link())
        yield World(admin, postgres, folder, f"http://127.0.0.1:{neighbour.server_port}")
        assert "panicked" not in server.output()


def test_the_document_is_valid(world):
    openapi_spec_validator.validate(world.admin("/openapi.json"))


def test_every_operation_keeps_to_the_document(world):
    document = world.admin("/openapi.json")
    schema = schemathesis.openapi.from_dict(document)
    schema.config.generation.update(with_security_parameters=False)
    operations = {name_of(it.ok()): it.ok() for it in schema.get_all_operations()}
    assert set(EXAMPLES) <= set(operations)
    reads = [name for name in operations if name.startswith("GET")]
    in_order = [*(name for name in operations if name not in EXAMPLES), *EXAMPLES]
    writes = [name for name in in_order if name not in reads]

    statuses, faults = defaultdict(Counter), {}
    # Reads come twice: the second time they meet whatever the writes have stored.
    for name in [*reads, *writes, *reads]:
        world.admin("/auth/refresh", {})
        caller = world.guest() if name.startswith("POST /auth/") else world.admin
        try:
            cases = Cases(operations[name], world)
        except Refused as refusal:
            faults[name] = f"{name} has no subject: {refusal}"
            continue
        for case in [cases.plain()] if name in statuses else cases:
            answer = send(case, caller)
            statuses[name][answer.status_code] += 1
            try:
                case.validate_response(answer, checks=CHECKS)
            except FailureGroup as group:
                fault = f"{str(group.exceptions[0])[:600]}\n{answer.text[:200]}"
                sent = f"{case.query!a:.200} {case.body!a:.300}"
                faults.setdefault((name, answer.status_code), f"{name} {sent}\n{fault}")
        if name in writes:
            world.settle()

    refused = {name for name, seen in statuses.items() if min(seen) >= 300}
    sent = sum(seen.total() for seen in statuses.values())
    print(f"{sent} requests; {len(statuses) - len(refused)} of {len(statuses)} operations gave 2xx")
    if faults:
        pytest.fail("\n\n".join(faults.values()), pytrace=False)
    assert len(statuses) == sum(map(len, document["paths"].values()))
    assert refused == NEVER_SUCCEED, {name: statuses[name] for name in refused ^ NEVER_SUCCEED}


def send(case, caller):
    return case.call(
        base_url=caller.origin,
        headers={"x-csrf-token": caller.headers["x-csrf-token"]},
        cookies={cookie.name: cookie.value for cookie in caller.cookies},
        timeout=120,
    )
