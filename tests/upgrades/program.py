"""A program written for 0.1.0. Its `main` dispatches some of everything, and awaits it."""

import json
import sys
import time
from dataclasses import dataclass

import queuety
from harness.diary import note
from queuety import Job, Queuety, current_job

app = Queuety()


@dataclass
class Work(Job):
    name: str

    def handle(self):
        note("ran", name=self.name, package=queuety.__file__)
        return self.name


class FailOnce(Work):
    backoff = 0

    def handle(self):
        if current_job().attempt == 1:
            raise RuntimeError("the first attempt fails")
        return super().handle()


def plan(state):
    return {"numbers": [1, 2, 3]}


def square(state, number):
    return number * number


def undo(state):
    return None


def dispatch_everything(app):
    """Gives what `finished` takes."""
    first = app.dispatch(Work("plain"))
    app.dispatch(FailOnce("retried"), timeout=60)
    app.dispatch(Work("unique"), unique=True, after=first, rate_limit=(100, 1))
    app.dispatch(Work("grouped"), concurrency_group="one", concurrency_limit=1, delay=0.01)
    app.create_batch([Work("member")]).then(Work("callback")).dispatch()
    app.add_schedule("often", Work("scheduled"), every=0.5)
    flow = app.workflow("flow").then(plan).compensate_with(undo).delay(0.01)
    return flow.for_each("numbers", square, result_key="squares").dispatch().id


def wait_until_finished(app, run_id):
    """Gives the run's state."""
    while app.workflow_status(run_id).status != "completed" or not app.schedules()[0].last_job_id:
        time.sleep(0.05)
    app.remove_schedule("often")
    while app.stats()["pending"] or app.stats()["processing"]:
        time.sleep(0.05)
    return app.workflow_status(run_id).state


def main():
    state = wait_until_finished(app, dispatch_everything(app))
    json.dump({"state": state, "workers": len(app.workers())}, sys.stdout)
