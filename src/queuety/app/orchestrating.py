"""What is built on jobs: schedules, tracked batches and workflows."""

from queuety.app.batching import Batching
from queuety.app.scheduling import Scheduling
from queuety.app.steering import Steering


class Orchestrating(Scheduling, Batching, Steering):
    pass
