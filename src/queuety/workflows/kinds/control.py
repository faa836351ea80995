"""The steps that need no job: waits and loops."""

from __future__ import annotations

import msgspec

from queuety.store import run_parts
from queuety.workflows.kinds.base import Behaviour, Done
from queuety.workflows.run import RunFailure


class _Timed(Behaviour):
    def start(self) -> None:
        super().start()
        self._set_timer()

    def _set_timer(self) -> None:
        if self.step.seconds is not None:
            self.run.round.wake_at = self.desk.tx.now + self.step.seconds

    def _time_is_up(self) -> bool:
        return self.run.round.wake_at is not None and self.run.round.wake_at <= self.desk.tx.now


class Delay(_Timed):
    def look(self) -> Done | None:
        return Done({}) if self._time_is_up() else None


class WaitForSignal(_Timed):
    def resume(self) -> None:
        self._set_timer()

    def look(self) -> Done | None:
        step = self.step
        if (found := run_parts.oldest_signal(self.desk.tx, self.run.id, step.signal)) is None:
            if self._time_is_up():
                raise RunFailure(
                    f"timeout: no signal {step.signal!r} came within {step.seconds:g} s"
                )
            return None
        signal_id, data = found[0], msgspec.json.decode(found[1])
        is_merged = step.result_key is None and (data is None or isinstance(data, dict))
        changes = (data or {}) if is_merged else {step.result_key or step.signal: data}
        # Merged first, so that a signal which does not fit the state is kept for a retry.
        self.desk.merge(self.run, changes)
        run_parts.drop_signal(self.desk.tx, signal_id)
        return Done(changes)


class RepeatUntil(Behaviour):
    def look(self) -> Done:
        step, progress = self.step, self.run.progress
        value = self.desk.state(self.run).get(step.key)
        iterations = progress.iterations.pop(progress.position, 0) + 1
        if value if step.expected is msgspec.UNSET else value == step.expected:
            return Done({})
        if iterations == step.max_iterations:
            raise RunFailure(f"max_iterations is {iterations}, and {step.key!r} says to go on")
        progress.iterations[progress.position] = iterations
        return Done({}, step.target)
