"""Rows edited by hand, and a temporary disk that fills."""

import sqlite3

import psutil
import pytest

from queuety import DatabaseUnavailable, Priority
from tests.databases.test_no_room import MEGABYTE, files_limited_to, needs_prlimit
from tests.jobs.samples import Echo, job_count, overwrite

pytestmark = pytest.mark.databases("sqlite")


def test_sqlite_refuses_what_is_no_number_as_the_servers_do(app, database_url):
    job = Echo.dispatch()
    damage = {
        ("state", "tier", "attempts", "max_attempts"): ("'three'", "''", "1.5", "x'ff'"),
        ("created_at", "available_at", "started_at", "finished_at"): ("datetime()", "1e300"),
    }
    for columns, literals in damage.items():
        for column in columns:
            for literal in literals:
                with pytest.raises(sqlite3.IntegrityError, match=column):
                    overwrite(database_url, job, column, literal)

    overwrite(database_url, job, "max_attempts", "'5'")
    assert app.flush() == 1
    assert [(job.status, job.max_attempts) for job in app.jobs()] == [("completed", 5)]


def test_a_priority_out_of_range_reads_as_the_nearest(app, database_url):
    for tier in (-7, 9):
        overwrite(database_url, Echo.dispatch(), "tier", tier)

    assert app.flush() == 2
    assert [job.priority for job in app.jobs()] == [Priority.LOW, Priority.URGENT]


@needs_prlimit
@pytest.mark.parametrize("last_job_size", [10, 2 * MEGABYTE])
def test_a_batch_that_fills_the_temporary_disk_is_refused_whole(app, last_job_size):
    # The first five leave a little room, so a small last one fails only as it leaves a buffer.
    jobs = [*[Echo("x" * MEGABYTE)] * 5, Echo("x" * last_job_size), *[Echo()] * 20]
    with files_limited_to(5 * MEGABYTE + 1000, psutil.Process()):
        for dispatch in (app.batch, lambda jobs: app.create_batch(jobs).dispatch()):
            with pytest.raises(DatabaseUnavailable, match=r"temporary file.*TMPDIR"):
                dispatch(jobs)

    assert job_count(app) == 0
    assert len(app.batch(jobs)) == len(jobs)


def test_an_os_error_of_the_callers_own_iterable_stays_as_it_is(app, tmp_path):
    with pytest.raises(FileNotFoundError):
        app.batch(Echo(path.read_text()) for path in [tmp_path / "missing"])
