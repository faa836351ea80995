"""The cost budgets of a group, of a queue and of a workflow run."""

from typing import Any
from unittest.mock import patch

from chaos.evidence import BURIED, COMPLETED, Evidence, crowds, names
from chaos.guarantee import Breaches, Guarantee, Kind
from chaos.jobs import Slow, position_of, run_of, unit_of
from queuety import Queuety

BUDGET = 4
COSTS = (1, 3, 1, 2, BUDGET, 2, BUDGET + 1)  # by position


def count(state: dict[str, Any]) -> dict[str, Any]:
    with run_of(f"{state['unit']}/{state['steps']}"):
        return {"steps": state["steps"] + 1}


def _costly(app: Queuety, keys: list[str]) -> list[Any]:
    return [app.pending(Slow(key)).cost_units(cost) for key, cost in zip(keys, COSTS, strict=True)]


def _in_group(app: Queuety, keys: list[str]) -> None:
    app.batch(job.concurrency_group("budgeted") for job in _costly(app, keys))


def _in_queue(app: Queuety, keys: list[str]) -> None:
    app.batch(job.on_queue("budgeted") for job in _costly(app, keys))


def _overspending(app: Queuety, keys: list[str]) -> None:
    workflow = app.workflow("chaos").max_cost_units(BUDGET)
    for _ in keys:
        workflow = workflow.then(count)
    workflow.dispatch({"unit": unit_of(keys[0]), "steps": 0})


def cost_budgets_hold(evidence: Evidence) -> Breaches:
    for kind in ("group-budget", "queue-budget"):
        for crowd in crowds([r for r in evidence.runs_of(kind) if not evidence.may_look_dead(r)]):
            if sum(COSTS[position_of(run.key)] for run in crowd) > BUDGET:
                yield f"{names(crowd)} ran, at a cost of more than {BUDGET}"
        for _, keys in evidence.units(kind):
            for key, cost in zip(keys, COSTS, strict=True):
                if evidence.state(key) not in (None, BURIED if cost > BUDGET else COMPLETED):
                    yield f"{key} costs {cost}, and is in state {evidence.state(key)}"


def a_run_stops_at_its_budget(evidence: Evidence) -> Breaches:
    for unit, keys in evidence.units("overspending"):
        if unit in evidence.workflows or unit in evidence.acknowledged:
            status, _ = evidence.workflows.get(unit, ("lost", {}))
            ran = [key for key in keys if evidence.runs.get(key)]
            if (status, ran) != ("failed", keys[:BUDGET]):
                yield f"{unit} is {status} after {len(ran)} steps, on a budget of {BUDGET}"


def break_cost_budgets() -> None:
    """Store none."""
    patch("queuety.store.cluster.controls.gate_key", lambda kind, name: f"unused {kind}").start()


def break_run_budgets() -> None:
    """Find no run overdrawn."""
    patch("queuety.workflows.runtime.run.RunState.overdraft", return_value=None).start()


GUARANTEE = Guarantee(
    kinds={
        "group-budget": Kind(0.5, len(COSTS), _in_group, (COMPLETED, BURIED), may_not_run=True),
        "queue-budget": Kind(0.5, len(COSTS), _in_queue, (COMPLETED, BURIED), may_not_run=True),
        "overspending": Kind(0.3, BUDGET + 1, _overspending, has_rows=False, may_not_run=True),
    },
    rules=[cost_budgets_hold, a_run_stops_at_its_budget],
    breaks={"budgets": break_cost_budgets, "run-budgets": break_run_budgets},
    settings={
        "group_cost_budgets": {"budgeted": BUDGET},
        "queue_cost_budgets": {"budgeted": BUDGET},
    },
)
