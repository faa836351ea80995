from dataclasses import dataclass

from harness.diary import note, wait_for_signal
from queuety import Job, current_job


@dataclass
class Echo(Job):
    text: str = ""

    def handle(self):
        note("echo", text=self.text)
        return self.text


@dataclass
class Hold(Job):
    """Runs until the test signals `name`."""

    name: str = "go"
    result_size: int = 2

    def handle(self):
        note("holding", name=self.name)
        wait_for_signal(self.name)
        note("released", name=self.name)
        return "x" * self.result_size


@dataclass
class Nothing(Job):
    number: int = 0

    def handle(self):
        pass


@dataclass
class FailOnce(Job):
    backoff = 0

    def handle(self):
        if current_job().attempt == 1:
            raise RuntimeError("the first attempt")
