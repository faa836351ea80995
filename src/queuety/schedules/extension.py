"""Every worker fires the schedules that are due."""

from collections.abc import Sequence

from queuety.core import Core
from queuety.core.extension import Extension, Task


class Schedules(Extension):
    def tasks(self, core: Core, burst: bool) -> Sequence[Task]:
        from queuety.schedules.scheduler import Scheduler

        return [Scheduler(core, burst)]
