"""The steps that need no job: waits and loops."""

from __future__ import annotations

from typing import Any

import msgspec

from queuety.store.orchestration import run_signals
from queuety.workflows.runtime.kinds.base import Behaviour, Done
from queuety.workflows.runtime.run import RunFailure


class _Timed(Behaviour):
    def start(self) -> None:
        super().start()
        self._set_timer()

    def _set_timer(self) -> None:
        if self.step.seconds is not None:
            self.run.round.wake_at = self.unit.tx.now + self.step.seconds

    def _time_is_up(self) -> bool:
        return self.run.round.wake_at is not None and self.run.round.wake_at <= self.unit.tx.now


class Delay(_Timed):
    def look(self) -> Done | None:
        return Done({}) if self._time_is_up() else None


class WaitForSignal(_Timed):
    def resume(self) -> None:
        self._set_timer()

    def look(self) -> Done | None:
        run, step = self.run, self.step
        if run.is_new:
            return None  # nobody has had its id yet
        found, run.is_reserved = run_signals.look(
            self.unit.tx, run.id, run.used("transitions"), step.signals
        )
        if found is None:
            return self._time_out() if self._time_is_up() and not run.is_reserved else None
        changes = self._changes(found.name, msgspec.json.decode(found.data))
        # Merged first, so that a signal which does not fit the state is kept for a retry.
        self.unit.merge(run, changes)
        run_signals.drop(self.unit.tx, found.id)
        return Done(changes)

    def _changes(self, name: str, data: Any) -> dict[str, Any]:
        step = self.step
        if step.any_of:
            return self.under_result_key({"name": name, "data": data})
        is_merged = step.result_key is None and (data is None or isinstance(data, dict))
        return (data or {}) if is_merged else {step.result_key or name: data}

    def _time_out(self) -> Done:
        step = self.step
        names = " or ".join(map(repr, step.signals))
        reason = f"no signal {names} came within {step.seconds:g} s"
        if not step.on_timeout:
            raise RunFailure(f"timeout: {reason}")
        self.unit.note(self.run, "timed_out", reason, step=step.name)
        return Done(self.under_result_key(None), step.on_timeout)


class RepeatUntil(Behaviour):
    def look(self) -> Done:
        step, progress = self.step, self.run.progress
        value = self.unit.state(self.run).get(step.key)
        iterations = progress.iterations.pop(progress.position, 0) + 1
        if value if step.expected is msgspec.UNSET else value == step.expected:
            return Done({})
        if iterations == step.max_iterations:
            raise RunFailure(f"max_iterations is {iterations}, and {step.key!r} says to go on")
        progress.iterations[progress.position] = iterations
        return Done({}, step.target)
