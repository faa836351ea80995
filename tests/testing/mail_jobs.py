from dataclasses import dataclass
from datetime import date

from queuety import Job


@dataclass
class SendEmail(Job):
    to: str
    on: date | None = None

    queue = "emails"

    def handle(self):
        raise AssertionError("a fake runs nothing")


class Tidy(Job):
    def __init__(self, deep: bool = False):
        self.deep = deep

    def handle(self):
        return "tidy"


def plan(state):
    return {}
