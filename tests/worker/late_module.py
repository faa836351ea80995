"""A module that is imported only for its first job, and is slow to finish importing."""

import time

from harness.diary import note
from queuety import job
from tests.worker.late_app import app


@app.handler("named")
def named(payload):
    note("named", greeting=GREETING)


note("importing")
time.sleep(0.3)
GREETING = "hello"


@job
def first() -> None:
    pass
