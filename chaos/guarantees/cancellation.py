"""Cancelling a job that is delayed, running or about to end. Each has a job that waits for it."""

import random
from collections.abc import Callable
from unittest.mock import patch

from chaos.evidence import CANCELLED, CLOCK_ROUNDING, COMPLETED, Call, Evidence
from chaos.guarantee import Breaches, Guarantee, Kind, Pauses, Write
from chaos.jobs import Awaited, Flaky, Plain
from chaos.log import called
from queuety import Job, Queuety

STOPS_WITHIN = 5  # seconds; a worker looks for requests every second, at least


def _cancelling(job: Callable[[str], Job], *, delay: float = 0, within: float) -> Write:
    def write(app: Queuety, keys: list[str]) -> Pauses:
        chain = app.chain([job(keys[0]), Plain(keys[1])])
        handle = chain.with_priority("high").delay(delay).dispatch()
        yield random.uniform(0, within)
        called("cancel", keys[0], handle.cancel, delay)

    return write


def a_cancelled_job_stops(evidence: Evidence) -> Breaches:
    for unit, [key, child] in evidence.units(*GUARANTEE.kinds):
        state, calls = evidence.state(key), evidence.calls.get(key, [])
        if state != evidence.state(child) or (state == CANCELLED and evidence.runs.get(child)):
            yield f"{child} did not follow its parent, which is in state {state}"
        if state == CANCELLED and all(call.answer is False for call in calls):
            yield f"{key} is cancelled, though no call did that"
        for call in calls:
            if call.answer:
                yield from _went_on(evidence, call, due=evidence.offered_at[unit] + call.about)


def _went_on(evidence: Evidence, cancel: Call, due: float) -> Breaches:
    key = cancel.key
    if cancel.end < due - CLOCK_ROUNDING and evidence.runs.get(key):
        yield f"{key} ran, though it was cancelled before it was due"
    # The attempt that had been claimed may go on until the request reaches it.
    later = [run for run in evidence.live_runs(key) if run.last_seen > cancel.end]
    if len(later) > 1:
        yield f"{key} had another attempt after it was cancelled"
    for run in later:
        is_excused = evidence.blows_between(cancel.start, run.last_seen, run.worker)
        if run.last_seen > cancel.end + STOPS_WITHIN and not is_excused:
            yield f"{key} went on for {run.last_seen - cancel.end:.1f} s after it was cancelled"


def break_cancellation() -> None:
    """Say that jobs were cancelled, and leave them as they are."""
    patch("queuety.store.jobs.actions.cancel_all", lambda tx, rows, note=None: len(rows)).start()


def _kind(write: Write, seconds_apart: float = 0) -> Kind:
    ends = (COMPLETED, CANCELLED)
    return Kind(0.5, 2, write, ends, failures=1, may_not_run=True, seconds_apart=seconds_apart)


GUARANTEE = Guarantee(
    kinds={
        "cancel-delayed": _kind(_cancelling(Plain, delay=1, within=0.1)),
        "cancel-retried": _kind(_cancelling(Flaky, within=0.15)),
        "cancel-ending": _kind(_cancelling(lambda key: Awaited(key, 0.02), within=0.1)),
        "cancel-running": _kind(
            _cancelling(lambda key: Awaited(key, STOPS_WITHIN + 2), within=0.5), seconds_apart=2
        ),
    },
    rules=[a_cancelled_job_stops],
    breaks={"cancellation": break_cancellation},
)
