"""Work whose every output differs from attempt to attempt, so that a mix-up would show."""

import time
from dataclasses import dataclass

from harness.diary import note, wait_for_signal
from queuety import Bury, Job, current_job, current_workflow


def work():
    note("work")
    time.sleep(0.01)
    return [current_job().id, current_job().attempt]


def plan(state):
    return {"plan": work(), "items": list(range(6))}


def execute(state, item):
    return work()


def left(state):
    return {"left": work()}


async def right(state):
    return {"right": work()}


def tally(state):
    return {"tally": work(), "count": state.get("count", 0) + 1}


def hold(state):
    note("holding", run=current_workflow().id)
    time.sleep(600)


def release(state):
    note("released")


@dataclass
class Member(Job):
    fails: bool = False
    sticks: bool = False

    def handle(self):
        if self.sticks:
            note("stuck")
            wait_for_signal("go on")
        work()
        if self.fails:
            raise Bury("as planned")


class Callback(Job):
    def handle(self):
        work()
