"""Carries out the script's faults, and keeps a log of them."""

import signal
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from threading import Lock

from faults.cluster import LEASE_SECONDS, Cluster, restart
from faults.disk import filled
from faults.proxy import Proxy
from faults.script import Fault, Operation

# Between storms, this share of the store's requests is harmed in one of these ways.
DRIZZLE, HARMS = 0.01, ["refuse", "drop", "lose", "cut"]


class Saboteur:
    def __init__(self, cluster: Cluster, proxy: Proxy, disk: Path, seed: int) -> None:
        self.cluster, self.proxy, self.disk = cluster, proxy, disk
        self.log: list[str] = []
        # Heads of the audit chain from just before each restart of Postgres.
        self.heads: list[str] = []
        self._random = Random(seed)
        self._storm: Fault | None = None
        # Faults overlap, unless they have the same victim.
        self._victims = defaultdict[str, Lock](Lock)
        self._threads = ThreadPoolExecutor(32)
        self._faults: list[Future[None]] = []

    @contextmanager
    def at_large(self) -> Iterator[None]:
        """When it ends, every process runs, the store is sound and the disk has room."""
        sound, self.proxy.fate = self.proxy.fate, self._fate
        with self._threads:
            yield
        self.proxy.fate = sound
        for fault in self._faults:
            fault.result()

    def strike(self, operation: Operation) -> None:
        self._faults.append(self._threads.submit(self._strike, operation))

    def _strike(self, operation: Operation) -> None:
        fault = operation.fault
        time.sleep(fault.after)
        with self._victims[fault.target if fault.kind in ("kill", "freeze") else fault.kind]:
            during = f"{operation.kind} {operation.number}"
            what = f"{fault.kind} {fault.target} ({fault.severity:.2f})"
            self.log.append(f"{datetime.now(UTC):%T.%f} {during}: {what}")
            getattr(self, f"_{fault.kind}")(fault)

    def _kill(self, fault: Fault) -> None:
        restart(self.cluster.processes[fault.target], signal.SIGKILL)

    def _freeze(self, fault: Fault) -> None:
        process = self.cluster.processes[fault.target].child
        process.send_signal(signal.SIGSTOP)
        # It wakes as its task is taken over, or while another works on it, or after that.
        time.sleep(LEASE_SECONDS + 0.5 + 5 * fault.severity)
        process.send_signal(signal.SIGCONT)

    def _postgres(self, fault: Fault) -> None:
        postgres = self.cluster.postgres
        last = "SELECT sequence, hash FROM audit_events ORDER BY sequence DESC LIMIT 1"
        self.heads.append(":".join(postgres.sql(last)[0]))
        ends = signal.SIGINT, signal.SIGQUIT, signal.SIGKILL
        restart(postgres, ends[int(fault.severity * len(ends))])

    def _store(self, fault: Fault) -> None:
        self._storm = fault
        time.sleep(3)
        self._storm = None

    def _disk(self, fault: Fault) -> None:
        with filled(self.disk, spare_pages=int(fault.severity * 6)):
            time.sleep(2)

    def _fate(self, _method: str, _path: str) -> str | None:
        # Half of the storms are outages, which last longer than a request is tried again.
        if (storm := self._storm) and self._random.random() < 2 * storm.severity:
            return storm.target
        return self._random.choice(HARMS) if self._random.random() < DRIZZLE else None
