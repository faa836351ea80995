"""An app whose worker never takes jobs back merely because they have waited."""

from queuety import Queuety
from queuety.worker.pool import executor_handle

executor_handle.TAKE_BACK_AFTER = 600
app = Queuety()
