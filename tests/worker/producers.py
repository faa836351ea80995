"""Programs that dispatch beside each other: `python -m tests.worker.producers NAME`."""

import os
import sys

from harness.diary import note, wait_for_signal
from queuety import Queuety
from tests.worker.sample_jobs import Quick

EACH = 20


def dispatch_some(name):
    for number in range(EACH):
        Quick.dispatch(f"{name} {os.getpid()} {number}")


def across_forks():
    with Queuety() as app:
        dispatch_some("before")
        children = [os.fork() or child_of(app) for _ in range(4)]
        dispatch_some("beside")
        assert [os.waitpid(child, 0)[1] for child in children] == [0] * 4
        dispatch_some("after")


def child_of(app):
    dispatch_some("child")
    app.close()
    sys.exit()


def in_two_rounds():
    with Queuety():
        for signal in "first", "second":
            wait_for_signal(signal)
            note(f"beginning {signal}")
            dispatch_some(signal)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
