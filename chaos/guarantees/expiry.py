"""Jobs that expire while they are delayed, in backoff or at a limit, and some that just make it."""

import random
import time
from datetime import UTC, datetime
from unittest.mock import patch

from chaos.evidence import BURIED, CANCELLED, CLOCK_ROUNDING, COMPLETED, Evidence
from chaos.guarantee import Breaches, Guarantee, Kind
from chaos.jobs import PLENTY_OF_TRIES, Awaited, Doomed, unit_of
from chaos.log import note
from queuety import Queuety

LIFE = 0.5
NOTED_WITHIN = 0.25  # seconds from an executor's look at the clock to the job's note of its start


class Perishable(Awaited):
    def failed(self, error: BaseException) -> None:
        note("hook", self.key)


def _expiring(app: Queuety, keys: list[str]) -> None:
    unit, deadline = unit_of(keys[0]), time.time() + LIFE
    note("deadline", unit, deadline)
    jobs = [
        app.pending(Perishable(keys[0])).delay(2 * LIFE),
        app.pending(Perishable(keys[1])).delay(LIFE * random.uniform(0.8, 1)),
        app.pending(Doomed(keys[2])).max_attempts(PLENTY_OF_TRIES).backoff([2 * LIFE, 0]),
        *(app.pending(Perishable(key, LIFE / 3)).concurrency_group(unit, 1) for key in keys[3:]),
    ]
    expiry = datetime.fromtimestamp(deadline, UTC)
    app.batch(job.expires_after(expiry).with_priority("high") for job in jobs)


def nothing_starts_once_it_has_expired(evidence: Evidence) -> Breaches:
    deadlines = {entry.key: entry.detail for entry in evidence.notes["deadline"]}
    for unit, keys in evidence.units("expiring"):
        for key in filter(evidence.row, keys):
            row, runs, deadline = evidence.rows[key][0], evidence.runs.get(key, []), deadlines[unit]
            for run in runs:
                if run.start > deadline + NOTED_WITHIN and not evidence.freezes(run):
                    yield f"{key} started {run.start - deadline:.1f} s after it had expired"
            if row.state not in (CANCELLED, BURIED):
                continue
            if row.finished_at < deadline - CLOCK_ROUNDING:
                yield f"{key} was ended before it expired"
            failures = [run for run in runs if run.has_failed]
            if row.state == CANCELLED:
                if not all(evidence.blows_to(run, row.finished_at) for run in failures):
                    yield f"{key} had failed an attempt, and is cancelled"
            elif not (failures or evidence.blows_between(deadline - LIFE, row.finished_at)):
                yield f"{key} had failed no attempt, and is buried"


def break_expiry() -> None:
    """Find that no job has an expiry."""
    patch("queuety.store.jobs.expiry.seconds_left", return_value={}).start()
    patch("queuety.store.jobs.expiry._expiry_of", return_value=None).start()


GUARANTEE = Guarantee(
    kinds={
        "expiring": Kind(
            1,
            8,
            _expiring,
            (COMPLETED, CANCELLED, BURIED),
            failures=1,
            has_hook=True,
            may_not_run=True,
            seconds_apart=1,
        ),
    },
    rules=[nothing_starts_once_it_has_expired],
    breaks={"expiry": break_expiry},
    leftovers={"expiry timers": "queuety_expiry_timers"},
)
