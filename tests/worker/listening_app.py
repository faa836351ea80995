"""An app whose listeners misbehave at the event, and in the way, that the job's queue names."""

import time

from harness.diary import note
from queuety import Queuety
from tests.worker import sample_jobs

app = Queuety()


def dawdle():
    time.sleep(1.5)


def listen(event):
    wanted, _, way = event.queue.partition(".")
    if event.event == wanted:
        note("listening")
        (dawdle if way == "dawdle" else getattr(sample_jobs, way))()
    note("heard", name=event.event, id=event.id)


for name in ("started", "completed", "failed", "buried"):
    app.on(name, listen)
