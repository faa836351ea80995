"""Finding the gates at which jobs of several lanes wait, some with a fair key.

Anywhere else ids give the order. Every busy gate is probed, so the first question is a cheap one.
"""

from __future__ import annotations

from queuety.store.db.pipeline import Result
from queuety.store.db.scan_syntax import JOBS, Render, Scan
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lane_scans import any_keyed
from queuety.store.fairness.lanes import has_key
from queuety.store.limits.waiters import WAITS_HERE


def _waiting(render: Render) -> str:
    return f"{JOBS} WHERE {render(WAITS_HERE)}"


_OUTER_LANES = Scan(lambda syntax, render: syntax.least_and_greatest("sort_key", _waiting(render)))
_HAS_KEYS = Scan(lambda _, render: f"SELECT {any_keyed(_waiting(render))}")


class GateProbes:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._outer_lanes: dict[tuple[str, str], Result] = {}

    def send(self, gate: str, queue: str) -> None:
        self._outer_lanes[gate, queue] = self._tx.send_query(
            _OUTER_LANES, gate=gate, on_queue=queue
        )

    def shared(self) -> list[tuple[str, str]]:
        """The gates and queues, of those that were probed, where keys must take turns."""
        outer = {place: result.rows[0] for place, result in self._outer_lanes.items()}
        several = {place: lanes for place, lanes in outer.items() if lanes[0] != lanes[1]}
        in_between = {  # a key may lie between two priorities
            (gate, queue): self._tx.send_query(_HAS_KEYS, gate=gate, on_queue=queue)
            for (gate, queue), lanes in several.items()
            if not any(map(has_key, lanes))
        }
        return [each for each in several if each not in in_between or in_between[each].rows[0][0]]
