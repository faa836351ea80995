"""Jobs whose burial hooks note which error they were given."""

import os
import signal
from dataclasses import dataclass

from harness.diary import note, wait_for_signal
from queuety import Bury, Job


class Declined(Exception):
    def __init__(self):
        super().__init__("the card was declined")
        self.code = 402  # only the exception object itself has this


def note_error(event, error, **details):
    kind, code = type(error).__name__, getattr(error, "code", None)
    note(event, type=kind, code=code, message=str(error), **details)


@dataclass
class Charge(Job):
    then: str = ""

    tries = 1

    def handle(self):
        raise Declined

    def failed(self, error):
        note_error("failed", error, then=self.then)
        if self.then == "raise":
            raise OSError("the mail server is down")
        if self.then == "crash" and isinstance(error, Declined):
            os.kill(os.getpid(), signal.SIGKILL)
        if self.then == "wait":
            wait_for_signal("go")


@dataclass
class AsyncCharge(Job):
    tries = 1

    async def handle(self):
        raise Declined

    async def failed(self, error):
        note_error("failed", error)


@dataclass
class GiveUp(Job):
    tries = 5

    def handle(self):
        raise Bury("no such account")

    def failed(self, error):
        note_error("gave up", error)


@dataclass
class Garble(Job):
    kind: str

    backoff = 3600

    def handle(self):
        raise ValueError({"nul": "a\0b", "surrogate": "a\ud800b", "huge": "x" * 10**7}[self.kind])


class Alert:
    def handle(self, job, error):
        note_error("caught", error, job=job.id, status=job.status)
