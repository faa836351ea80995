"""Jobs that note whose they are as they start."""

import time
from dataclasses import dataclass

from harness import diary
from queuety import Job, Queuety

app = Queuety()


@dataclass
class Work(Job):
    name: str
    seconds: float = 0

    def handle(self):
        diary.note("ran", name=self.name)
        time.sleep(self.seconds)
