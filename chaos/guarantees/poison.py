"""A job that kills its process, among healthy ones."""

import os
import signal
import time
from collections import Counter, defaultdict
from itertools import pairwise
from math import inf
from unittest.mock import patch

from chaos.evidence import BURIED, COMPLETED, POISON, Evidence, Run
from chaos.guarantee import Breaches, Guarantee, Kind, batch_of
from chaos.jobs import Awaited, Doomed, position_of, run_of
from chaos.log import note
from queuety import Job

CULPRIT = 1  # its position
ISOLATION_SUSPENDED_FOR = 60  # seconds, once the extra executor has failed to start


class Poisonous(Doomed):
    tries = 3

    def handle(self) -> None:
        with run_of(self.key):
            time.sleep(0.05)  # for its neighbours to start
            note("crash", self.key)
            os.kill(os.getpid(), signal.SIGKILL)


def _job(key: str) -> Job:
    return Poisonous(key) if position_of(key) == CULPRIT else Awaited(key, 0.2)


def a_poisonous_job_is_buried_alone(evidence: Evidence) -> Breaches:
    crashes = Counter(entry.key for entry in evidence.notes["crash"])
    for unit, keys in evidence.units("poisoned"):
        for key in keys:
            if evidence.state(key) not in (None, BURIED if key == keys[CULPRIT] else COMPLETED):
                yield f"{key} is in state {evidence.state(key)}"
        if row := evidence.row(key := keys[CULPRIT]):
            is_struck = _is_struck(evidence, evidence.offered_at[unit], row.finished_at or inf)
            if crashes[key] > Poisonous.tries or (crashes[key] < Poisonous.tries and not is_struck):
                yield f"{key} crashed {crashes[key]} times"
    retries = _retries_of_suspects(evidence)
    beside: dict[tuple[int, int], list[Run]] = defaultdict(list)
    places = {_place(run) for run in retries}
    for runs in evidence.runs.values():
        for run in runs:
            if _place(run) in places:
                beside[_place(run)].append(run)
    for run in retries:
        for other in beside[_place(run)]:
            if other is not run and other.start < _end(run) and run.start < _end(other):
                yield f"{run.key} was a suspect, and ran beside {other.key}"


def _retries_of_suspects(evidence: Evidence) -> list[Run]:
    """The next runs of all the jobs that a crash cut short, bar those that a fault excuses."""
    crashed = {(entry.parent, entry.process) for entry in evidence.notes["crash"]}
    return [
        retry
        for runs in evidence.runs.values()
        for run, retry in pairwise(runs)
        if _end(run) == inf and _place(run) in crashed
        if not _is_struck(evidence, run.start, retry.start, run.worker)
        if not any(
            blow.name == "SIGKILL an executor"
            for blow in evidence.blows_between(
                retry.start - ISOLATION_SUSPENDED_FOR, retry.start, retry.worker
            )
        )
    ]


def _is_struck(evidence: Evidence, start: float, end: float, worker: int | None = None) -> bool:
    return any(blow.name != POISON for blow in evidence.blows_between(start, end, worker))


def _place(run: Run) -> tuple[int, int]:
    return run.worker, run.process


def _end(run: Run) -> float:
    return run.end or run.stopped_at or inf


def break_isolation() -> None:
    """Run suspects with other jobs."""
    patch("queuety.store.jobs.outcomes._is_suspect", return_value=False).start()


GUARANTEE = Guarantee(
    kinds={
        "poisoned": Kind(
            1, 4, batch_of(_job), (COMPLETED, BURIED), has_hook=True, seconds_apart=20
        ),
    },
    rules=[a_poisonous_job_is_buried_alone],
    breaks={"poison": break_isolation},
)
