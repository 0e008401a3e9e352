"""Values that random data hardly reaches, and that a database or a cast may choke on."""

import base64
import json
import random
import re
from collections.abc import Iterator
from typing import Any

# Fewer than 1,000 characters, yet more bytes than an index takes, even when compressed.
WIDE = "".join(map(chr, random.Random(0).sample(range(0x20000, 0x2A000), 900)))
TEXTS = ["a\0b", "a" * 20_000, WIDE, f"dev.iot.{WIDE}", f"dev.{WIDE}", "%_\\'\"", ""]
NUMBERS = [-(2**63), -1, 0, 2**31 - 1, 2**32 - 1, 2**63 - 1, 2**64 - 1]
TIMES = [
    *["-262143-01-01T00:00:00Z", "+262142-12-31T23:59:59Z", "0000-01-01T00:00:00+23:59"],
    *["9999-12-31T23:59:59-23:59", "2016-12-31T23:59:60Z"],
]
NO_ID = "ffffffff-ffff-ffff-ffff-ffffffffffff"


def of_parameter(name: str, schema: dict[str, Any]) -> list[Any]:
    if name == "cursor":
        return list(_cursors())
    if schema.get("format") == "date-time":
        return TIMES
    if name == "limit":
        return [1, 500]
    kinds: dict[str, list[Any]] = {"integer": NUMBERS, "string": TEXTS, "boolean": ["true"]}
    return [it for kind, values in kinds.items() if kind in schema.get("type", "") for it in values]


def of_body(value: Any) -> Iterator[Any]:
    """Copies of `value`, each with one part at an extreme."""
    match value:
        case dict():
            for key, part in value.items():
                yield from ({**value, key: it} for it in of_body(part))
        case list():
            for at, part in enumerate(value):
                yield from ([*value[:at], it, *value[at + 1 :]] for it in of_body(part))
            if value:
                yield from (value * 2, value * 2000)
        case bool() | "own":
            pass
        case int():
            yield from NUMBERS
        case None:
            yield from TIMES
        case str():
            yield from TIMES if re.match(r"\d{4}-\d\d-", value) else TEXTS


def _cursors() -> Iterator[str]:
    """A cursor is a list's sort key, as JSON in Base64."""
    keys = [-(2**63), 2**31 - 1, 2**64 - 1, "\0", NO_ID, ["\0", "\0"], ["\0", NO_ID]]
    for key in [*keys, *([time, NO_ID] for time in TIMES[:2])]:
        yield base64.urlsafe_b64encode(json.dumps(key).encode()).decode().rstrip("=")
