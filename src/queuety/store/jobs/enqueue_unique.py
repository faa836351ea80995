"""Writing one unique job, on a server in one round trip."""

from __future__ import annotations

from typing import Any

from queuety.jobs.drafts import Draft
from queuety.store.cluster.guarded_options import is_guarded
from queuety.store.db.database import Database
from queuety.store.jobs.enqueue import Written, enqueue_chain, values_of
from queuety.store.jobs.states import State
from queuety.store.jobs.unique import GATE_PREFIX


def enqueue_unique(store: Database, draft: Draft) -> Written:
    """Write a job that has a unique key and no parent, in a transaction of its own."""
    insert = store.dialect.insert_unique_job
    if (
        insert
        and not (draft.alias_keys or draft.owner or is_guarded(draft))
        and draft.not_before is None
    ):
        wakes = not store.dialect.was_just_woken(draft.queue)
        ((new_id, twin_id, is_one_stopping),) = store.write(insert, _values(draft), wakes).rows
        if new_id:
            if wakes:  # noted only now, since a duplicate wakes nobody
                store.dialect.note_wake(draft.queue)
            return Written([int(new_id)], set())
        if twin_id and not is_one_stopping:
            return Written([int(twin_id)], {0})
        # Nothing was written: its twin is stopping, may have expired, or has just ended.
    return store.write(enqueue_chain, [draft])


def _values(draft: Draft) -> dict[str, Any]:
    is_delayed = draft.delay > 0
    return values_of(draft) | {
        "key": draft.unique_key,
        "stopping": f"{GATE_PREFIX}{draft.unique_key}",
        "state": int(State.DELAYED if is_delayed else State.READY),
        "delay": float(draft.delay),
        "held_by": None if is_delayed else draft.gate,
    }
