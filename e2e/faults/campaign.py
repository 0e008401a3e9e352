"""Environments at work side by side, with a writer that appends to all their tables."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from threading import Event

from faults.lane import Lane
from faults.script import Operation

SECONDS_BETWEEN_APPENDS = 0.25


def run(lanes: list[Lane], script: list[Operation], strike: Callable[[Operation], None]) -> None:
    """The lanes share out the script. After a failure they finish only what they have begun."""
    is_over = Event()

    def work(number: int) -> None:
        for operation in script[number :: len(lanes)]:
            if is_over.is_set():
                return
            try:
                lanes[number].carry_out(operation, strike)
            except BaseException as failure:
                failure.add_note(f"in lane {number}, during {operation}")
                is_over.set()
                raise

    def append() -> None:
        tables = cycle(table for lane in lanes for table in lane.tables.values())
        while not is_over.is_set():
            if (table := next(tables)).quiet.acquire(blocking=False):
                try:
                    table.append()
                finally:
                    table.quiet.release()
            time.sleep(SECONDS_BETWEEN_APPENDS)

    with ThreadPoolExecutor(len(lanes) + 1) as threads:
        writer = threads.submit(append)
        try:
            list(threads.map(work, range(len(lanes))))
        finally:
            is_over.set()
        writer.result()
