"""From a workflow's notes to its plan."""

from __future__ import annotations

from typing import Any

from msgspec import UNSET

from queuety import checks
from queuety.errors import OptionError
from queuety.jobs.options import CheckedOptions, check_options
from queuety.jobs.payloads import decode_json, encode_json
from queuety.workflows.builder import Workflow
from queuety.workflows.drafting import draft_work, name_steps
from queuety.workflows.plan import Kind, Plan, Step, Work

DEEPEST_NESTING = 20

_NAMES = {
    "target": "the name of the step to go back to",
    "key": "the state's key to read",
    "signal": "the signal's name",
}


class Planner:
    def __init__(self, workflow: Workflow, parent: Planner | None = None) -> None:
        self._workflow = workflow
        self._depth: int = parent._depth + 1 if parent else 0
        self._options: CheckedOptions = {**(parent._options if parent else {}), **workflow._options}

    def plan(self) -> Plan:
        workflow = self._workflow
        check_options(self._options)
        steps: list[Step] = []
        for kind, name, details in workflow._notes:
            if kind is not None:
                steps.append(self._step(kind, name, details))
            elif not steps or steps[-1].undo:
                raise OptionError("compensate_with must follow a step that has no compensation yet")
            else:
                [steps[-1].undo] = self._work(details)
        if not steps:
            raise OptionError(f"the workflow {workflow._name!r} needs at least one step")
        name_steps(steps)
        within = workflow._within
        if within is not None:
            within = checks.duration("must_complete_within", within, positive=True)
        return Plan(
            checks.name("a workflow's name", workflow._name),
            steps,
            check_budgets(workflow._budgets),
            within,
            workflow._compensates_on_failure,
        )

    def _step(self, kind: Kind, name: str | None, details: dict[str, Any]) -> Step:
        step = Step(kind)
        for field, meaning in _NAMES.items():
            if field in details:
                setattr(step, field, checks.name(f"{kind}: {meaning}", details[field]))
        if (result_key := details.get("result_key")) is not None:
            step.result_key = checks.name(f"the result_key of {kind}", result_key)
        if "steps" in details:
            step.work = self._work(details, takes_item=kind is Kind.FOR_EACH)
        if name is not None:
            step.name = checks.name("a step's name", name)
        if "mode" in details:
            step.quorum = _quorum(*details["mode"])
        if "child" in details:
            step.child = self._child(details["child"])
        if "delay" in details:
            step.seconds = checks.duration("delay", details["delay"])
        if (timeout := details.get("timeout")) is not None:
            step.seconds = checks.duration("timeout", timeout, positive=True)
        if (most := details.get("max_iterations")) is not None:
            step.max_iterations = checks.count("max_iterations", most)
        if (expected := details.get("expected", UNSET)) is not UNSET:
            most_bytes = self._workflow._core.settings.max_payload_bytes
            step.expected = decode_json(encode_json(expected, most_bytes, "expected"))
        return step

    def _work(self, details: dict[str, Any], *, takes_item: bool = False) -> list[Work]:
        if not isinstance(details["steps"], list) or not details["steps"]:
            raise checks.refusal("what parallel runs", "a list of steps", details["steps"])
        own = {name: value for name, value in details["options"].items() if value is not None}
        parameters = ("state", "item") if takes_item else ("state",)
        core, options = self._workflow._core, self._options | own
        return [draft_work(core, step, options, parameters) for step in details["steps"]]

    def _child(self, child: object) -> Plan:
        if not isinstance(child, Workflow):
            raise checks.refusal("a child", "an app.workflow(...) that is not dispatched", child)
        if child._key is not None:
            raise OptionError(f"the child {child._name!r} cannot have an idempotency_key")
        if self._depth == DEEPEST_NESTING:
            raise OptionError(
                f"the workflow {child._name!r} contains itself, "
                f"or is nested more than {DEEPEST_NESTING} deep"
            )
        return Planner(child, self).plan()


def check_budgets(budgets: dict[str, int]) -> dict[str, int]:
    return {name: checks.count(f"max_{name}", most, least=0) for name, most in budgets.items()}


def _quorum(mode: object, quorum: object) -> int | None:
    mode = checks.choice("mode", mode, ("all", "first_success", "quorum"))
    if (mode == "quorum") != (quorum is not None):
        raise OptionError('mode="quorum" and quorum=N go together')
    if mode == "quorum":
        return checks.count("quorum", quorum)
    return 1 if mode == "first_success" else None
