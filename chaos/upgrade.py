"""A storm that begins on 0.1.0, is migrated in mid-run, and ends with both releases at work."""

import time
from collections.abc import Callable
from contextlib import suppress

from chaos import faults
from chaos.cluster import Cluster, Node
from chaos.storm import STALL_SECONDS, Storm, has_started
from harness.databases import DRIVER_ERRORS, run_sql


class Upgrade(Storm):
    """The usual faults go on throughout. The migration is not one, so it excuses nothing."""

    def rage(self) -> None:
        share = self._faults_left // 3
        self._rage_until(lambda: self._faults_left <= 2 * share)
        self._upgrade()
        self._faults_left = max(self._faults_left, share)
        super().rage()

    def _upgrade(self) -> None:
        migration = self._cluster.add_command("migrate")
        self._finish(self._interrupt(migration))
        # New workers would finish it by themselves, so they race the second attempt.
        self._finish(_complete(migration), *map(self._replace, self._cluster.workers[::2]))

    def _interrupt(self, migration: Node) -> faults.Course:
        last_phase = self._choices.randint(3, 12)
        while migration.is_running and _phases_done(self._cluster) < last_phase:
            yield
        migration.kill()

    def _replace(self, worker: Node) -> faults.Course:
        while worker in self._courses or not has_started(worker):
            yield
        worker.old_source = None
        self._begin("SIGTERM a worker", worker, self._choices)
        while worker in self._courses:
            yield

    def _finish(self, *courses: faults.Course) -> None:
        self._courses |= {course: course for course in courses}
        self._rage_until(lambda: self._courses.keys().isdisjoint(courses))

    def _rage_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._step()


def _complete(migration: Node) -> faults.Course:
    """Run it again after each outage, as its manual says to."""
    give_up_at = time.monotonic() + STALL_SECONDS
    while True:
        migration.start()
        while migration.is_running:
            yield
        if migration.process.returncode == 0:
            return
        if time.monotonic() > give_up_at:
            raise RuntimeError(f"the migration keeps failing: see {migration.output}")


def _phases_done(cluster: Cluster) -> int:
    with suppress(*DRIVER_ERRORS):
        return int(run_sql(cluster.url, "SELECT count(*) FROM queuety_migrations")[0][0])
    return 0
