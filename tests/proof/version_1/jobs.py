"""The code that the stored rows name, so nothing here may be renamed or moved."""

from dataclasses import dataclass
from datetime import UTC, datetime

from queuety import Job, current_job

WRITTEN_AT = datetime(2026, 1, 5, 12, tzinfo=UTC)

events = []


@dataclass
class Say(Job):
    text: str

    def handle(self):
        return self.text

    def failed(self, error):
        events.append(f"{self.text}: failed")


class FailOnce(Say):
    def handle(self):
        if current_job().attempt == 1:
            raise RuntimeError("the first attempt fails")
        return self.text


class Skipped(Say):
    def middleware(self):
        return [lambda job, call_next: None]


def catch(job, error):
    events.append(f"{job.payload['text']}: caught")


def plan(state):
    return {"numbers": [1, 2, 3]}


def square(state, number):
    return number * number


def add_up(state):
    return {"total": sum(state["squares"])}
