"""Waking runs: for a delay, a timeout, a deadline, or a caller's signal."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from queuety.store.db.transaction import Transaction
from queuety.store.orchestration import run_signals, runs

if TYPE_CHECKING:
    from queuety.core import Core

SLICE = 200


class Timers:
    def __init__(self, core: Core, burst: bool) -> None:
        self._core = core

    def __call__(self) -> float:
        store = self._core.store
        waits, unheard = store.read(_look)
        due = [run_id for run_id, wait in waits.items() if wait <= 0]
        if due or unheard:
            store.write(_wake, due, unheard)
            return 0
        return min([self._core.settings.worker_sleep, *waits.values()])


def _look(tx: Transaction) -> tuple[dict[int, float], dict[int, int]]:
    return runs.next_timers(tx, SLICE), run_signals.unheard(tx, SLICE)


def _wake(tx: Transaction, due: Collection[int], unheard: Mapping[int, int]) -> None:
    from queuety.workflows.runtime.engine import working_on_runs  # most workers never need it

    with working_on_runs(tx) as unit:
        for run in unit.open({*due, *unheard.values()}):
            unit.touch(run)
        run_signals.mark_heard(tx, unheard)
