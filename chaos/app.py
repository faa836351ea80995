"""What the workers load."""

import os

from chaos import jobs, sabotage  # noqa: F401
from queuety import Queuety

app = Queuety()

if part := os.environ.get(sabotage.VARIABLE):
    sabotage.PARTS[part]()
