"""Jobs that the tests of jobs, dispatching and the app share."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

from harness.databases import connect
from harness.diary import note, signalled
from queuety import Job


@dataclass
class Echo(Job):
    value: Any = None

    def handle(self):
        return self.value


@dataclass
class Note(Job):
    event: str

    def handle(self):
        note(self.event)


@dataclass
class Broken(Job):
    message: str = "broken"

    def handle(self):
        raise ValueError(self.message)


class Mendable(Job):
    """Fails until the test calls `diary.signal("mended")`."""

    tries = 1

    def handle(self):
        if not signalled("mended"):
            raise ValueError("not yet")
        note("mended")


def statuses(app, *jobs):
    return [app.job(job).status for job in jobs]


def job_count(app):
    return sum(app.stats().values())


def overwrite(database_url, job, column, literal):
    """Change a stored job behind Queuety's back."""
    with closing(connect(database_url)) as connection:
        statement = f"UPDATE queuety_jobs SET {column} = {literal} WHERE id = {job.id}"
        connection.cursor().execute(statement)
        connection.commit()
