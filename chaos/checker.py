"""Each promise, as a function that yields the breaches of it."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from chaos.cluster import STALE_TIMEOUT
from chaos.evidence import BURIED, COMPLETED, Blow, Evidence, Row, Run
from chaos.faults import EVERYONE
from chaos.jobs import DELAY_SECONDS, GROUP_LIMIT, STARTS_PER_WINDOW, WINDOW_SECONDS

Breaches = Iterator[str]

MAY_BE_BURIED = ("once", "doomed", "overrunning")
MUST_BE_BURIED = ("doomed", "overrunning")
PLANNED_FAILURES = {"flaky": 1, "doomed": 2}
FREEZES = ("SIGSTOP a worker", "silence a worker")
CRASHES = ("SIGKILL an executor", "SIGKILL a supervisor", *FREEZES)
CRASHES_THAT_END_A_HOOK = 3
CLOCK_ROUNDING = 0.002  # a database may keep whole milliseconds
AFTERMATH = 1.0  # seconds in which a thawed worker learns that it was taken for dead


def nothing_is_lost_or_doubled(evidence: Evidence) -> Breaches:
    for unit, keys in _units(evidence):
        if not unit.startswith("workflow"):
            counts = {len(evidence.rows[key]) for key in keys}
            if counts != {1} and (counts != {0} or unit in evidence.acknowledged):
                yield f"{unit} has {sorted(counts)} rows for each job"
            elif counts == {0} and any(evidence.runs.get(key) for key in keys):
                yield f"{unit} ran, and has no rows"


def every_job_ends_rightly(evidence: Evidence) -> Breaches:
    for key, rows in evidence.rows.items():
        for row in rows:
            if row.state == COMPLETED and (
                key.startswith(MUST_BE_BURIED) or not _done(evidence, key)
            ):
                yield f"{key} is completed, but no run of it got to the end"
            elif row.state == BURIED and not key.startswith(MAY_BE_BURIED):
                yield f"{key} is buried"
            elif row.state not in (COMPLETED, BURIED):
                yield f"{key} is left in state {row.state}"
            elif key.startswith("doomed") and not _is_mourned(evidence, key, row):
                yield f"{key} is buried, and its failed() never ran"


def every_workflow_completes(evidence: Evidence) -> Breaches:
    for unit, keys in _units(evidence, "workflow"):
        if unit in evidence.workflows or unit in evidence.acknowledged:
            status, state = evidence.workflows.get(unit, ("lost", {}))
            doubled = [2 * item for item in range(1, len(keys) - 1)]
            outputs = state.get("doubled"), state.get("total")
            if status != "completed" or outputs != (doubled, sum(doubled)):
                yield f"{unit} is {status} with {state}"


def only_a_fault_repeats_a_run(evidence: Evidence) -> Breaches:
    for key, runs in evidence.runs.items():
        if key.startswith(("once", "overrunning")) and len(runs) > 1:
            yield f"{key} has tries = 1, and started {len(runs)} times"
        # A worker that thaws may start a job that another has run meanwhile.
        unexplained = [
            run for run in runs if not run.has_failed and not _may_look_dead(evidence, run)
        ]
        for run, following in pairwise(unexplained):
            if not _blows(evidence, run, until=following.start):
                yield f"{key} ran again, though no fault had struck its run {run.token}"


def only_a_fault_changes_the_tries(evidence: Evidence) -> Breaches:
    for key, rows in evidence.rows.items():
        runs = evidence.runs.get(key, [])
        failures = [run for run in runs if run.has_failed]
        unstruck = [run for run in failures if not _blows(evidence, run, until=runs[-1].start)]
        planned = PLANNED_FAILURES.get(key.partition("/")[0], 0)
        if len(unstruck) > planned:
            yield f"{key} failed {len(unstruck)} times with no fault, and should {planned} times"
        if key.startswith("once") and rows and rows[0].state == BURIED:
            buried_at = rows[0].finished_at
            # One that never started names no worker, so any fault may have taken its claim.
            blows = _blows(evidence, runs[0], until=buried_at) if runs else evidence.blows
            if not any(blow.start <= buried_at for blow in blows):
                yield f"{key} is buried, though no fault had struck it"


def attempts_do_not_overlap(evidence: Evidence) -> Breaches:
    for key, runs in evidence.runs.items():
        for run, following in pairwise(r for r in runs if not _may_look_dead(evidence, r)):
            if run.end and run.end > following.start:
                yield f"{key} started again while its run {run.token} went on"


def a_lost_claim_records_nothing(evidence: Evidence) -> Breaches:
    for key, rows in evidence.rows.items():
        for row in rows:
            if row.result is not None:
                runs = evidence.runs[key]
                later = runs[[run.token for run in runs].index(row.result) + 1 :]
                if not all(_may_look_dead(evidence, run) for run in later):
                    yield f"{key} kept the result of run {row.result}, which had been replaced"


def order_holds(evidence: Evidence) -> Breaches:
    pairs = [pair for _, keys in _units(evidence, "chain") for pair in pairwise(keys)]
    for _, keys in _units(evidence, ("batch", "workflow")):
        pairs += [(key, keys[-1]) for key in keys[:-1]]
    for _, keys in _units(evidence, "workflow"):
        pairs += [(keys[0], key) for key in keys[1:]]
    for before, after in pairs:
        if runs := evidence.runs.get(after):
            ends = [run.end for run in evidence.runs.get(before, ()) if run.end]
            if not ends or min(ends) > runs[0].start:
                yield f"{after} started before {before} had ended"


def no_delay_is_cut_short(evidence: Evidence) -> Breaches:
    for unit, [key] in _units(evidence, "delayed"):
        due = evidence.offered_at[unit] + DELAY_SECONDS - CLOCK_ROUNDING
        if any(run.start < due for run in evidence.runs.get(key, ())):
            yield f"{key} started before it was due"


def concurrency_limits_hold(evidence: Evidence) -> Breaches:
    for kind, limit in (("grouped", GROUP_LIMIT), ("locked", 1)):
        running: list[Run] = []
        for run in _runs_of(evidence, kind):
            if _may_look_dead(evidence, run):
                continue
            running = [other for other in running if (other.end or other.start) > run.start] + [run]
            if len(running) > limit:
                yield f"{', '.join(other.key for other in running)} ran at once"


def the_rate_limit_holds(evidence: Evidence) -> Breaches:
    # However short a freeze, it can come between a job's start and its note of that.
    runs = [run for run in _runs_of(evidence, "rated") if not _freezes(evidence, run)]
    for first, too_many in zip(runs, runs[STARTS_PER_WINDOW:], strict=False):
        if too_many.start - first.start < WINDOW_SECONDS:
            yield f"{too_many.key} started in a window that was full"


def nothing_is_left_over(evidence: Evidence) -> Breaches:
    yield from evidence.leftovers


PROMISES: list[Callable[[Evidence], Breaches]] = [
    nothing_is_lost_or_doubled,
    every_job_ends_rightly,
    every_workflow_completes,
    only_a_fault_repeats_a_run,
    only_a_fault_changes_the_tries,
    attempts_do_not_overlap,
    a_lost_claim_records_nothing,
    order_holds,
    no_delay_is_cut_short,
    concurrency_limits_hold,
    the_rate_limit_holds,
    nothing_is_left_over,
]


def check(evidence: Evidence) -> dict[str, list[str]]:
    """The breaches of each promise that was broken."""
    found = {promise.__name__.replace("_", " "): list(promise(evidence)) for promise in PROMISES}
    return {promise: breaches for promise, breaches in found.items() if breaches}


def _units(
    evidence: Evidence, kinds: str | tuple[str, ...] = ""
) -> Iterator[tuple[str, list[str]]]:
    for unit, size in evidence.offered.items():
        if unit.startswith(kinds):
            yield unit, [f"{unit}/{position}" for position in range(size)]


def _done(evidence: Evidence, key: str) -> bool:
    return any(run.end and not run.has_failed for run in evidence.runs.get(key, ()))


def _is_mourned(evidence: Evidence, key: str, row: Row) -> bool:
    """Its hook ran, or is on record as lost after as many crashes as the guarantee allows."""
    if key in evidence.hooks:
        return True
    lost_at = evidence.hooks_lost_at.get(key, 0)
    meanwhile = (b for b in evidence.blows if b.start <= lost_at and b.end >= row.finished_at)
    return sum(blow.name in CRASHES for blow in meanwhile) >= CRASHES_THAT_END_A_HOOK


def _blows(evidence: Evidence, run: Run, until: float) -> list[Blow]:
    return [
        blow
        for blow in evidence.blows
        if blow.victim in (run.worker, EVERYONE)
        and blow.start <= until
        and blow.end + AFTERMATH >= run.start
    ]


def _freezes(evidence: Evidence, run: Run) -> list[Blow]:
    return [blow for blow in _blows(evidence, run, run.end or run.start) if blow.name in FREEZES]


def _may_look_dead(evidence: Evidence, run: Run) -> bool:
    """The one exception to the guarantees: its worker may have been replaced without knowing."""
    return any(
        # A silenced connection may stay stuck once the silence is over.
        blow.name.startswith("silence") or blow.end - blow.start > STALE_TIMEOUT / 2
        for blow in _freezes(evidence, run)
    )


def _runs_of(evidence: Evidence, kind: str) -> list[Run]:
    runs = (run for key, runs in evidence.runs.items() if key.startswith(kind) for run in runs)
    return sorted(runs, key=lambda run: run.start)
