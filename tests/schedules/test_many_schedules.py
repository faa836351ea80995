"""What firing costs does not grow with the number of schedules, and none holds up another."""

import pytest

from harness.proxy import Proxy
from queuety import DatabaseError, Queuety
from queuety.schedules.scheduler import Scheduler
from queuety.store.orchestration import schedules
from tests.jobs.samples import Echo


@pytest.mark.databases("postgresql", "mysql")
def test_round_trips_do_not_grow_with_the_schedules(database_url, advance):
    def cost_of_renewing_and_firing(count):
        for number in range(count):
            app.schedule(f"declared {number}", Echo(number), every=60, overlap="skip")
            app.add_schedule(f"added {number}", Echo(number), every=60)
        scheduler = Scheduler(app._core, burst=True)
        advance(app, 61)
        app.flush()
        advance(app, 61)
        proxy.round_trips = proxy.commits = 0
        scheduler()
        cost = proxy.round_trips, proxy.commits
        assert app.stats()["pending"] == 2 * count
        return cost

    with Proxy(database_url) as proxy, Queuety(proxy.url) as app:
        app._core.store.dialect.is_wake_due = lambda tx, queue: True
        few, many = cost_of_renewing_and_firing(2), cost_of_renewing_and_firing(40)

    assert few == many
    assert many[1] == 2


@pytest.mark.databases("sqlite")
def test_ticks_close_together_are_fired_together_without_reading_every_row(
    make_app, advance, monkeypatch
):
    app, reads, read_all = make_app(worker_sleep=600, stale_timeout=2400), [], schedules.read_all
    monkeypatch.setattr(schedules, "read_all", lambda tx: reads.append(1) or read_all(tx))
    monkeypatch.setattr("queuety.schedules.scheduler.LONGEST_WAIT", 25)
    for every in (1000, 1010, 1020, 1100):
        app.schedule(str(every), Echo(), every=every)
    scheduler, pending, now = Scheduler(app._core, burst=False), [], 0
    scheduler()
    for moment in (1001, 1011, 1021, 1027, 1101):
        advance(app, moment - now)
        now = moment
        scheduler()
        pending.append(app.stats()["pending"])

    assert (pending, len(reads)) == ([1, 1, 1, 3, 4], 1)


def test_a_copy_of_a_row_that_is_out_of_date_fires_nothing(make_app, advance):
    app = make_app(worker_sleep=600, stale_timeout=2400)
    for name in ("fired", "removed", "replaced"):
        app.add_schedule(name, Echo(name), every=60)
    scheduler = Scheduler(app._core, burst=False)
    scheduler()
    app.remove_schedule("removed")
    app.add_schedule("replaced", Echo(), every=3600)
    advance(app, 61)
    app.flush()
    scheduler()

    assert len(app.jobs()) == 1


def test_more_schedules_than_a_slice_with_unique_jobs_among_them(app, advance, monkeypatch):
    monkeypatch.setattr("queuety.schedules.scheduler.SLICE", 3)
    for number in range(8):
        app.schedule(f"s{number}", Echo(number), every=60, unique=number % 2 == 0)
    advance(app, 61)

    assert (app.flush(), app.flush()) == (8, 0)
    assert [app.job(one.last_job_id).result for one in app.schedules()] == list(range(8))


@pytest.mark.databases("sqlite")
def test_a_schedule_that_the_database_refuses_fails_alone(app, advance):
    refuse = (
        "CREATE TRIGGER refuse BEFORE INSERT ON queuety_jobs WHEN NEW.queue = 'b' "
        "BEGIN SELECT RAISE(ABORT, 'not this one'); END"
    )
    app._core.store.write(lambda tx: tx.run_text(refuse))
    for name in "abc":
        app.schedule(name, Echo(), every=60, queue=name)
    advance(app, 61)

    with pytest.raises(DatabaseError, match="not this one"):
        app.flush()
    assert sorted(job.queue for job in app.jobs()) == ["a", "c"]
