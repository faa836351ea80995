"""An app whose executors are half-way through declaring the tables when a job's time is up."""

import sys
import time

from queuety import Queuety, current_job

app = Queuety()


class SlowFinder:
    @classmethod
    def find_spec(cls, name, *_):
        if name == "sqlalchemy.dialects.postgresql":  # the first partial index imports it
            sys.meta_path.remove(cls)
            while not current_job().stop:
                time.sleep(0.01)


@app.on_startup
def slow_down():
    sys.meta_path.insert(0, SlowFinder)


@app.handler("dispatch")
def dispatch(payload):
    return app.dispatch("later", queue="unserved").id
