"""The rules for all jobs. Each rule is a function that yields the breaches of it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeVar

from chaos import guarantees
from chaos.evidence import BURIED, COMPLETED, CRASHES, Evidence, Row
from chaos.guarantee import Breaches, Kind, Rule

CRASHES_THAT_END_A_HOOK = 3
Found = TypeVar("Found")


def nothing_is_lost_or_doubled(evidence: Evidence) -> Breaches:
    kinds = [name for name, kind in guarantees.kinds().items() if kind.has_rows]
    for unit, keys in evidence.units(*kinds):
        counts = {len(evidence.rows.get(key, ())) for key in keys}
        if counts != {1} and (counts != {0} or unit in evidence.acknowledged):
            yield f"{unit} has {sorted(counts)} rows for each job"
        elif counts == {0} and any(evidence.runs.get(key) for key in keys):
            yield f"{unit} ran, and has no rows"
    for key, rows in evidence.rows.items():
        if len(rows) > 1:
            yield f"{key} has {len(rows)} rows"


def every_job_ends_rightly(evidence: Evidence) -> Breaches:
    for key, kind, rows in _with_kinds(evidence.rows):
        for row in rows:
            if row.state not in kind.ends:
                yield f"{key} is left in state {row.state}"
            elif row.state == COMPLETED and not evidence.has_succeeded(key):
                yield f"{key} is completed, but no run of it got to the end"
            elif row.state == BURIED and kind.has_hook and not _has_had_hook(evidence, key, row):
                yield f"{key} is buried, and its failed() never ran"


def only_a_fault_repeats_a_run(evidence: Evidence) -> Breaches:
    for key, kind, runs in _with_kinds(evidence.runs):
        if len(runs) < 2:
            continue
        if kind.starts_once:
            yield f"{key} has tries = 1, and started {len(runs)} times"
        # A worker that thaws may start a job that another has run meanwhile.
        unexplained = [r for r in evidence.live_runs(key) if not (r.has_failed or r.has_deferred)]
        for run, following in pairwise(unexplained):
            is_struck = evidence.blows_to(run, until=following.start)
            if not (is_struck or evidence.was_killed_with_an_overrun(run)):
                yield f"{key} ran again, though no fault had struck its run {run.token}"


def only_a_fault_changes_the_tries(evidence: Evidence) -> Breaches:
    for key, kind, rows in _with_kinds(evidence.rows):
        runs = evidence.runs.get(key, [])
        failures = [run for run in runs if run.has_failed]
        unstruck = [run for run in failures if not evidence.blows_to(run, until=runs[-1].start)]
        if len(unstruck) > kind.failures:
            yield f"{key} failed {len(unstruck)} times with no fault, not {kind.failures}"
        if kind.starts_once and COMPLETED in kind.ends and rows and rows[0].state == BURIED:
            # One that never started names no worker, so any fault may have taken its claim.
            since, worker = (runs[0].start, runs[0].worker) if runs else (0, None)
            if not evidence.blows_between(since, rows[0].finished_at, worker):
                yield f"{key} is buried, though no fault had struck it"


def attempts_do_not_overlap(evidence: Evidence) -> Breaches:
    for key, runs in evidence.runs.items():
        if len(runs) > 1:
            for run, following in pairwise(evidence.live_runs(key)):
                if run.last_seen > following.start:
                    yield f"{key} started again while its run {run.token} went on"


def a_lost_claim_records_nothing(evidence: Evidence) -> Breaches:
    for key, rows in evidence.rows.items():
        for row in rows:
            if row.result is not None:
                runs = evidence.runs.get(key, [])
                tokens = [run.token for run in runs]
                if row.result not in tokens:
                    yield f"{key} has the result {row.result}, which no run of it gave"
                elif not all(map(evidence.may_look_dead, runs[tokens.index(row.result) + 1 :])):
                    yield f"{key} kept the result of run {row.result}, which had been replaced"


def nothing_is_left_over(evidence: Evidence) -> Breaches:
    yield from evidence.leftovers


def rules() -> list[Rule]:
    return [
        nothing_is_lost_or_doubled,
        every_job_ends_rightly,
        only_a_fault_repeats_a_run,
        only_a_fault_changes_the_tries,
        attempts_do_not_overlap,
        a_lost_claim_records_nothing,
        nothing_is_left_over,
        *(rule for guarantee in guarantees.chosen() for rule in guarantee.rules),
    ]


def check(evidence: Evidence) -> dict[str, list[str]]:
    """The breaches of each rule that was broken."""
    found = {rule.__name__.replace("_", " "): list(rule(evidence)) for rule in rules()}
    return {rule: breaches for rule, breaches in found.items() if breaches}


def _with_kinds(by_key: dict[str, Found]) -> Iterator[tuple[str, Kind, Found]]:
    kinds = guarantees.kinds()
    return ((key, kinds[key.partition("/")[0]], found) for key, found in by_key.items())


def _has_had_hook(evidence: Evidence, key: str, row: Row) -> bool:
    """Its hook ran, or is on record as lost after as many crashes as the guarantee allows."""
    if key in evidence.hooks:
        return True
    lost_at = evidence.hooks_lost_at.get(key, 0)
    blows = evidence.blows + evidence.poisonings
    meanwhile = (blow for blow in blows if blow.start <= lost_at and blow.end >= row.finished_at)
    return sum(blow.name in CRASHES for blow in meanwhile) >= CRASHES_THAT_END_A_HOOK
