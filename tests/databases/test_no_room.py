"""A disk that fills, and values that are too large for the server."""

import resource
from contextlib import contextmanager

import psutil
import pytest

from harness.databases import run_sql
from queuety import DatabaseError, DatabaseUnavailable, Queuety, ResultNotStored
from tests.store import store_jobs
from tests.store.store_jobs import Echo, Hold

MEGABYTE = 1024 * 1024


@contextmanager
def files_limited_to(size, process):
    """As a full disk does, this fails every write that would make a file larger."""
    before = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        process.rlimit(resource.RLIMIT_FSIZE, before)


needs_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")


@needs_prlimit
@pytest.mark.databases("sqlite")
def test_a_full_disk_refuses_a_dispatch_and_loses_nothing_acknowledged(app, database_url, diary):
    acknowledged = []
    with files_limited_to(MEGABYTE, psutil.Process()):
        with pytest.raises(DatabaseUnavailable, match=r"queue\.db.*disk"):
            for _ in range(100):
                acknowledged.append(app.dispatch(Echo("x" * 50_000)).id)
        with pytest.raises(DatabaseUnavailable, match="disk"):
            app.batch([Echo("x" * 50_000)] * 30)

    assert acknowledged
    acknowledged.append(app.dispatch(Echo()).id)
    assert sorted(job.id for job in app.jobs()) == acknowledged
    assert app.flush() == len(acknowledged)
    assert run_sql(database_url, "PRAGMA integrity_check") == [("ok",)]


@needs_prlimit
@pytest.mark.databases("sqlite")
def test_a_worker_keeps_an_outcome_until_the_disk_has_room(app, start_worker, diary):
    worker = start_worker(store_jobs)
    held = app.dispatch(Hold(result_size=2 * MEGABYTE))
    diary.wait_for("holding")

    with files_limited_to(MEGABYTE, psutil.Process(worker.pid)):
        diary.signal("go")
        worker.wait_for_log("Waiting for the database")
        assert held.status() == "processing"

    assert len(held.result(timeout=60)) == 2 * MEGABYTE
    assert app.job(held).attempts == 1
    assert "disk" in worker.log


@pytest.mark.databases("mysql")
def test_what_exceeds_max_allowed_packet_is_refused_and_holds_nothing_up(
    own_server, start_worker, diary
):
    run_sql(own_server.url, f"SET GLOBAL max_allowed_packet = {MEGABYTE}")
    start_worker(store_jobs, database_url=own_server.url)
    diary.signal("go")
    with Queuety(own_server.url) as app:
        with pytest.raises(DatabaseError, match="max_allowed_packet") as refusal:
            app.dispatch(Echo("é" * MEGABYTE))
        assert not isinstance(refusal.value, DatabaseUnavailable)
        assert len(app.batch([store_jobs.Nothing()] * 10_000)) == 10_000

        with pytest.raises(ResultNotStored, match="max_allowed_packet"):
            app.dispatch(Hold(result_size=3 * MEGABYTE), priority=3).result(timeout=60)
        assert app.dispatch(Echo("next")).result(timeout=60) == "next"
