"""Jobs that recur. What lies behind these methods is imported when first used."""

from __future__ import annotations

from datetime import tzinfo
from typing import TYPE_CHECKING, Any, Unpack

from queuety import checks
from queuety.core import Core
from queuety.dispatch.handle import JobHandle
from queuety.errors import OptionError
from queuety.jobs.backoff import Duration
from queuety.jobs.job import Job
from queuety.jobs.options import CommonOptions
from queuety.schedules.records import ScheduleRecord

if TYPE_CHECKING:
    from queuety.schedules.timing import Overlap


class Scheduling:
    _core: Core

    def schedule(
        self,
        name: str,
        job: Job | str,
        payload: dict[str, Any] | None = None,
        *,
        cron: str | None = None,
        every: Duration | None = None,
        timezone: str | tzinfo = "UTC",
        overlap: Overlap = "allow",
        **options: Unpack[CommonOptions],
    ) -> None:
        """Declare a schedule, for the workers that load this app. It touches no database."""
        from queuety.schedules.declaration import Declaration, declare
        from queuety.schedules.timing import check_timing

        timing = check_timing(cron, every, timezone, overlap)
        declare(self._core, Declaration(self._core, name, job, payload, timing, options))

    def add_schedule(
        self,
        name: str,
        job: Job | str,
        payload: dict[str, Any] | None = None,
        *,
        cron: str | None = None,
        every: Duration | None = None,
        timezone: str | tzinfo = "UTC",
        overlap: Overlap = "allow",
        **options: Unpack[CommonOptions],
    ) -> None:
        """Store a schedule for any worker to fire, in place of one added under that name."""
        from queuety.schedules import managing
        from queuety.schedules.declaration import Declaration
        from queuety.schedules.timing import check_timing

        timing = check_timing(cron, every, timezone, overlap)
        drafted = Declaration(self._core, name, job, payload, timing, options).draft()
        self._core.store.write(managing.add, self._undeclared(name), timing, drafted)

    def remove_schedule(self, name: str) -> None:
        """Delete a schedule that was added, or that no worker declares any longer."""
        from queuety.schedules import managing

        self._core.store.write(managing.remove, self._undeclared(name))

    def run_schedule(self, name: str) -> JobHandle:
        """Dispatch a schedule's job now. Its ticks stay as they are."""
        from queuety.schedules import managing

        name = checks.name("a schedule's name", name)
        declared = self._core.schedules.get(name)
        own = (declared, declared.draft()) if declared else None
        job = own[1] if own else self._core.store.read(managing.stored_job, name)
        return self._core.outbox.send_scheduled(job, lambda tx: managing.run_now(tx, name, own))

    def schedules(self) -> list[ScheduleRecord]:
        from queuety.schedules import managing

        declared = {name: (one.timing, one.draft()) for name, one in self._core.schedules.items()}
        return self._core.store.read(managing.report, declared)

    def _undeclared(self, name: str) -> str:
        if checks.name("a schedule's name", name) in self._core.schedules:
            raise OptionError(f"the schedule {name!r} is declared in code: change it there")
        return name
