"""The methods that add steps to a workflow. They record them, and most checks come at dispatch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, Unpack

from msgspec import UNSET

from queuety.config.backoff import Duration
from queuety.jobs.options import CommonOptions
from queuety.workflows.plan import Kind
from queuety.workflows.steps.names import add_aliases

if TYPE_CHECKING:
    from queuety.workflows.definition.builder import Workflow

Mode: TypeAlias = Literal["all", "first_success", "quorum"]
StepCode: TypeAlias = Callable[..., Any]  # a function, or a class with `handle`
Note: TypeAlias = tuple[Kind | None, str | None, dict[str, Any]]  # a compensation has no kind


class StepSequence:
    _notes: list[Note]

    def then(
        self,
        step: StepCode,
        name: str | None = None,
        *,
        aliases: Iterable[str] = (),
        **options: Unpack[CommonOptions],
    ) -> Self:
        """Run `step(state)`, and merge the dict that it returns. `aliases` are its former names."""
        add_aliases(step, aliases)
        return self._add(Kind.THEN, name, steps=[step], options=options)

    def parallel(
        self, steps: Iterable[StepCode], name: str | None = None, **options: Unpack[CommonOptions]
    ) -> Self:
        """Run these at once, and merge what they return in the order given."""
        listed = list(steps) if isinstance(steps, Iterable) else steps
        return self._add(Kind.PARALLEL, name, steps=listed, options=options)

    def for_each(
        self,
        items_key: str,
        step: StepCode,
        result_key: str | None = None,
        *,
        mode: Mode | Literal["settled"] = "all",
        quorum: int | None = None,
        name: str | None = None,
        aliases: Iterable[str] = (),
        **options: Unpack[CommonOptions],
    ) -> Self:
        """Run `step(state, item)` for each item, and list the results in item order.

        With `mode="settled"` no item fails the run, and each is listed with `value` and `error`.
        """
        add_aliases(step, aliases)
        details = {"key": items_key, "result_key": result_key, "mode": (mode, quorum)}
        return self._add(Kind.FOR_EACH, name, steps=[step], options=options, **details)

    def compensate_with(
        self, step: StepCode, *, aliases: Iterable[str] = (), **options: Unpack[CommonOptions]
    ) -> Self:
        """Undo the step before with `step(state)`, if the run is cancelled."""
        add_aliases(step, aliases)
        return self._add(None, None, steps=[step], options=options)

    def delay(self, delay: Duration, *, name: str | None = None) -> Self:
        """Wait this long before the next step. The wait holds no worker."""
        return self._add(Kind.DELAY, name, delay=delay)

    def wait_for_signal(
        self,
        signal: str | Sequence[str],
        result_key: str | None = None,
        *,
        timeout: Duration | None = None,
        on_timeout: str | None = None,
        name: str | None = None,
    ) -> Self:
        """Wait for `app.signal`. Without a `result_key`, a dict that it brings is merged.

        A list takes any of its names, and stores `{"name": ..., "data": ...}` under `result_key`,
        or else under "signal". The timeout fails the run, or goes to the step `on_timeout`.
        """
        details = {"signal": signal, "result_key": result_key, "timeout": timeout}
        return self._add(Kind.WAIT_FOR_SIGNAL, name, on_timeout=on_timeout, **details)

    def repeat_until(
        self,
        target: str,
        key: str,
        expected: object = UNSET,
        *,
        max_iterations: int | None = None,
        name: str | None = None,
    ) -> Self:
        """Go back to the step `target` until `state[key]` is true, or equals `expected`."""
        details = {"target": target, "key": key, "expected": expected}
        return self._add(Kind.REPEAT_UNTIL, name, max_iterations=max_iterations, **details)

    def run_workflow(
        self,
        child: Workflow,
        result_key: str | None = None,
        *,
        share_budget: bool = False,
        name: str | None = None,
    ) -> Self:
        """Run `child` on a copy of the state. Without a `result_key`, its last state is merged."""
        details = {"child": child, "result_key": result_key}
        return self._add(Kind.RUN_WORKFLOW, name, share_budget=share_budget, **details)

    def start_workflows(
        self,
        items_key: str,
        child: Workflow,
        result_key: str | None = None,
        *,
        share_budget: bool = False,
        name: str | None = None,
    ) -> Self:
        """Start `child` for each item, list the runs' ids, and go on without waiting."""
        details = {"key": items_key, "child": child, "result_key": result_key}
        return self._add(Kind.START_WORKFLOWS, name, share_budget=share_budget, **details)

    def wait_for_workflows(
        self,
        ids_key: str,
        result_key: str | None = None,
        *,
        mode: Mode = "all",
        quorum: int | None = None,
        name: str | None = None,
    ) -> Self:
        """Wait for children of this run, and list their last states."""
        details = {"key": ids_key, "result_key": result_key, "mode": (mode, quorum)}
        return self._add(Kind.WAIT_FOR_WORKFLOWS, name, **details)

    def _add(self, kind: Kind | None, name: str | None, **details: Any) -> Self:
        self._notes.append((kind, name, details))
        return self
