"""Unique jobs. Both producers dispatch twins of one key, and cancel some of them."""

import random
from itertools import combinations
from math import inf
from typing import Any
from unittest.mock import patch

from chaos.evidence import CANCELLED, COMPLETED, Call, Evidence, crowds, names
from chaos.guarantee import Breaches, Guarantee, Kind, Pauses, shared_key
from chaos.jobs import Awaited
from chaos.log import called
from queuety import Queuety

# A producer of 0.1.0 takes a cancelled job that is still running for a live twin. So it cancels
# none, and keeps off the keys on which others do.
CAN_REPLACE = hasattr(Queuety, "cancel_jobs")
LIVE = "live" if CAN_REPLACE else "live and never cancelled"


def _dispatch(app: Queuety, key: str, twin: str, **options: Any) -> int:
    def dispatch() -> tuple[int, bool]:
        handle = app.dispatch(Awaited(key, 0.05), unique=twin, priority="high", **options)
        return handle.id, handle.duplicate

    return called("dispatch", key, dispatch, twin)[0]


def _twins(app: Queuety, keys: list[str]) -> Pauses:
    twin = shared_key(LIVE)
    for key in keys:
        _dispatch(app, key, twin)
        yield random.uniform(0, 0.05)


def _replaced(app: Queuety, keys: list[str]) -> Pauses:
    twin = shared_key(LIVE)
    job_id = _dispatch(app, keys[0], twin)
    yield random.uniform(0, 0.05)
    if CAN_REPLACE:
        called(f"cancel {job_id}", keys[0], lambda: app.cancel(job_id), twin)
    _dispatch(app, keys[1], twin)


def _remembered(app: Queuety, keys: list[str]) -> Pauses:
    twin = shared_key("remembered")
    for key in keys:
        _dispatch(app, key, twin, unique_for=86400)
        yield random.uniform(0, 0.3)


def a_unique_job_has_no_live_twin(evidence: Evidence) -> Breaches:
    for twin, calls in evidence.calls_by_subject(*GUARANTEE.kinds).items():
        dispatches = [call for call in calls if call.name == "dispatch"]
        written = {row.id: call for call in dispatches if (row := evidence.row(call.key))}
        cancels = {i: [call for call in calls if call.name == f"cancel {i}"] for i in written}
        yield from _wrong_answers(dispatches, written, cancels)
        if twin.startswith("remembered") and len(written) > 1:
            yield f"{twin} was written {len(written)} times within unique_for"
        lives = {}
        for job_id, call in written.items():
            lives[job_id] = call.end, _live_until(evidence, call.key, cancels[job_id])
            if evidence.state(call.key) == CANCELLED and not cancels[job_id]:
                yield f"{call.key} is cancelled, though nobody asked"
        for one, other in combinations(lives, 2):
            if max(lives[one][0], lives[other][0]) < min(lives[one][1], lives[other][1]):
                yield f"{written[one].key} and {written[other].key} were live at once"
        for crowd in crowds(evidence.live_runs(*(call.key for call in dispatches))):
            if len(crowd) > 1:
                yield f"{names(crowd)} ran at once"


def _wrong_answers(
    dispatches: list[Call], written: dict[int, Call], cancels: dict[int, list[Call]]
) -> Breaches:
    for call in dispatches:
        if not call.has_returned:
            continue
        job_id, is_duplicate = call.answer
        if job_id not in written or (written[job_id] is call) == is_duplicate:
            yield f"{call.key} was given job {job_id}, with duplicate={is_duplicate}"
        elif is_duplicate:
            successors = [later for later_id, later in written.items() if later_id > job_id]
            if any(ending.end < call.start for ending in cancels[job_id] + successors):
                yield f"{call.key} was dropped for job {job_id}, which had ended"


def _live_until(evidence: Evidence, key: str, cancels: list[Call]) -> float:
    """The earliest moment at which it may have freed its key."""
    row = evidence.rows[key][0]
    ends = [run.last_seen for run in evidence.runs.get(key, ()) if run.token == row.result]
    return min(ends + [call.start for call in cancels], default=inf)


def break_uniqueness() -> None:
    """Find every key free."""
    from queuety.store.jobs.enqueue import enqueue_chain

    patch("queuety.store.jobs.unique._live", return_value={}).start()
    patch(
        "queuety.store.store.Store.enqueue_unique",
        lambda store, draft: store.write(enqueue_chain, [draft]),
    ).start()


_ENDS = (COMPLETED, CANCELLED)
GUARANTEE = Guarantee(
    kinds={
        "unique": Kind(1, 3, _twins, _ENDS, has_rows=False, may_not_run=True),
        "replaced": Kind(0.5, 2, _replaced, _ENDS, has_rows=False, may_not_run=True),
        "remembered": Kind(0.5, 2, _remembered, has_rows=False, may_not_run=True),
    },
    rules=[a_unique_job_has_no_live_twin],
    breaks={"unique": break_uniqueness},
)
