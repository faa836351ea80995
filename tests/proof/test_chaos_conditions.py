"""A short storm in each condition, with proof that the condition was in force."""

import random
import time

import pytest

from chaos import checker, faults
from chaos.cluster import Cluster, Conditions
from chaos.evidence import COMPLETED, EVERYONE
from chaos.gathering import gather
from chaos.storm import Storm, calm
from harness.databases import run_sql
from harness.servers import Postgres
from harness.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600), pytest.mark.databases("postgresql")]


@pytest.fixture
def database(database_kind, unavailable):
    if not Postgres.available():
        unavailable("no postgresql server is installed, and this test starts its own")
    return database_kind


def checked_evidence(cluster):
    calm(cluster)
    evidence = gather(cluster.log, cluster.url, cluster.leftover_processes())
    assert checker.check(evidence) == {}
    return evidence


def wait_for_new_work(cluster):
    """Until a job that is yet to be dispatched has been completed."""
    [(newest,)] = run_sql(cluster.url, "SELECT coalesce(max(id), 0) FROM queuety_jobs")
    completed = f"SELECT 1 FROM queuety_jobs WHERE id > {newest} AND state = {COMPLETED}"
    wait_until(lambda: run_sql(cluster.url, completed))


def test_every_promise_holds_on_a_far_database(database, tmp_path):
    with Cluster(database, tmp_path, conditions=Conditions(far=True)) as cluster:
        started = time.monotonic()
        run_sql(cluster.url, *["SELECT 1"] * 500)
        assert time.monotonic() - started > 0.5  # a floor, which no machine is too slow for
        Storm(cluster, seed=7, job_count=500, fault_count=3).rage()
        assert len(checked_evidence(cluster).runs) >= 500


def test_every_promise_holds_through_a_failover_and_back(database, tmp_path):
    with Cluster(database, tmp_path, conditions=Conditions(failover=True)) as cluster:
        cluster.app.migrate()
        worker = cluster.add_worker("--concurrency", "4")
        cluster.add_producer(seed=7, rate=100)
        for _ in range(2):
            wait_for_new_work(cluster)
            with faults.noted("fail over to the standby", EVERYONE):
                list(faults.fail_over(cluster, worker, random.Random(1)))
        wait_for_new_work(cluster)
        cluster.producers[0].kill()
        checked_evidence(cluster)
        assert run_sql(cluster.url, "SELECT timeline_id FROM pg_control_checkpoint()") == [(3,)]
