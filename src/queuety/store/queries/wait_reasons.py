"""Why a pending job has not run, in words."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from queuety.jobs.demands import describe_gate, hold_name_of
from queuety.jobs.policy import decode_policy
from queuety.store.cluster import controls, workers
from queuety.store.db.sql import select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import dependencies, newer_jobs
from queuety.store.jobs.outcomes import LOCK_ON_OFFER
from queuety.store.jobs.states import State
from queuety.store.limits import holds
from queuety.store.queries import limit_usage
from queuety.store.schema.tables import jobs
from queuety.store.sequences import members

MOST_PARENTS_NAMED = 5

_STATE = select_rows(jobs, jobs.c.state)


class Reasons:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._fronts: dict[str, tuple[int, int | None]] = {}  # by sequence: an id, and its state

    def waiting_for(self, job: Mapping[str, Any]) -> str | None:
        if job["state"] >= State.PROCESSING:
            return None
        reasons = [self._own_reason(job), self._queue_reason(job["queue"])]
        waits = ", and ".join(filter(None, reasons)) or "a free worker"
        is_due = job["state"] in (State.READY, State.HELD)
        if is_due and (key := decode_policy(job["policy"]).fair_key):
            return f"{waits}, and the turn of its fair key {key!r}"
        return waits

    def obstacle(self, job: Mapping[str, Any]) -> str | None:
        """What a pending job needs besides time and a free worker."""
        if decode_policy(job["policy"]).unknown_since:
            own: str | None = f"a worker that knows the handler {job['handler']!r}"
        elif job["available_at"] <= self._tx.now:
            own = self._own_reason(job)
        else:
            own = None
        return ", and ".join(filter(None, (own, self._queue_reason(job["queue"])))) or None

    def _own_reason(self, job: Mapping[str, Any]) -> str | None:
        if job["state"] == State.WAITING:
            return self._parents(job["id"])
        if unknown := newer_jobs.unknown_part(self._tx, job["policy"], job["owner"]):
            return f"a newer worker, which knows {unknown}"
        if job["available_at"] <= self._tx.now and (in_front := self._job_in_front(job)):
            return in_front
        is_due = job["state"] == State.HELD or job["available_at"] <= self._tx.now
        if is_due and job["policy"] and (hold := self._hold_on(job)):
            return hold
        if job["state"] == State.HELD and job["held_by"]:
            return describe_gate(limit_usage.obstacle_behind(self._tx, job["held_by"]))
        if job["available_at"] <= self._tx.now:
            is_put_off = job["state"] == State.DELAYED and job["note"] == LOCK_ON_OFFER
            return LOCK_ON_OFFER if is_put_off else None
        due = _in_words(job["available_at"])
        if job["note"]:
            return f"another try at {due} ({job['note']})"
        if not job["attempts"] and decode_policy(job["policy"]).debounce:
            return f"its debounce to end at {due}"
        return f"its retry at {due}" if job["attempts"] else f"its delay to end at {due}"

    def _job_in_front(self, job: Mapping[str, Any]) -> str | None:
        policy = decode_policy(job["policy"])
        if not (key := policy.sequence):
            return None
        if key not in self._fronts:
            front = members.send_for_fronts(self._tx, [key])()[key].job_id or 0
            self._fronts[key] = front, self._tx.value(_STATE, ids=[front])
        front, state = self._fronts[key]
        if front in (0, job["id"]):
            return None
        status = "deleted" if state is None else State(state).status
        advice = ": retry, cancel or delete that job" if state == State.BURIED else ""
        turn = f"its turn in the sequence {policy.sequence_key!r}"
        return f"{turn}, behind job {front} ({status}){advice}"

    def _hold_on(self, job: Mapping[str, Any]) -> str | None:
        """The hold that ends last, of those on the job's limits."""
        demands = decode_policy(job["policy"]).demands(job["handler"], job["queue"], {})
        names = filter(None, (hold_name_of(demand.gate) for demand in demands))
        if held := [(self._holds[name], name) for name in names if name in self._holds]:
            ends_at, name = max(held)
            return f"the hold on {name!r} to end at {_in_words(ends_at)}"
        return None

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
    def _holds(self) -> dict[str, float]:
        return holds.active(self._tx)

    @cached_property
    def _paused(self) -> set[str]:
        return controls.read(self._tx).paused

    @cached_property
    def _served(self) -> workers.Served:
        return workers.served_queues(self._tx)


def _in_words(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M:%S} UTC"
