"""Jobs that need the same several gates wait together, as a wait group.

If each waited at whichever gate had refused it, all of them would be woken and moved every time one
gate opened while another was shut. So only the first, the head, goes from gate to gate. The rest
wait at a gate of the wait group's own, which stays closed while the head is waiting.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

from queuety.jobs.demands import Demand
from queuety.jobs.policy import decode_policy
from queuety.store.jobs.states import JobRow

PREFIX = "~party:"  # it sorts last, so it can be locked after any other gate


class Needs(NamedTuple):
    demands: list[Demand]
    wait_group: str | None = None

    @property
    def gates(self) -> list[str]:
        return [demand.gate for demand in self.demands] + (
            [self.wait_group] if self.wait_group else []
        )

    @property
    def oversized(self) -> Demand | None:
        """A demand that would not fit even an empty gate."""
        for demand in self.demands:
            if demand.limit is not None and demand.weight > demand.limit:
                return demand
        return None


class NeedsUnder:
    """The gates that jobs need under these budgets, cached by handler, queue and policy."""

    def __init__(self, budgets: Mapping[str, int]) -> None:
        self._budgets = budgets
        self._known: dict[tuple[str, str, str | None], Needs] = {}

    def of(self, handler: str, queue: str, policy: str | None) -> Needs:
        kind = handler, queue, policy
        if kind not in self._known:
            demands = decode_policy(policy).demands(handler, queue, self._budgets)
            has_several = sum(demand.limit is not None for demand in demands) > 1
            wait_group = _wait_group_of(*kind) if has_several else _chunk_gate_of(*kind)
            self._known[kind] = Needs(demands, wait_group)
        return self._known[kind]


def left_by(jobs: Iterable[JobRow]) -> set[str]:
    """The wait groups that may lose their head when these jobs stop waiting."""
    kinds = {(job.handler, job.queue, job.policy) for job in jobs if job.held_by and job.policy}
    return {_wait_group_of(*kind) for kind in kinds}


def _chunk_gate_of(handler: str, queue: str, policy: str | None) -> str | None:
    return decode_policy(policy).chunk_gate(handler, queue)


def _wait_group_of(handler: str, queue: str, policy: str | None) -> str:
    if chunk_gate := _chunk_gate_of(handler, queue, policy):
        return chunk_gate
    # Budgets are left out: they follow from the queue and the group.
    demands = decode_policy(policy).demands(handler, queue, {})
    gates = sorted((demand.gate, demand.limit is None) for demand in demands)
    return PREFIX + sha256(ascii((queue, gates)).encode()).hexdigest()[:32]
