"""An app that only one executor at a time can start, as if its hook bound a port."""

import fcntl
import os

from queuety import Queuety

app = Queuety()


@app.on_startup
def take_the_only_licence():
    path = os.environ["QUEUETY_DATABASE_URL"].removeprefix("sqlite:///") + ".licence"
    fcntl.flock(os.open(path, os.O_CREAT | os.O_RDWR), fcntl.LOCK_EX | fcntl.LOCK_NB)
