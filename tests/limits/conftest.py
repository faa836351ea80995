import pytest
from sqlalchemy import func, select

from harness.waiting import wait_until
from queuety.store.schema.tables import gates, permits
from tests.limits import limited_jobs
from tests.limits.limited_jobs import Hold


@pytest.fixture
def ran(diary):
    """Gives the names of the `Named` jobs that have run, in order."""
    return lambda: [entry.name for entry in diary.entries("ran")]


@pytest.fixture
def hold(app, start_worker, diary):
    """`hold(**options)` has a worker of its own run such a job, and gives a function to end it."""

    def begin(settings=None, **options):
        start_worker(limited_jobs, "--queue=held", **(settings or {}))
        job = app.dispatch(Hold(), queue="held", **options)
        diary.wait_for("hold")

        def end():
            diary.signal("hold")
            job.result(timeout=60)

        return end

    return begin


@pytest.fixture
def start_workers(app, start_worker):
    """Several supervisors, all enrolled by the time it returns."""

    def start(count, *flags, **settings):
        started = [start_worker(limited_jobs, *flags, **settings) for _ in range(count)]
        wait_until(lambda: len(app.workers()) == count)
        return started

    return start


@pytest.fixture
def rows_kept():
    """`rows_kept(app)` counts the rows that limits have in the database."""
    counts = [select(func.count()).select_from(table) for table in (gates, permits)]
    return lambda app: app._core.store.read(lambda tx: sum(map(tx.value, counts)))
