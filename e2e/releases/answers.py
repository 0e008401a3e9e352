"""What a server's GET routes answer, and whether a later answer still holds an earlier one."""

import json
from collections.abc import Iterator
from typing import Any

from api import Api, Refused
from releases.story import TABLE

# These are about the caller or the moment, or have a test of their own.
NOT_RECORDED = {
    "/audit.csv",
    "/audit.jsonl",
    "/audit/verification",
    "/auth/session",
    "/projects/{id}/bundle",
}
# These follow the clock, or change when the test signs in.
MOVING = {"activity", "age_seconds", "last_sign_in_at"}


def collect(api: Api, description: Any) -> dict[str, Any]:
    """Each route of the description, for each thing that the server has, unless it refuses."""
    ids = things(api)
    examples = {"table": TABLE, "path": "polder.yml", "text": "iot", "with": ids["environments"][0]}
    answers = {}
    for path, methods in description["paths"].items():
        pattern = path.removeprefix("/api/v1")
        if "get" not in methods or pattern in NOT_RECORDED:
            continue
        parameters = [it for it in methods["get"].get("parameters", []) if it["in"] == "query"]
        query = [f"{it['name']}={examples[it['name']]}" for it in parameters if it.get("required")]
        query += ["limit=500" for it in parameters if it["name"] == "limit"]
        for thing in ids[pattern.split("/")[1]] if "{id}" in pattern else [""]:
            route = f"{pattern.replace('{id}', thing)}?{'&'.join(query)}".rstrip("?")
            try:
                answers[route] = ask(api, route)
            except Refused as refusal:
                assert refusal.status < 500, refusal
    return answers


def things(api: Api) -> dict[str, list[str]]:
    def ids(*routes: str) -> list[str]:
        return [item["id"] for route in routes for item in api.every(route)]

    found = {kind: ids(f"/{kind}") for kind in ("people", "projects", "tasks")}
    for parent, kinds in {
        "projects": "environments revisions pull-requests",
        "environments": "interventions plans proposals requests runs scans",
    }.items():
        for kind in kinds.split():
            found[kind] = ids(*(f"/{parent}/{each}/{kind}" for each in found[parent]))
    return found


def ask(api: Api, route: str) -> Any:
    """An answer that is not JSON becomes a list of lines."""
    text = api.text(f"/api/v1{route}")
    return json.loads(text) if text.startswith(("{", "[")) else text.splitlines()


def losses(old: Any, new: Any, place: str = "") -> Iterator[str]:
    """An object may have gained fields, and a list items, but its order stays."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{place}.{key} is gone"
            elif key not in MOVING:
                yield from losses(value, new[key], f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(pair[0], pair[1], f"{place}[{index}]")
    elif isinstance(old, list) and isinstance(new, list):
        later = iter(new)
        for index, item in enumerate(old):
            if not any(not any(losses(item, candidate)) for candidate in later):
                yield f"{place}[{index}] is gone or has changed: {item!r}"
                return
    elif old != new:
        yield f"{place} was {old!r} and is {new!r}"
