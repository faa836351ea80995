"""The app of a worker whose release has one more migration."""

from harness.migrations import with_example_migration
from queuety import Queuety
from tests.jobs import samples

with_example_migration().__enter__()

app = Queuety()
JOBS = [samples.Echo]
