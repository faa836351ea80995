"""Delays, chains, tracked batches and workflows."""

from itertools import pairwise
from typing import Any

from chaos.evidence import CLOCK_ROUNDING, Evidence
from chaos.guarantee import Breaches, Guarantee, Kind
from chaos.jobs import Plain, run_of, unit_of
from queuety import Queuety

DELAY_SECONDS = 0.5


def plan(state: dict[str, Any]) -> dict[str, Any]:
    with run_of(f"{state['unit']}/0"):
        return {"items": list(range(1, state["size"] - 1))}


def double(state: dict[str, Any], item: int) -> int:
    with run_of(f"{state['unit']}/{item}"):
        return 2 * item


def publish(state: dict[str, Any]) -> dict[str, Any]:
    with run_of(f"{state['unit']}/{state['size'] - 1}"):
        return {"total": sum(state["doubled"])}


def _delayed(app: Queuety, keys: list[str]) -> None:
    app.dispatch(Plain(keys[0]), delay=DELAY_SECONDS)


def _tracked_batch(app: Queuety, keys: list[str]) -> None:
    app.create_batch(map(Plain, keys[:-1])).then(Plain(keys[-1])).dispatch()


def _workflow(app: Queuety, keys: list[str]) -> None:
    steps = app.workflow("chaos").then(plan).for_each("items", double, "doubled")
    steps.then(publish).dispatch({"unit": unit_of(keys[0]), "size": len(keys)})


def every_workflow_completes(evidence: Evidence) -> Breaches:
    for unit, keys in evidence.units("workflow"):
        if unit in evidence.workflows or unit in evidence.acknowledged:
            status, state = evidence.workflows.get(unit, ("lost", {}))
            doubled = [2 * item for item in range(1, len(keys) - 1)]
            outputs = state.get("doubled"), state.get("total")
            if status != "completed" or outputs != (doubled, sum(doubled)):
                yield f"{unit} is {status} with {state}"


def order_holds(evidence: Evidence) -> Breaches:
    pairs = [pair for _, keys in evidence.units("chain") for pair in pairwise(keys)]
    for _, keys in evidence.units("batch", "workflow"):
        pairs += [(key, keys[-1]) for key in keys[:-1]]
    for _, keys in evidence.units("workflow"):
        pairs += [(keys[0], key) for key in keys[1:]]
    for before, after in pairs:
        if runs := evidence.runs.get(after):
            ends = [run.end for run in evidence.runs.get(before, ()) if run.end]
            if not ends or min(ends) > runs[0].start:
                yield f"{after} started before {before} had ended"


def no_delay_is_cut_short(evidence: Evidence) -> Breaches:
    for unit, [key] in evidence.units("delayed"):
        due = evidence.offered_at[unit] + DELAY_SECONDS - CLOCK_ROUNDING
        if any(run.start < due for run in evidence.runs.get(key, ())):
            yield f"{key} started before it was due"


GUARANTEE = Guarantee(
    kinds={
        "delayed": Kind(1, 1, _delayed),
        "chain": Kind(2, 4, lambda app, keys: app.chain(map(Plain, keys)).dispatch()),
        "batch": Kind(1, 20, _tracked_batch),
        "workflow": Kind(1, 7, _workflow, has_rows=False),
    },
    rules=[every_workflow_completes, order_holds, no_delay_is_cut_short],
)
