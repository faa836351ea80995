from dataclasses import dataclass

from harness.diary import note
from queuety import Job


@dataclass
class Add(Job):
    left: int
    right: int

    def handle(self):
        note("added")
        return self.left + self.right
