"""All that a seed decides: the operations, and the fault that goes with each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from typing import TypeVar

Card = TypeVar("Card")

PROCESSES = ["server-1", "server-2", "worker-1", "worker-2", "worker-3"]
TABLES = ["orders", "events"]
CHANGES = ["rewrite", "rewrite", "fill", "fill", "describe", "move"]

# Dealt like cards, so that a short campaign has some of each too.
WORK = ["apply", "apply", "upkeep", "upkeep", "backup"]
FAULTS = [
    *[("kill", name) for name in PROCESSES * 2],
    *[("freeze", name) for name in PROCESSES[1:]],
    *[("store", how) for how in ("refuse", "drop", "lose", "cut", "delay")],
    *[("disk", "fill")] * 4,
    ("postgres", "restart"),
]


@dataclass(frozen=True)
class Fault:
    kind: str
    target: str
    # Seconds from the start of its operation's task.
    after: float
    # From 0 to 1. Each kind has its own use for it.
    severity: float


@dataclass(frozen=True)
class Operation:
    number: int
    kind: str
    # For an apply: each table, and what happens to its spec.
    changes: list[tuple[str, str]]
    fault: Fault


def draw(seed: int, count: int) -> list[Operation]:
    random = Random(seed)
    work, faults = _deal(random, WORK, count), _deal(random, range(len(FAULTS)), count)
    operations = []
    for number in range(count):
        changes = {(random.choice(TABLES), random.choice(CHANGES)) for _ in range(4)}
        kind, target = FAULTS[faults[number]]
        fault = Fault(kind, target, random.uniform(0, 1.5), random.random())
        operations.append(Operation(number, work[number], sorted(changes), fault))
    return operations


def _deal(random: Random, deck: Sequence[Card], count: int) -> list[Card]:
    cards = list(islice(cycle(deck), count + -count % len(deck)))
    return random.sample(cards, count)
