"""Apart from the other jobs, since only the dashboard's tables have any that are buried."""

from benchmarks.contenders.queuety_jobs import Bystander
from queuety import Bury


class Doomed(Bystander):
    def handle(self) -> None:
        raise Bury("as planned")
