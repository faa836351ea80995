"""Why a pending job has not run, in words."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from queuety.jobs.demands import describe_gate
from queuety.store import controls, dependencies, usage, workers
from queuety.store.states import State
from queuety.store.transaction import Transaction

MOST_PARENTS_NAMED = 5


class Reasons:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx

    def waiting_for(self, job: Mapping[str, Any]) -> str | None:
        if job["state"] >= State.PROCESSING:
            return None
        reasons = [self._own_reason(job), self._queue_reason(job["queue"])]
        return ", and ".join(filter(None, reasons)) or "a free worker"

    def _own_reason(self, job: Mapping[str, Any]) -> str | None:
        if job["state"] == State.WAITING:
            return self._parents(job["id"])
        if job["state"] == State.HELD:
            return describe_gate(usage.obstacle_behind(self._tx, job["held_by"]))
        if job["available_at"] <= self._tx.now:
            return None
        due = f"{datetime.fromtimestamp(job['available_at'], UTC):%Y-%m-%d %H:%M:%S} UTC"
        if job["note"]:
            return f"another try at {due} ({job['note']})"
        return f"its retry at {due}" if job["attempts"] else f"its delay to end at {due}"

    def _parents(self, job_id: int) -> str:
        parents = dependencies.unmet_parents(self._tx, job_id)
        named = [
            f"job {parent} ({'deleted' if state is None else State(state).status})"
            for parent, state in parents[:MOST_PARENTS_NAMED]
        ]
        rest = f" and {len(parents) - len(named)} more" if len(parents) > len(named) else ""
        return f"{', '.join(named)}{rest} to complete"

    def _queue_reason(self, queue: str) -> str | None:
        if queue in self._paused:
            return f"the paused queue {queue!r} to be resumed"
        return None if self._served.includes(queue) else f"a worker that serves the queue {queue!r}"

    @cached_property
    def _paused(self) -> set[str]:
        return controls.read(self._tx).paused

    @cached_property
    def _served(self) -> workers.Served:
        return workers.served_queues(self._tx)
