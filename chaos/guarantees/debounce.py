"""Debounce. Both producers dispatch edits under one key, while earlier edits wait, run or fail."""

import random
import time
from itertools import combinations
from unittest.mock import patch

from chaos.evidence import CANCELLED, CLOCK_ROUNDING, COMPLETED, Evidence, crowds, names
from chaos.guarantee import Breaches, Guarantee, Kind, Pauses, shared_key
from chaos.jobs import Plain, PlannedFailure, position_of, run_of
from chaos.log import called
from queuety import Queuety, current_job

WAIT = 0.05


class Edited(Plain, debounce_for=WAIT, priority="high", backoff=0.05):
    def handle(self) -> str:
        with run_of(self.key) as token:
            time.sleep(0.03)
            if position_of(self.key) % 2 and current_job().attempt == 1:
                raise PlannedFailure
        return token


def _edits(app: Queuety, keys: list[str]) -> Pauses:
    document = shared_key("document", among=3)
    for key in keys:
        job = app.pending(Edited(key)).debounce_key(document)
        called("dispatch", key, job.id, document)
        yield random.uniform(0, 3 * WAIT)


def the_last_debounced_payload_runs(evidence: Evidence) -> Breaches:
    for document, calls in evidence.calls_by_subject("debounced").items():
        if returned := [call for call in calls if call.has_returned]:
            # Of calls that overlapped, or did not return, any may have been the last.
            latest_start = max(call.start for call in returned)
            last = [call.key for call in calls if call.end >= latest_start]
            if not any(evidence.state(key) == COMPLETED for key in last):
                yield f"{document} was last given {' or '.join(last)}, which did not complete"
        by_key = {call.key: call for call in calls}
        runs = evidence.live_runs(*by_key)
        for run in runs:
            if run.start < by_key[run.key].start + WAIT - CLOCK_ROUNDING:
                yield f"{run.key} started before its wait had ended"
        for run, later in combinations(runs, 2):
            if by_key[later.key].end < by_key[run.key].start:
                yield f"{later.key} started after its successor {run.key}"
        for crowd in crowds(runs):
            if len(crowd) > 1:
                yield f"{names(crowd)} ran at once"


def break_debounce() -> None:
    """Keep a pending twin as it is."""
    patch("queuety.store.jobs.debounce._replace").start()


GUARANTEE = Guarantee(
    kinds={
        "debounced": Kind(
            0.7, 4, _edits, (COMPLETED, CANCELLED), failures=1, has_rows=False, may_not_run=True
        ),
    },
    rules=[the_last_debounced_payload_runs],
    breaks={"debounce": break_debounce},
)
