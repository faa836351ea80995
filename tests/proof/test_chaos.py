"""A short seeded storm, and two broken workers that show that the checker can fail."""

import signal

import pytest

from chaos import checker, faults, guarantees, jobs
from chaos.cluster import SERVERS, STALE_TIMEOUT, Cluster
from chaos.gathering import gather
from chaos.guarantee import Kind
from chaos.guarantees.limits import Grouped
from chaos.log import Reader
from chaos.producer import Producer
from chaos.storm import Storm, calm
from harness.processes import family_of
from harness.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


@pytest.fixture
def database(database_kind, unavailable):
    if database_kind in SERVERS and not SERVERS[database_kind].available():
        unavailable(f"no {database_kind} server is installed, and this test restarts its own")
    return database_kind


def verdict_on(cluster):
    calm(cluster)
    evidence = gather(cluster.log, cluster.url, cluster.leftover_processes())
    return evidence, checker.check(evidence)


def noted(cluster, event):
    return [entry for entry in Reader(cluster.log).new_entries() if entry.event == event]


def test_every_promise_holds_through_a_storm(database, tmp_path):
    with Cluster(database, tmp_path) as cluster:
        Storm(cluster, seed=7, job_count=2000, fault_count=10).rage()
        evidence, broken = verdict_on(cluster)
    assert broken == {}
    assert len(evidence.runs) >= 2000
    assert len(evidence.blows) >= 10


@pytest.mark.databases("sqlite")
def test_the_checker_sees_a_broken_limit(database, tmp_path):
    def write(app, keys):
        app.batch(Grouped(key, seconds=2) for key in keys)

    with Cluster(database, tmp_path, broken_part="limits") as cluster:
        Producer(cluster.app).offer("grouped", Kind(1, 4, write))
        cluster.add_worker("--concurrency", "4")
        _, broken = verdict_on(cluster)
    assert list(broken) == ["concurrency limits hold"]


@pytest.mark.databases("postgresql")  # on SQLite, a worker frozen in a write stops everybody
@pytest.mark.parametrize("broken_part", ["fence", ""])
def test_the_checker_sees_a_broken_fence(database, tmp_path, broken_part):
    # With no schedules, the only job that starts or completes is ours.
    with guarantees.only(["delivery"]), Cluster(database, tmp_path, broken_part) as cluster:
        slow = Kind(1, 1, lambda app, keys: app.dispatch(jobs.Slow(keys[0], STALE_TIMEOUT)))
        Producer(cluster.app).offer("slow", slow)
        first = cluster.add_worker()
        wait_until(lambda: noted(cluster, "start"))
        with faults.noted("SIGSTOP a worker", first.process.pid):
            # Its executor finishes the job, so a stale completion is waiting at the thaw.
            supervisor = family_of(first.process.pid)[:1]
            faults.signal_each(supervisor, signal.SIGSTOP)
            cluster.add_worker()
            wait_until(lambda: cluster.app.stats()["completed"])
            faults.signal_each(supervisor, signal.SIGCONT)
        _, broken = verdict_on(cluster)
    assert list(broken) == (["a lost claim records nothing"] if broken_part else [])
