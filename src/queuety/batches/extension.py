"""Batches count their members as those end."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from queuety.core.extension import Extension

if TYPE_CHECKING:
    from queuety.store.db.transaction import Transaction
    from queuety.store.jobs.state_change import StateChange


class Batches(Extension):
    owner_kinds = ("batch", "batch-callback")

    def observe(
        self, tx: Transaction, kind: str, changes: Mapping[int, Sequence[StateChange]]
    ) -> None:
        from queuety.batches import counters

        if kind == "batch":
            counters.observe(tx, changes)
