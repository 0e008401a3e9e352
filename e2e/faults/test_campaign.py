"""Applies, maintenance runs and backups, under every fault at once.

POLDER_FAULT_SEED decides the operations, and each one's fault, victim and delay. What a process is
doing at that instant is still up to the machine. POLDER_FAULT_OPERATIONS says how many there are.
"""

import os
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from faults import campaign, script, verdicts
from faults.cluster import running
from faults.disk import small_disk
from faults.lane import Lane, Place
from faults.saboteur import Saboteur

SEED = int(os.environ.get("POLDER_FAULT_SEED", "1"))
OPERATIONS = int(os.environ.get("POLDER_FAULT_OPERATIONS", "200"))

# Where each lane has its lake and its backups.
LANES = list(product(["disk", "store"], repeat=2)) * 2

# A campaign proves nothing unless its faults met work under way. These are for each 100 operations.
AT_LEAST = {
    "apply tasks picked up again": 2,
    "maintain tasks picked up again": 5,
    "applies resumed": 2,
    "setbacks from a full disk": 2,
    "setbacks from the store": 1,
    "requests: refuse": 20,
    "requests: drop": 20,
    "requests: delay": 5,
    "writes whose answer was lost": 3,
    "backups restored": 50,
    "commits: CREATE OR REPLACE TABLE AS SELECT": 10,
    "commits: UPDATE": 5,
    "commits: DELETE": 20,
    "commits: OPTIMIZE": 20,
    "files vacuumed": 100,
    "rows acknowledged": 2000,
}


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        yield disk


@pytest.fixture
def cluster(tmp_path, disk, proxy):
    with running(tmp_path, disk) as cluster:
        yield cluster


@pytest.fixture
def lanes(tmp_path, cluster, disk, proxy, s3):
    def place(medium, name):
        if medium == "disk":
            (disk / name).mkdir()
            return Place({"location": str(disk / name)}, {})
        key, secret = s3.variables["AWS_ACCESS_KEY_ID"], s3.variables["AWS_SECRET_ACCESS_KEY"]
        credential = {"kind": "access_key", "id": key, "secret": secret}
        root = {"location": s3.url(name), "endpoint": proxy.endpoint, "credential": credential}
        return Place(root, s3.variables)

    def lane(number, api):
        lake, backups = LANES[number]
        places = place(lake, f"lake-{number}"), place(backups, f"backups-{number}")
        return Lane(api, tmp_path / f"lane-{number}", *places)

    clients = [cluster.client() for _ in LANES]
    with ThreadPoolExecutor(len(LANES)) as threads:
        return list(threads.map(lane, range(len(LANES)), clients))


def test_nothing_is_lost_doubled_or_stuck(cluster, lanes, proxy, disk):
    saboteur = Saboteur(cluster, proxy, disk, SEED)
    try:
        with saboteur.at_large():
            campaign.run(lanes, script.draw(SEED, OPERATIONS), saboteur.strike)
    finally:
        # pytest shows this after a failure.
        print(f"POLDER_FAULT_SEED={SEED} POLDER_FAULT_OPERATIONS={OPERATIONS}")
        print(*saboteur.log, *(it for lane in lanes for it in lane.setbacks), sep="\n")

    api, seen = cluster.client(), Counter()
    for lane in lanes:
        plan = api(api.plan(lane.environment))
        assert (plan["status"], plan["not_read"]) == ("empty", []), plan
        lane.check_backups()
        for table in lane.tables.values():
            verdicts.no_row_is_lost(table.open(), table.ledger)
            commits = verdicts.no_step_ran_twice(table.open())
            seen.update({f"commits: {operation}": count for operation, count in commits.items()})
            seen["rows acknowledged"] += len(table.ledger.acknowledged)
        seen += lane.tally
        seen["setbacks from a full disk"] += sum("No space left" in it for it in lane.setbacks)
        seen["setbacks from the store"] += sum(is_from_store(it) for it in lane.setbacks)
    verdicts.no_task_is_stuck(api)
    verdicts.audit_chain_holds(api, saboteur.heads)
    verdicts.each_end_is_audited_once(api)
    for process in cluster.processes.values():
        assert process.child.poll() is None, process.output()
        # delta-rs causes this one after a failed upload, and catches it.
        panics = re.findall(r"panicked at .*\n(?!Already shut down).*", process.log.read_text())
        assert not panics, process.log

    retried = (task for task in api.every("/tasks") if task["attempt"] > 1)
    seen.update(f"{task['kind']} tasks picked up again" for task in retried)
    for (fate, _), count in proxy.harmed.items():
        seen[f"requests: {fate}"] += count
    seen["writes whose answer was lost"] = proxy.harmed["lose", "PUT"]
    print(*(f"{count:7} {what}" for what, count in sorted(seen.items())), sep="\n")
    assert seen["apply"] + seen["upkeep"] + seen["backup"] == OPERATIONS
    too_few = [what for what, least in AT_LEAST.items() if seen[what] < OPERATIONS // 100 * least]
    assert not too_few


def is_from_store(setback):
    return any(it in setback for it in ("cannot be reached", "refused a request"))
