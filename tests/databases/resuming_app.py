"""A worker that takes every scan for a very slow one, and so keeps its positions all it may."""

import time

from harness.diary import note
from queuety import Queuety
from queuety.store.jobs import scan_positions
from tests.worker import sample_jobs  # noqa: F401

scan_positions.SLOW_SCAN, scan_positions.PAUSE_FACTOR = -1, 1e9
app = Queuety()


@app.handler("nap")
def nap(payload):
    time.sleep(payload["seconds"])
    note("napped")


@app.handler("awaited")
def awaited(payload):
    note("awaited")
