"""The options that travel with a stored job. A plain job has none."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

import msgspec

from queuety.jobs.backoff import Backoff
from queuety.jobs.demands import Demand, gate_key, merged, window_demand


class Policy(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    timeout: float | None = None
    backoff: Backoff | None = None
    rate_limit: tuple[int, float, str | None] | None = None
    concurrency_group: str | None = None
    concurrency_limit: int | None = None
    cost_units: int | None = None
    unique_key: str | None = None
    unique_for: float | None = None
    has_failed_hook: bool = False
    catch: str | None = None  # the chain's catch handler, by import name
    # Dispatched by a process that did not know the handler; a worker adds the handler's options.
    provisional: bool = False
    max_attempts: int | None = None  # what that dispatch said, which the handler must not override
    unknown_since: float | None = None
    learned: tuple[Demand, ...] = ()  # what its middleware was refused; asked for at the claim
    trace: str | None = None  # the trace context of the dispatch
    damage: str | None = None  # why the stored text could not be read

    def encode(self) -> str | None:
        return None if self == PLAIN else msgspec.json.encode(self).decode()

    def encode_replacement(self) -> str:
        """Never None, which in an update would leave the stored policy as it is."""
        return self.encode() or "{}"

    def demands(self, handler: str, queue: str, budgets: Mapping[str, int]) -> list[Demand]:
        """Everything the job needs room in. `budgets` is by gate."""
        wanted = []
        budget_gates = [gate_key("queue-budget", queue)] if budgets else []
        if self.rate_limit:
            most, window, key = self.rate_limit
            wanted.append(window_demand(key or handler, most, window))
        if group := self.concurrency_group:
            wanted.append(Demand(gate_key("group", group), self.concurrency_limit))
            budget_gates.append(gate_key("group-budget", group))
        cost = self.cost_units or 1
        wanted += [Demand(gate, budgets[gate], cost) for gate in budget_gates if gate in budgets]
        return merged([*wanted, *self.learned]) if self.learned else wanted


PLAIN = Policy()


@lru_cache(maxsize=1024)
def decode_policy(text: str | None) -> Policy:
    if text is None:
        return PLAIN
    try:
        return msgspec.json.decode(text, type=Policy)
    except (msgspec.DecodeError, TypeError) as error:
        return Policy(provisional=True, damage=str(error))
