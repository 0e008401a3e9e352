"""The worst moment for a freeze, which the campaign is unlikely to meet."""

import signal
from concurrent.futures import ThreadPoolExecutor

from api import Api
from faults.cluster import Client, patiently, running

# Holds a request where it has the audit chain's lock, which every change needs.
HOLD = """
    CREATE TABLE held AS SELECT 1;
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE EXISTS (SELECT FROM held) LOOP PERFORM pg_sleep(0.1); END LOOP;
        RETURN NEW;
    END $$;
    CREATE TRIGGER hold BEFORE INSERT ON audit_events FOR EACH ROW EXECUTE FUNCTION hold()"""


def test_a_server_that_freezes_in_a_change_does_not_stop_the_other_for_ever(tmp_path):
    (tmp_path / "disk").mkdir()
    with running(tmp_path, tmp_path / "disk") as cluster, ThreadPoolExecutor() as threads:
        sql, frozen = cluster.postgres.sql, cluster.processes["server-1"].child
        sql(HOLD)
        threads.submit(Api(cluster.origins[0]).sign_in)
        for _ in patiently("the held request"):
            if sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"):
                break
        frozen.send_signal(signal.SIGSTOP)
        sql("DELETE FROM held")
        other = Client(cluster.origins[1:]).sign_in()
        frozen.send_signal(signal.SIGCONT)
        assert other("/audit/verification")["fault"] is None
