"""Jobs that note when they start and end, for the tests of debounce and of sequences."""

import os
import signal
import time
from dataclasses import dataclass

from harness.diary import note, wait_for_signal
from queuety import Job, Queuety, current_job

app = Queuety()


@dataclass
class Edit(Job):
    value: int | str
    key: str = ""
    failures: int = 0  # how many attempts fail
    waits_for: str = ""  # a signal
    kills: bool = False  # its process, on the first attempt
    seconds: float = 0

    def handle(self):
        note("start", value=self.value, key=self.key)
        if self.waits_for:
            wait_for_signal(self.waits_for)
        if self.kills and current_job().attempt == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(self.seconds)
        note("end", value=self.value, key=self.key)
        if current_job().attempt <= self.failures:
            raise RuntimeError("as asked")
        return self.value


def started(diary, key=None):
    return [entry.value for entry in diary.entries("start") if key in (None, entry.key)]


def assert_no_overlap(diary, key):
    events = [entry.event for entry in diary.entries() if entry.key == key]
    assert events == ["start", "end"] * (len(events) // 2)
