"""Whatever a body says of an address, a folder or a cloud's identity becomes the test's own."""

from typing import Any

from conformance.world import World

ADDRESSES = {"api_url", "authority", "endpoint", "host", "issuer", "url"}
ACCESS_KEY = {"kind": "access_key", "id": "id", "secret": "secret"}
LISTS = {"findings", "freezes", "groups", "keys", "members", "roles", "roots", "schemas", "topics"}


def pinned(value: Any, world: World, key: str = "", parent: str = "") -> Any:
    match value:
        case list() if key == "allowed":
            return ["127.0.0.1"]
        case list() if key in LISTS:
            return [[] if isinstance(it, list) else pinned(it, world, key, parent) for it in value]
        case list():
            # A list is read as an object too, and its fields then have no names to go by.
            return []
        case dict() if key == "credential":
            return ACCESS_KEY
        case dict():
            # Left out, these two would default to a public service.
            if key == "forge":
                value = {**value, "api_url": ""}
            if value.get("kind") == "azure":
                value = {**value, "authority": ""}
            return {name: pinned(it, world, name, key) for name, it in value.items()}
        case str() if key in ADDRESSES:
            return world.neighbour
        case str() if key == "redirect_url":
            return f"{world.admin.origin}/sso/return"
        case str() if key == "git_url":
            return str(world.repository)
        case str() if key == "backup":
            return world["backup"]
        case str() if key == "path" and parent == "connection":
            return str(world.lake)
        case str() if key == "location" and parent in ("root", "roots"):
            return str(world.backups)
        case str() if key == "to" and value == world.admin.user:
            return value
        case str() if key in ("to", "location") or (parent, key) == ("on", "path"):
            return f"{world.lake}/own/{value.replace('..', '')}"
    return value
