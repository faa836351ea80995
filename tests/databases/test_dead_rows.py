"""On PostgreSQL, scans resume beyond the dead rows at a queue's head, and leave no job behind."""

from contextlib import closing, contextmanager

import pytest

from harness.databases import connect, run_sql
from harness.waiting import wait_until
from queuety import Priority
from queuety.store.jobs import scan_positions
from tests.worker.sample_jobs import Held, Nothing

pytestmark = pytest.mark.databases("postgresql")

WORKER = "tests.databases.resuming_app"
DEAD_ROWS = 50_000
JOBS = 300
NAP = 0.01
COLUMNS = "state, queue, sort_key, tier, handler, max_attempts, size, created_at, available_at"
ENTRIES_READ = "SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE indexrelname ~ 'jobs_line'"
WORKERS_CONNECTED = (
    "SELECT 1 FROM pg_stat_activity "
    "WHERE datname = current_database() AND application_name = 'queuety'"
)


def pass_ids(database_url):
    """Leave the jobs so far well behind any that follow."""
    run_sql(database_url, "SELECT nextval('queuety_jobs_id_seq') FROM generate_series(1, 1000)")


def naps(app, count):
    app.batch(app.pending("nap", {"seconds": NAP}) for _ in range(count))


def last_attempts(app):
    app.batch(Nothing.pending().max_attempts(1) for _ in range(JOBS))


def chains(app):
    for _ in range(3):
        app.chain([Nothing()] * (JOBS // 3)).dispatch()


def one_group(app):
    app.batch(Nothing.pending().concurrency_group("one", limit=1) for _ in range(JOBS))


@contextmanager
def dead_rows(app, database_url):
    """Leave rows at the head of the queue, which an open snapshot keeps there."""
    app.dispatch(Nothing())
    copies = f"SELECT {COLUMNS}, payload FROM queuety_jobs, generate_series(2, {DEAD_ROWS})"
    run_sql(database_url, f"INSERT INTO queuety_jobs ({COLUMNS}, payload) {copies}")
    with closing(connect(database_url)) as report:
        report.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        run_sql(database_url, "DELETE FROM queuety_jobs")
        yield


def entries_read(database_url):
    wait_until(lambda: not run_sql(database_url, WORKERS_CONNECTED))  # they report as they leave
    return run_sql(database_url, ENTRIES_READ)[0][0]


@pytest.mark.empty_database
@pytest.mark.parametrize(
    ("fill", "queue"),
    [(last_attempts, "default"), (last_attempts, "*"), (chains, "default"), (one_group, "*")],
)
def test_claims_skip_what_an_open_snapshot_keeps(app, database_url, start_worker, fill, queue):
    """Each of these jobs takes a cycle of its own, or nearly."""
    with dead_rows(app, database_url):
        fill(app)
        app.close()

        assert start_worker("tests.worker.sample_jobs", "--burst", "--queue", queue).wait() == 0

    assert len(run_sql(database_url, "SELECT id FROM queuety_jobs WHERE attempts = 1")) == JOBS
    assert DEAD_ROWS < entries_read(database_url) < JOBS * DEAD_ROWS / 3


@pytest.mark.empty_database
def test_overlapping_cycles_share_their_scans_from_the_head(app, database_url, start_worker):
    with dead_rows(app, database_url):
        app.batch(app.pending("nap", {"seconds": NAP}).max_attempts(1) for _ in range(JOBS))
        app.close()

        assert start_worker(WORKER, "--burst", "--concurrency", "8", worker_sleep=3600).wait() == 0

    # A worker passes them six times as it starts and ends. The second cycle must add none.
    assert DEAD_ROWS < entries_read(database_url) < 7.5 * DEAD_ROWS


def arrive_urgently(app, connection):
    return lambda: app.dispatch("awaited", priority=Priority.URGENT)


def come_due(app, connection):
    job = app.dispatch("awaited", delay=3600)
    due_now = f"UPDATE queuety_jobs SET sort_key = 0 WHERE id = {job.id}"
    return lambda: (connection.execute(due_now), connection.commit())


def be_made_ready_by_another_process(app, connection):
    """As a job is when its worker hands it back."""
    job = app.dispatch("awaited", delay=3600)
    return lambda: app.run_now(job.id)


def commit_late(app, connection):
    app.dispatch("awaited", connection=connection)
    return connection.commit


@pytest.mark.parametrize("queue", ["default", "*"])
@pytest.mark.parametrize(
    "prepare", [arrive_urgently, come_due, be_made_ready_by_another_process, commit_late]
)
def test_no_job_waits_behind_a_position_for_longer_than_worker_sleep(
    app, database_url, start_worker, diary, prepare, queue
):
    with closing(connect(database_url)) as connection:
        make_ready = prepare(app, connection)
        pass_ids(database_url)
        naps(app, 2000)
        start_worker(WORKER, "--queue", queue, worker_sleep=0.6)
        diary.wait_for("napped", 30)

        make_ready()
        before = len(diary.entries("napped"))
        diary.wait_for("awaited")

    assert diary.events().index("awaited") - before < 0.6 / NAP


def test_an_idle_worker_looks_behind_its_position_unasked(app, database_url, start_worker, diary):
    with closing(connect(database_url)) as connection:
        app.dispatch("awaited", connection=connection)
        pass_ids(database_url)
        naps(app, 30)
        start_worker(WORKER, worker_sleep=2)
        diary.wait_for("napped", 30)
        connection.commit()

    diary.wait_for("awaited")


def wait_for_a_parent(app):
    parent = app.dispatch("nap", {"seconds": NAP}, priority=Priority.LOW)
    app.dispatch("awaited", after=parent)


def wait_for_a_group(app):
    app.pending("nap", {"seconds": 1}).concurrency_group("one", limit=1).dispatch()
    app.pending("awaited").concurrency_group("one", limit=1).dispatch()


def wait_for_a_moment(app):
    app.dispatch("awaited", delay=2)


@pytest.mark.parametrize("queue", ["default", "*"])
@pytest.mark.parametrize("wait", [wait_for_a_parent, wait_for_a_group, wait_for_a_moment])
def test_a_worker_finds_at_once_what_it_makes_ready_itself(
    app, database_url, start_worker, diary, wait, queue
):
    wait(app)
    pass_ids(database_url)
    naps(app, 30)

    start_worker(WORKER, "--queue", queue, "--concurrency", "2", worker_sleep=3600)

    diary.wait_for("awaited")


def test_a_burst_scans_from_the_head_before_it_ends(app, database_url, start_worker, diary):
    with closing(connect(database_url)) as connection:
        app.dispatch("awaited", connection=connection)
        pass_ids(database_url)
        naps(app, 30)
        app.dispatch(Held("last"))
        worker = start_worker(WORKER, "--burst", worker_sleep=3600)
        diary.wait_for("started")
        connection.commit()
    diary.signal("last")

    assert worker.wait() == 0
    assert diary.entries("awaited")


def test_a_flush_scans_from_the_head_before_it_ends(make_app, database_url, monkeypatch):
    monkeypatch.setattr(scan_positions, "SLOW_SCAN", -1)
    monkeypatch.setattr(scan_positions, "PAUSE_FACTOR", 1e9)
    app = make_app(worker_sleep=3600)
    app.migrate()
    with closing(connect(database_url)) as connection:
        app.dispatch(Nothing(), connection=connection)
        pass_ids(database_url)
        app.batch(app.pending(Nothing()).max_attempts(1) for _ in range(10))

        assert app.flush(on_progress=lambda done: done == 10 and connection.commit()) == 11
