"""Checking a workflow's declared steps, and compiling them into its plan."""

from __future__ import annotations

from typing import Any

from msgspec import UNSET

from queuety.errors import OptionError
from queuety.jobs import tags
from queuety.jobs.options import CheckedOptions, check_options
from queuety.jobs.secrets import Secrets
from queuety.serialization import decode_json, encode_json
from queuety.support import checks
from queuety.workflows import secrets
from queuety.workflows.definition.builder import Workflow
from queuety.workflows.definition.step_jobs import draft_work, name_steps
from queuety.workflows.plan import Kind, Plan, Step, Work
from queuety.workflows.prefixes import STEP_PREFIX
from queuety.workflows.steps import code

DEEPEST_NESTING = 20

_NAMES = {
    "target": "the name of the step to go back to",
    "key": "the state's key to read",
}


class Planner:
    def __init__(self, workflow: Workflow, parent: Planner | None = None) -> None:
        self._workflow = workflow
        self._depth: int = parent._depth + 1 if parent else 0
        self._options: CheckedOptions = {**(parent._options if parent else {}), **workflow._options}
        self._secret_keys: set[str] = parent._secret_keys if parent else set()

    def plan(self) -> Plan:
        plan = self._plan()
        if self._secret_keys:
            secrets.protect(plan, self._secret_keys, self._workflow._core.registry.keyring)
        return plan

    def _plan(self) -> Plan:
        with tags.tagged(**self._workflow._tags):  # which its jobs and children inherit
            return self._compile()

    def _compile(self) -> Plan:
        workflow = self._workflow
        check_options(self._options)
        steps: list[Step] = []
        for kind, name, details in workflow._notes:
            if kind is not None:
                steps.append(self._step(kind, name, details))
            elif not steps or steps[-1].undo:
                raise OptionError("compensate_with must follow a step that has no compensation yet")
            else:
                [steps[-1].undo] = self._work(details, Step(Kind.THEN))
        if not steps:
            raise OptionError(f"the workflow {workflow._name!r} needs at least one step")
        name_steps(steps)
        within = workflow._within
        if within is not None:
            within = checks.duration("must_complete_within", within, positive=True)
        version = workflow._version
        return Plan(
            checks.name("a workflow's name", workflow._name),
            steps,
            check_budgets(workflow._budgets),
            within,
            workflow._compensates_on_failure,
            None if version is None else checks.count("version", version, least=0),
            tags=tags.inherited() or {},
            hooks=workflow._draft_hooks(workflow._core, check_options(self._options)),
        )

    def _step(self, kind: Kind, name: str | None, details: dict[str, Any]) -> Step:
        step = Step(kind)
        for field, meaning in _NAMES.items():
            if field in details:
                setattr(step, field, checks.name(f"{kind}: {meaning}", details[field]))
        if (result_key := details.get("result_key")) is not None:
            step.result_key = checks.name(f"the result_key of {kind}", result_key)
        if "signal" in details:
            _set_signals(step, details)
        if "steps" in details:
            step.work = self._work(details, step)
        if name is not None:
            step.name = checks.name("a step's name", name)
        if "mode" in details:
            _set_mode(step, *details["mode"])
        if "child" in details:
            step.child = self._child(details["child"])
            step.share_budget = checks.flag("share_budget", details["share_budget"])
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

    def _work(self, details: dict[str, Any], step: Step) -> list[Work]:
        if not isinstance(details["steps"], list) or not details["steps"]:
            raise checks.refusal("what parallel runs", "a list of steps", details["steps"])
        own = {name: value for name, value in details["options"].items() if value is not None}
        parameters = ("state", "item") if step.kind is Kind.FOR_EACH else ("state",)
        core, options = self._workflow._core, self._options | own
        work = [draft_work(core, target, options, parameters) for target in details["steps"]]
        for target, each in zip(details["steps"], work, strict=True):
            declared = Secrets(core.registry.keyring, code.function_of(target))
            name = each.job.handler.removeprefix(STEP_PREFIX)
            self._secret_keys |= secrets.declared_by(name, declared, step)
        return work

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
        return Planner(child, self)._plan()


def check_budgets(budgets: dict[str, int]) -> dict[str, int]:
    return {name: checks.count(f"max_{name}", most, least=0) for name, most in budgets.items()}


def _set_signals(step: Step, details: dict[str, Any]) -> None:
    given, what = details["signal"], f"{step.kind}: the signal's name"
    if isinstance(given, list | tuple) and given:
        step.any_of = tuple(dict.fromkeys(checks.name(what, name) for name in given))
        step.signal, step.result_key = step.any_of[0], step.result_key or "signal"
    else:
        step.signal = checks.name(what, given)
    if (target := details["on_timeout"]) is not None:
        if details["timeout"] is None:
            raise OptionError("on_timeout needs a timeout")
        step.on_timeout = checks.name("on_timeout, the name of the step to go to,", target)


def _set_mode(step: Step, mode: object, quorum: object) -> None:
    own = ("settled",) if step.kind is Kind.FOR_EACH else ()
    mode = checks.choice("mode", mode, ("all", "first_success", "quorum", *own))
    if (mode == "quorum") != (quorum is not None):
        raise OptionError('mode="quorum" and quorum=N go together')
    if mode == "quorum":
        step.quorum = checks.count("quorum", quorum)
    elif mode == "first_success":
        step.quorum = 1
    step.settles = mode == "settled"
