from harness.diary import note, wait_for_signal
from queuety import Job


class Held(Job):
    def handle(self):
        note("started")
        wait_for_signal("go")
