import os

from harness.diary import note, signalled, wait_for_signal
from queuety import Queuety

app = Queuety()


@app.on_startup
def start():
    if signalled("broken"):
        raise OSError("no pool today")
    note("startup")


@app.handler("hold")
def hold(payload):
    note("held")
    wait_for_signal("go")
    return os.getpid()
