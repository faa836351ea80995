"""Jobs written for 0.1.0 that wait at limits. Each notes when it ran, and on which code."""

import time
from dataclasses import dataclass

import queuety
from harness.diary import note
from queuety import Job
from queuety.middleware import RateLimited, WithoutOverlapping

STARTS, WINDOW = 60, 0.5


@dataclass
class Grouped(Job):
    gate: str

    def handle(self):
        since = time.time()
        time.sleep(0.005)
        note("span", gate=self.gate, since=since, package=queuety.__file__)


class Locked(Grouped):
    def middleware(self):
        return [WithoutOverlapping(self.gate, on_limit="defer")]


class Metered(Grouped):
    def middleware(self):
        return [RateLimited(STARTS, WINDOW, self.gate)]
