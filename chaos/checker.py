"""Each promise, as a function that yields the breaches of it."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from chaos.evidence import BURIED, COMPLETED, Blow, Evidence, Run
from chaos.faults import EVERYONE
from chaos.jobs import GROUP_LIMIT, STARTS_PER_WINDOW, WINDOW_SECONDS

Breaches = Iterator[str]

MAY_BE_BURIED = ("once", "doomed", "overrunning")
MUST_BE_BURIED = ("doomed", "overrunning")
FREEZES = ("SIGSTOP a worker", "silence a worker")
AFTERMATH = 1.0  # seconds in which a thawed worker learns that it was taken for dead


def nothing_is_lost_or_doubled(evidence: Evidence) -> Breaches:
    for unit, keys in _units(evidence):
        if not unit.startswith("workflow"):
            counts = {len(evidence.rows[key]) for key in keys}
            if counts != {1} and (counts != {0} or unit in evidence.acknowledged):
                yield f"{unit} has {sorted(counts)} rows for each job"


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
            elif key.startswith("doomed") and key not in evidence.hooks:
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
        unexplained = [run for run in runs if not run.has_failed and not _was_frozen(evidence, run)]
        for run, following in pairwise(unexplained):
            if not _blows(evidence, run, until=following.start):
                yield f"{key} ran again, though no fault had struck its run {run.token}"


def a_lost_claim_records_nothing(evidence: Evidence) -> Breaches:
    for key, rows in evidence.rows.items():
        for row in rows:
            if row.result is not None:
                runs = evidence.runs[key]
                later = runs[[run.token for run in runs].index(row.result) + 1 :]
                if not all(_was_frozen(evidence, run) for run in later):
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


def concurrency_limits_hold(evidence: Evidence) -> Breaches:
    for kind, limit in (("grouped", GROUP_LIMIT), ("locked", 1)):
        running: list[Run] = []
        for run in _answerable_runs(evidence, kind):
            running = [other for other in running if (other.end or other.start) > run.start] + [run]
            if len(running) > limit:
                yield f"{', '.join(other.key for other in running)} ran at once"


def the_rate_limit_holds(evidence: Evidence) -> Breaches:
    runs = _answerable_runs(evidence, "rated")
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
    a_lost_claim_records_nothing,
    order_holds,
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


def _blows(evidence: Evidence, run: Run, until: float) -> list[Blow]:
    return [
        blow
        for blow in evidence.blows
        if blow.victim in (run.worker, EVERYONE)
        and blow.start <= until
        and blow.end + AFTERMATH >= run.start
    ]


def _was_frozen(evidence: Evidence, run: Run) -> bool:
    """The one exception to the guarantees: its worker may have been replaced without knowing."""
    return any(blow.name in FREEZES for blow in _blows(evidence, run, run.end or run.start))


def _answerable_runs(evidence: Evidence, kind: str) -> list[Run]:
    runs = [run for key, runs in evidence.runs.items() if key.startswith(kind) for run in runs]
    return sorted((r for r in runs if not _was_frozen(evidence, r)), key=lambda run: run.start)
