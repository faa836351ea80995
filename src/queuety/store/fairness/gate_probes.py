"""Finding the gates at which jobs of several lanes wait, some with a fair key.

Anywhere else ids give the order. Every busy gate is probed, so the first question is a cheap one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from queuety.store.db.scan_syntax import JOBS, Render, Scan
from queuety.store.db.sql import NUMBER
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lane_scans import any_keyed
from queuety.store.fairness.lanes import has_key
from queuety.store.limits.waiters import WAITS_HERE, Line


def _waiting(render: Render) -> str:
    return f"{JOBS} WHERE {render(WAITS_HERE)}"


_OUTER_LANES = Scan(
    lambda syntax, render: (
        f"SELECT {render(NUMBER)}, {syntax.least_and_greatest('sort_key', _waiting(render))}"
    )
)
_HAS_KEYS = Scan(lambda _, render: f"SELECT {render(NUMBER)}, {any_keyed(_waiting(render))}")


def send_for_shared(tx: Transaction, lines: Sequence[Line]) -> Callable[[], list[Line]]:
    """The result waits for the answer, and gives the lines in which keys must take turns."""
    read_outer = tx.query_each(_OUTER_LANES, [line._asdict() for line in lines])

    def read() -> list[Line]:
        outer = zip(lines, read_outer(), strict=True)
        several = {line: lanes for line, [lanes] in outer if lanes[0] != lanes[1]}
        # A key may lie between two priorities.
        unsure = [line for line, lanes in several.items() if not any(map(has_key, lanes))]
        answers = tx.query_each(_HAS_KEYS, [line._asdict() for line in unsure])()
        keyless = {line for line, [[has_keys]] in zip(unsure, answers, strict=True) if not has_keys}
        return [line for line in several if line not in keyless]

    return read
