"""Workflows run their steps as jobs, go on when those end, and wake on timers."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from queuety.core import Core
from queuety.core.extension import Extension, Task
from queuety.jobs.handlers import Handler
from queuety.jobs.ids import is_run
from queuety.jobs.job import Job
from queuety.workflows.prefixes import (
    CALL_PREFIX,
    HOOK_OWNER_KIND,
    START_PREFIX,
    STEP_PREFIX,
    TURN_PREFIX,
)

if TYPE_CHECKING:
    from queuety.store.db.transaction import Transaction
    from queuety.store.jobs.state_change import StateChange
    from queuety.store.jobs.states import JobRow


class Workflows(Extension):
    owner_kinds = ("workflow", HOOK_OWNER_KIND)

    def observe(
        self, tx: Transaction, kind: str, changes: Mapping[int, Sequence[StateChange]]
    ) -> None:
        from queuety.workflows.runtime import outcomes

        if kind == "workflow":
            outcomes.observe(tx, changes)

    def step_names(self, tx: Transaction, jobs: Sequence[JobRow]) -> Mapping[int, str]:
        if not (steps := [job for job in jobs if is_run(job.owner)]):
            return {}
        from queuety.workflows.runtime import streams

        return streams.step_names(tx, steps)

    def tasks(self, core: Core, burst: bool) -> Sequence[Task]:
        from queuety.workflows.runtime.timers import Timers

        return [Timers(core, burst)]

    def handler(self, name: str, roots: Collection[str]) -> Handler | type[Job] | None:
        if name.startswith(STEP_PREFIX):
            from queuety.workflows.steps.handler import StepHandler

            return StepHandler(name, roots)
        if name.startswith(START_PREFIX):
            from queuety.workflows.scheduled import StartHandler

            return StartHandler(name)
        if name.startswith(TURN_PREFIX):
            from queuety.workflows.durable.replay.handler import TurnHandler

            return TurnHandler(name, roots)
        if name.startswith(CALL_PREFIX):
            from queuety.workflows.durable.replay import plain_steps

            return plain_steps.class_named(name, roots)
        return None
