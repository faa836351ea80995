"""An app that imports no job, so that its workers have to."""

from queuety import Queuety

app = Queuety()
