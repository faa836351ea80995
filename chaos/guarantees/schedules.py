"""Two schedules that every worker declares, and that tick each second."""

import json
from dataclasses import dataclass
from itertools import pairwise
from math import floor
from typing import Any, NamedTuple
from unittest.mock import patch

from chaos.evidence import CLOCK_ROUNDING, COMPLETED, Evidence
from chaos.guarantee import Breaches, Guarantee, Kind
from chaos.jobs import PlannedFailure, run_of
from queuety import Job, Queuety, current_job

CLOCK_ERROR = 0.05  # a worker goes by its estimate of the database's clock
LONGEST_GAP = 10  # seconds with no tick and no fault
LAST_SECONDS = 30  # the jobs of the last ticks are cut off when the workers stop


@dataclass
class Ticked(Job):
    overlap: str

    backoff = 1.5  # so that it is live at the next tick, and fills no slot

    def handle(self) -> None:
        with run_of(f"scheduled/{current_job().id}/0"):
            if self.overlap == "skip" and current_job().attempt == 1:
                raise PlannedFailure


class Tick(NamedTuple):
    key: str
    state: int
    created_at: float
    finished_at: float | None


def declare(app: Queuety) -> None:
    for overlap in ("allow", "skip"):
        app.schedule(
            overlap, Ticked(overlap), cron="* * * * * *", overlap=overlap, queue="scheduled"
        )


def each_tick_makes_one_job(evidence: Evidence) -> Breaches:
    allowed = _ticks(evidence, "allow")
    for ticks in (allowed, _ticks(evidence, "skip")):
        second = 0
        for tick in ticks:
            second = max(second + 1, floor(tick.created_at))
            if second > tick.created_at + CLOCK_ERROR:
                second -= 1
                yield f"{tick.key} is a second job for one tick"
            is_done = tick.state == COMPLETED and evidence.has_succeeded(tick.key)
            if not is_done and allowed and tick.created_at < allowed[-1].created_at - LAST_SECONDS:
                yield f"{tick.key} is left in state {tick.state}"
    moments = [tick.created_at for tick in allowed]
    if evidence.blows:  # which shows that workers were running from the first to the last
        moments = sorted([*moments, evidence.blows[0].start, evidence.blows[-1].start])
    for start, end in pairwise(moments):
        if end - start > LONGEST_GAP and _unhindered(evidence, start, end) > LONGEST_GAP:
            yield f"no tick fired for {end - start:.0f} s from {start:.0f}"


def a_schedule_skips_while_its_job_is_live(evidence: Evidence) -> Breaches:
    for tick, following in pairwise(_ticks(evidence, "skip")):
        for run in evidence.runs.get(following.key, [])[:1]:
            if tick.finished_at is None or run.start < tick.finished_at - CLOCK_ROUNDING:
                yield f"{following.key} started while {tick.key} was live"


def _ticks(evidence: Evidence, overlap: str) -> list[Tick]:
    return [
        Tick(f"scheduled/{job_id}/0", *row)
        for job_id, payload, *row in evidence.tables["ticks"]
        if json.loads(payload)["overlap"] == overlap
    ]


def _unhindered(evidence: Evidence, start: float, end: float) -> float:
    """How much of that time lay outside the faults. A frozen worker may have locked the row."""
    free = 0.0
    for blow in sorted(evidence.blows_between(start, end), key=lambda blow: blow.start):
        free, start = free + max(0, blow.start - start), max(start, blow.end)
    return free + max(0, end - start)


def break_ticks() -> None:
    """Write each tick's job twice."""
    from queuety.schedules import firing

    enqueue = firing.enqueue_follow_ups

    def enqueue_twice(tx: Any, drafts: Any) -> Any:
        enqueue(tx, drafts)
        return enqueue(tx, drafts)

    patch.object(firing, "enqueue_follow_ups", enqueue_twice).start()


def break_skipping() -> None:
    """Find that every schedule's last job has ended."""
    patch("queuety.schedules.firing.still_busy", return_value=set()).start()


GUARANTEE = Guarantee(
    kinds={"scheduled": Kind(0, 1, lambda app, keys: None)},  # no producer writes these
    rules=[each_tick_makes_one_job, a_schedule_skips_while_its_job_is_live],
    breaks={"ticks": break_ticks, "skipping": break_skipping},
    declare=declare,
    queries={
        "ticks": """
            SELECT id, payload, state, created_at, finished_at FROM queuety_jobs
            WHERE queue = 'scheduled' ORDER BY id
        """
    },
)
