"""Dispatching debounced jobs: each replaces its pending twin, or else becomes its key's holder.

The keys are rows of `unique_keys`. A job that no longer holds its key has a successor, and never
starts again (`superseded.py`). The two cannot overlap, since both need the gate of that name.

A lock on a row that has just been claimed cannot be given back, and in a caller's transaction it
would hold up the worker's outcome. So each key has a second row, its claim lock. A caller takes
that before it looks at the twin, and no worker claims a job whose claim lock is taken. Our own
short transactions leave it alone, or a steady stream of them would keep the job from ever starting.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Any

from msgspec.structs import replace

from queuety.jobs.drafts import Draft
from queuety.jobs.policy import Debounce, decode_policy
from queuety.store.db.dialects.base import NEW_COLUMNS, NewRow
from queuety.store.db.sql import select_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lanes import lane_of
from queuety.store.jobs import expiry_timers, tag_index, unique
from queuety.store.jobs.states import LOCK_FREE_JOBS, LOCK_JOBS, JobRow, State
from queuety.store.limits import wait_groups
from queuety.store.schema.tables import jobs

POLL_FOR = 0.5  # seconds

_STATES = select_rows(jobs, jobs.c.id, jobs.c.state)
_REPLACE = update_rows(jobs).values(attempts=0, note=None, progress=None)
_MOVE = update_rows(jobs).values(state=State.DELAYED, held_by=None)
_KEPT_COLUMNS = ("created_at", "state", "queue", "sort_key", "tier", "held_by")
_REPLACED_COLUMNS = [name for name in NEW_COLUMNS if name not in _KEPT_COLUMNS]


def claim_lock(key: str) -> str:
    return f"{key}/claim"


def is_locked(tx: Transaction, draft: Draft) -> bool:
    """Whether another transaction is known to have its keys locked. If not, this one has now."""
    keys = draft.debounce.keys if draft.debounce else ()
    return unique.last_holders(tx, keys).keys() > unique.lock_if_free(tx, keys).keys()


@dataclass
class _Burst:
    """The dispatches of one key. They make one job, which is the pending twin if there is one."""

    last: Draft
    debounce: Debounce
    twin: JobRow | None
    slot: int = -1  # without a twin, its place among the drafts to write


class Bursts:
    """Locks the keys and pending twins of some drafts, and says which are left `to_write`."""

    def __init__(self, tx: Transaction, drafts: Sequence[Draft]) -> None:
        self._tx = tx
        self.to_write: list[Draft] = []
        self._bursts: list[_Burst] = []
        self._sources: list[int | _Burst] = []  # of each id: a slot, or a burst that it joined
        debounces = [draft.debounce for draft in drafts]
        self._holders = self._lock_keys({key for one in debounces if one for key in one.keys})
        self._gather(zip(drafts, debounces, strict=True))
        for burst in self._bursts:
            burst.last = _timed(burst, tx.now)
            if not burst.twin:
                self.to_write[burst.slot] = burst.last

    def finish(
        self, ids: Sequence[int], duplicates: Collection[int], row_of: Callable[[Draft], NewRow]
    ) -> tuple[list[int], set[int]]:
        """Replace the twins. Turns the ids and duplicates of `to_write` into those of all."""

        def id_of(source: int | _Burst) -> int:
            if isinstance(source, int):
                return ids[source]
            return source.twin.id if source.twin else ids[source.slot]

        holders = {
            row: id_of(burst)
            for burst in self._bursts
            for key in burst.debounce.keys
            if self._holders[key] != id_of(burst)
            for row in (key, claim_lock(key))
        }
        unique.assign(self._tx, holders)
        for burst in self._bursts:
            if burst.twin:
                _replace(self._tx, burst.twin, row_of(burst.last))
        return list(map(id_of, self._sources)), {
            position
            for position, source in enumerate(self._sources)
            if not isinstance(source, int) or source in duplicates
        }

    def _lock_keys(self, keys: set[str]) -> dict[str, int]:
        holders = unique.lock(self._tx, [*keys, *map(claim_lock, keys if self._tx.foreign else ())])
        return {key: holders[key] for key in keys}

    def _lock_pending_twins(self) -> dict[int, JobRow]:
        tx, job_ids = self._tx, set(filter(None, self._holders.values()))
        locked = _lock_for_caller(tx, job_ids) if tx.foreign else tx.rows(LOCK_JOBS, ids=job_ids)
        rows = (JobRow(*row) for row in locked)
        return {job.id: job for job in rows if job.state < State.PROCESSING}

    def _gather(self, drafts: Iterable[tuple[Draft, Debounce | None]]) -> None:
        twins = self._lock_pending_twins()
        by_key: dict[str, _Burst] = {}
        for draft, debounce in drafts:
            if debounce and (burst := by_key.get(debounce.keys[0])):
                burst.last, burst.debounce = draft, debounce
                self._sources.append(burst)
                continue
            if debounce:
                twin = twins.get(max(self._holders[key] for key in debounce.keys))
                burst = by_key[debounce.keys[0]] = _Burst(draft, debounce, twin, len(self.to_write))
                self._bursts.append(burst)
                if twin:
                    self._sources.append(burst)
                    continue
            self._sources.append(len(self.to_write))
            self.to_write.append(draft)


def _lock_for_caller(tx: Transaction, job_ids: set[int]) -> list[Any]:
    """Lock those that are pending.

    On MariaDB, SKIP LOCKED does wait for an instant. If a claim did so at our claim lock while we
    waited for its job, the server would see a deadlock, and undo the caller's whole transaction.
    So there we poll for as long as a claim may take, and only then wait.
    """
    locked: list[Any] = []
    polls_until = monotonic() + (POLL_FOR if tx.store.settings.database_url.kind == "mysql" else 0)
    while job_ids:
        states = dict(tx.committed_rows(_STATES, ids=job_ids))
        job_ids = {job_id for job_id, state in states.items() if state < State.PROCESSING}
        if monotonic() >= polls_until:
            break
        locked += tx.rows(LOCK_FREE_JOBS, ids=job_ids)
        job_ids -= {row[0] for row in locked}
    return locked + tx.rows(LOCK_JOBS, ids=job_ids)


def _timed(burst: _Burst, now: float) -> Draft:
    """The last draft, due when the wait ends. A twin that has had an attempt starts a new cap."""
    draft, debounce, twin = burst.last, burst.debounce, burst.twin
    earlier = twin.options.debounce if twin and not twin.attempts else None
    since = earlier.since if earlier else now
    due = now + debounce.wait
    if debounce.most is not None:
        due = min(due, since + debounce.most)
    if draft.delay or draft.not_before:
        due = max(due, draft.not_before or now + draft.delay)
    policy = replace(decode_policy(draft.policy), debounce=replace(debounce, since=since))
    if policy.expires_after is not None:  # which must not count from a cap that has passed
        due = max(due, now)
    return replace(draft, not_before=due, policy=policy.encode())


def _replace(tx: Transaction, twin: JobRow, row: NewRow) -> None:
    tx.send(_REPLACE, ids=[twin.id], **{name: getattr(row, name) for name in _REPLACED_COLUMNS})
    tag_index.replace(tx, twin.id, twin.policy, row.policy)
    expiry_timers.start(tx, [(twin.id, row)])
    stays_ready = twin.state == row.state == State.READY
    lane = lane_of(twin.tier, twin.policy)
    is_in_place = stays_ready and (twin.queue, lane) == (row.queue, row.sort_key)
    # A caller may not review a gate, so a twin stays at its gate until a claim puts it off.
    # Nobody waits behind it at the gate of its own key.
    own_gates = twin.options.debounce.keys if twin.options.debounce else ()
    if is_in_place or (tx.foreign and twin.held_by and twin.held_by not in own_gates):
        return
    tx.send(_MOVE, ids=[twin.id], queue=row.queue, tier=row.tier, sort_key=row.available_at)
    tx.woken.add(row.queue)
    tx.gates.update(filter(None, [twin.held_by]), wait_groups.left_by([twin]))
