"""What a job asks of a gate. Every window, group, budget, lock and throttle is a gate."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

import msgspec

from queuety.jobs.chunks import is_chunk_gate, terms_of
from queuety.support.checks import MAX_NAME_LENGTH
from queuety.support.digests import sha256_hex


class Demand(msgspec.Struct, frozen=True, omit_defaults=True):
    gate: str
    limit: int | None  # None always fits, and is still counted
    weight: int = 1
    window: float = 0  # how long the permit stays once the job has started
    lease: float | None = None  # the permit ends after this, even if the job has not
    probe: bool = False  # needs the room, but takes none
    again: bool = False  # for a further start within one attempt, which a window counts anew

    @property
    def is_lock(self) -> bool:
        return self.limit == self.weight == 1 and not (self.window or self.probe)


# Whether a demand is granted. None is for a lock on offer to a job that may never take it up.
Verdict: TypeAlias = bool | None


def merged(demands: Iterable[Demand]) -> list[Demand]:
    """One demand a gate: the tightest limit, and the greatest weight."""
    by_gate: dict[str, Demand] = {}
    for demand in demands:
        if other := by_gate.get(demand.gate):
            limit = min(filter(None, (demand.limit, other.limit)), default=None)
            weight = max(demand.weight, other.weight)
            demand = msgspec.structs.replace(demand, limit=limit, weight=weight)
        by_gate[demand.gate] = demand
    return list(by_gate.values())


def gate_key(kind: str, name: str) -> str:
    """Readable where it can be; a digest keeps long or unprintable names apart."""
    if len(name) > MAX_NAME_LENGTH or not name.isprintable():
        digest = sha256_hex(name.encode(errors="surrogatepass"))[:32]
        name = f"{ascii(name)[:150]}#{digest}"
    return f"{kind}:{name}"


def window_demand(key: str, most: int, window: float, cost: int = 1) -> Demand:
    # The length is part of the key, so that 10 a second and 100 a minute can be stacked.
    return Demand(gate_key(f"window/{window:.12g}", key), most, cost, window=window)


def split_gate(gate: str) -> tuple[str, str, float | None]:
    """A gate's kind, its name, and its length if it is a window."""
    kind, _, name = gate.partition(":")
    kind, _, window = kind.partition("/")
    return kind, name, float(window) if window else None


def hold_name(key: str) -> str:
    """A key as it appears in the keys of gates."""
    return gate_key("", key)[1:]


def hold_name_of(gate: str) -> str | None:
    """The name of the hold that would close this gate. Only windows and groups can be held."""
    return gate.partition(":")[2] if gate.startswith(("window/", "group:")) else None


def describe_gate(gate: str) -> str:
    if is_chunk_gate(gate):
        size, wait = terms_of(gate)
        return (
            f"its chunk, which starts once {size} jobs are due or the oldest has waited {wait:g} s"
        )
    kind, name, window = split_gate(gate)
    return {
        "window": f"the rate limit {name!r} (window of {window or 0:g} s)",
        "group": f"the concurrency limit of group {name!r}",
        "group-budget": f"the cost budget of group {name!r}",
        "queue-budget": f"the cost budget of queue {name!r}",
        "lock": f"the lock {name!r}",
        "throttle": f"the exception throttle {name!r}",
        "unique": "its twin to stop",
        "debounce": "the run of its earlier twin to end",
        "~party": "its turn among the jobs that share its limits",
    }.get(kind, gate)
