"""The app that Queuety's workers load, with every setting at its default."""

from benchmarks.contenders import queuety_jobs  # noqa: F401
from queuety import Queuety

app = Queuety()
