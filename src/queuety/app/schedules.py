"""Jobs that recur. What lies behind these methods is imported when first used."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import tzinfo
from typing import TYPE_CHECKING, Any, Unpack

from msgspec.structs import replace

from queuety.config.backoff import Duration
from queuety.core import Core
from queuety.dispatch.handle import JobHandle
from queuety.dispatch.pending import PendingJob
from queuety.errors import OptionError
from queuety.jobs.job import Job
from queuety.jobs.options import CommonOptions
from queuety.support import checks
from queuety.support.threads import async_twin

if TYPE_CHECKING:
    from queuety.schedules.declaration import Declaration
    from queuety.schedules.records import ScheduleRecord
    from queuety.schedules.timing import Overlap, Timing
    from queuety.workflows.definition.builder import Workflow
    from queuety.workflows.durable.function import PendingRun


class ScheduleMethods:
    _core: Core

    def schedule(
        self,
        name: str,
        job: Job | str | PendingJob | Workflow | PendingRun[Any],
        payload: dict[str, Any] | None = None,
        *,
        cron: str | None = None,
        every: Duration | None = None,
        timezone: str | tzinfo = "UTC",
        overlap: Overlap = "allow",
        **options: Unpack[CommonOptions],
    ) -> None:
        """Declare a schedule, for the workers that load this app. It touches no database."""
        from queuety.schedules.declaration import declare
        from queuety.schedules.timing import check_timing

        timing = check_timing(cron, every, timezone, overlap)
        declare(self._core, self._declaration(name, job, payload, timing, options))

    def add_schedule(
        self,
        name: str,
        job: Job | str | PendingJob | Workflow | PendingRun[Any],
        payload: dict[str, Any] | None = None,
        *,
        cron: str | None = None,
        every: Duration | None = None,
        timezone: str | tzinfo = "UTC",
        overlap: Overlap = "allow",
        **options: Unpack[CommonOptions],
    ) -> None:
        """Store a schedule for any worker to fire, in place of one added under that name."""
        from queuety.schedules import operations
        from queuety.schedules.timing import check_timing

        timing = check_timing(cron, every, timezone, overlap)
        new = self._declaration(name, job, payload, timing, options)
        self._core.store.write(operations.add, self._undeclared(name), new.timing, new.draft())

    def remove_schedule(self, name: str) -> None:
        """Delete a schedule that was added, or that no worker declares any longer."""
        from queuety.schedules import operations

        self._core.store.write(operations.remove, self._undeclared(name))

    def run_schedule(self, name: str) -> JobHandle:
        """Dispatch a schedule's job now. Its ticks stay as they are."""
        from queuety.schedules import operations

        name = checks.name("a schedule's name", name)
        declared = self._core.schedules.get(name)
        own = (declared, declared.draft()) if declared else None
        job = own[1] if own else self._core.store.read(operations.stored_job, name)
        return self._core.dispatcher.send_scheduled(
            job, lambda tx: operations.run_now(tx, name, own)
        )

    async def arun_schedule(self, name: str) -> JobHandle:
        """`run_schedule`, without blocking the event loop."""
        return await self._core.dispatcher.awaited(None, lambda _: self.run_schedule(name))

    def pause_schedule(self, name: str) -> None:
        """Stop a schedule from firing until it is resumed, through restarts and deploys."""
        self._set_schedule_paused(name, True)

    def resume_schedule(self, name: str) -> None:
        """Let a paused schedule fire again, from its next tick. Missed ticks are dropped."""
        self._set_schedule_paused(name, False)

    def schedules(self) -> list[ScheduleRecord]:
        """Every schedule, whether declared in code or stored, with its last and next run."""
        from queuety.schedules import operations

        declared = {name: (one.timing, one.draft()) for name, one in self._core.schedules.items()}
        return self._core.store.read(operations.report, declared)

    aadd_schedule = async_twin(add_schedule)
    aremove_schedule = async_twin(remove_schedule)
    apause_schedule = async_twin(pause_schedule)
    aresume_schedule = async_twin(resume_schedule)
    aschedules = async_twin(schedules)

    def _declaration(
        self,
        name: str,
        job: Job | str | PendingJob | Workflow | PendingRun[Any],
        payload: object,
        timing: Timing,
        options: Mapping[str, object],
    ) -> Declaration:
        from queuety.schedules.declaration import Declaration
        from queuety.workflows.definition.builder import Workflow
        from queuety.workflows.durable.function import DurableFunction, PendingRun

        if isinstance(job, DurableFunction):
            raise OptionError(
                f"{job.__name__} is a function: give a call, {job.__name__}.pending(...)"
            )
        if not isinstance(job, Workflow | PendingRun):
            return Declaration(self._core, name, job, payload, timing, options)
        from queuety.workflows.scheduled import draft_start

        start = draft_start(self._core, job, payload)
        for option in options:
            raise OptionError(
                f"the schedule {name!r} cannot take {option}: give it to the workflow"
            )
        return Declaration(self._core, name, start, None, replace(timing, starts_run=True), {})

    def _set_schedule_paused(self, name: str, paused: bool) -> None:
        from queuety.schedules import operations

        name = checks.name("a schedule's name", name)
        declared = self._core.schedules.get(name)
        own = (declared, declared.draft()) if declared else None
        self._core.store.write(operations.pause if paused else operations.resume, name, own)

    def _undeclared(self, name: str) -> str:
        if checks.name("a schedule's name", name) in self._core.schedules:
            raise OptionError(f"the schedule {name!r} is declared in code: change it there")
        return name
