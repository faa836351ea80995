"""Fair keys. One tenant's few jobs are dispatched behind another's backlog, and must not wait."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median_low
from unittest.mock import patch

from chaos.evidence import FREEZES, Evidence
from chaos.guarantee import Breaches, Guarantee, Kind
from chaos.jobs import Plain, Slow, unit_of
from queuety import PendingJob, Queuety

BACKLOG, FEW = 30, 3
# Even turns let FEW go first. The rest is room for each worker's own place in the round.
MOST_AHEAD = BACKLOG // 2
MANY_BACKLOGS = 15


@dataclass
class Bulky(Slow):
    """It is claimed only for a free slot, so when it starts tells when its turn came."""

    padding: str = "." * 20_000


def _tenants(jobs: list[PendingJob], unit: str) -> Iterator[PendingJob]:
    for position, job in enumerate(jobs):
        yield job.on_queue("other").fair_key(f"{unit} {'large' if position < BACKLOG else 'small'}")


def _ready(app: Queuety, keys: list[str]) -> None:
    jobs = [Slow(key, 0.01) for key in keys[:BACKLOG]] + [Bulky(key) for key in keys[BACKLOG:]]
    app.batch(_tenants(list(map(app.pending, jobs)), unit_of(keys[0])))


def _at_a_limit(app: Queuety, keys: list[str]) -> None:
    unit = unit_of(keys[0])
    app.batch(_tenants([app.pending(Plain(key)).concurrency_group(unit, 1) for key in keys], unit))


def fair_keys_take_turns(evidence: Evidence) -> Breaches:
    for unit, ahead, started_at in _waits(evidence, "fair-limited", max):
        # A frozen worker may have locked the job whose turn it is.
        blows = evidence.blows_between(evidence.offered_at[unit], started_at)
        if ahead > MOST_AHEAD and not any(blow.name in FREEZES for blow in blows):
            yield f"{ahead} jobs of the backlog of {unit} went first"
    # With no limit, others go on with the backlog while a slow worker has one of the few. So turns
    # are even only over many starts, and a short run can judge only the first of the few.
    for which, fewest_backlogs in ((min, 1), (max, MANY_BACKLOGS)):
        waits = [ahead for _, ahead, _ in _waits(evidence, "fair", which)]
        if len(waits) >= fewest_backlogs and median_low(waits) > MOST_AHEAD:
            yield f"in most of {len(waits)} backlogs, {median_low(waits)} jobs or more went first"


def _waits(
    evidence: Evidence, kind: str, which: Callable[[list[float]], float]
) -> Iterator[tuple[str, int, float]]:
    """How much of each backlog had started when the first or last of the few did, and when."""
    for unit, keys in evidence.units(kind):
        if all(map(evidence.runs.get, keys)):
            starts = [evidence.runs[key][0].start for key in keys]
            at = which(starts[BACKLOG:])
            yield unit, sum(start < at for start in starts[:BACKLOG]), at


def break_fairness() -> None:
    """Put every key in one lane."""
    patch("queuety.store.fairness.lanes._fraction_of", return_value=0).start()


GUARANTEE = Guarantee(
    kinds={
        "fair": Kind(0.2, BACKLOG + FEW, _ready),
        "fair-limited": Kind(0.2, BACKLOG + FEW, _at_a_limit),
    },
    rules=[fair_keys_take_turns],
    breaks={"fairness": break_fairness},
)
