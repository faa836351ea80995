"""The options that travel with a stored job. A plain job has none."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from queuety.config.backoff import Backoff
from queuety.jobs import chunks
from queuety.jobs.demands import Demand, gate_key, merged, window_demand
from queuety.support import unknown_fields
from queuety.support.digests import sha256_hex


class Debounce(msgspec.Struct, frozen=True, omit_defaults=True):
    keys: tuple[str, ...]  # one for each name of its class; each is also the key of a gate
    wait: float
    most: float | None = None
    since: float = 0  # when the first of the dispatches that it stands for was written


class Policy(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    timeout: float | None = None
    backoff: Backoff | None = None
    rate_limit: tuple[int, float, str | None] | None = None
    concurrency_group: str | None = None
    concurrency_limit: int | None = None
    rate_limits: tuple[tuple[int, float, str | None], ...] = ()  # several, in place of `rate_limit`
    concurrency_limits: tuple[tuple[str, int], ...] = ()  # beside `concurrency_group`
    cost_units: int | None = None
    fair_key: str | None = None
    fair_weight: float | None = None
    expires_after: float | None = None  # seconds from when the job is first due
    expires_at: float | None = None  # in place of that: as given, or once it is due a second time
    unique_key: str | None = None
    unique_for: float | None = None
    debounce: Debounce | None = None
    chunk_size: int | None = None  # 1 once it has to run alone
    chunk_wait: float | None = None
    chunk_key: str | None = None
    sequence_key: str | None = None
    sequence_on_burial: str | None = None
    keep_for: float | None = None
    has_failed_hook: bool = False
    catch: str | None = None  # the chain's catch handler, by import name
    # Dispatched by a process that did not know the handler; a worker adds the handler's options.
    provisional: bool = False
    max_attempts: int | None = None  # what that dispatch said, which the handler must not override
    unknown_since: float | None = None
    suspect: bool = False  # it may be what killed its process, so it runs alone
    learned: tuple[Demand, ...] = ()  # what its middleware was refused; asked for at the claim
    encrypted: bool = False  # its payload or its result has a secret
    trace: str | None = None  # the trace context of the dispatch
    tags: dict[str, str | int] | None = None
    damage: str | None = None  # why the stored text could not be read
    newer_text: str | None = None  # the stored text, if it has options from a newer release

    @property
    def unknown(self) -> str | None:
        """The first option that this release does not know, in words."""
        return self.newer_text and _first_unknown(self.newer_text)

    @property
    def sequence(self) -> str | None:
        """`sequence_key` as it is stored: short, and such that no collation confuses it."""
        return self.sequence_key and _stored_sequence(self.sequence_key)

    @property
    def has_expiry(self) -> bool:
        return self.expires_after is not None or self.expires_at is not None

    def expiry(self, due_at: float | None) -> float | None:
        """When a job with this due time expires. One that waits for parents has no due time."""
        if self.expires_after is None or due_at is None:
            return self.expires_at
        return due_at + self.expires_after

    def encode(self) -> str | None:
        if text := self.newer_text:
            known = replace(self, newer_text=None)
            return unknown_fields.encode_keeping(known, text, _decode(text))
        return None if self == PLAIN else msgspec.json.encode(self).decode()

    def encode_replacement(self) -> str:
        """Never None, which in an update would leave the stored policy as it is."""
        return self.encode() or "{}"

    def chunk_gate(self, handler: str, queue: str) -> str | None:
        """None if it runs alone. One job's permits serve a whole chunk, so limits must be equal."""
        if self.chunk_size is None or self.chunk_size == 1 or self.provisional or self.debounce:
            return None
        limits = [(each.gate, each.limit, each.weight) for each in self.demands(handler, queue, {})]
        kind = (handler, queue, self.chunk_key, self.fair_key, self.cost_units, sorted(limits))
        return chunks.gate_for(self.chunk_size, self.chunk_wait, kind)

    @property
    def may_need_gates(self) -> bool:
        """False if `chunk_gate` and `demands` are empty, budgets aside. Far quicker than they."""
        has_rate = self.rate_limit or self.rate_limits
        has_group = self.concurrency_group or self.concurrency_limits
        return bool(has_rate or has_group or self.debounce or self.learned or self.chunk_size)

    def demands(self, handler: str, queue: str, budgets: Mapping[str, int]) -> list[Demand]:
        """Everything the job needs room in. `budgets` is by gate."""
        wanted = []
        budget_gates = [gate_key("queue-budget", queue)] if budgets else []
        for most, window, key in (self.rate_limit,) if self.rate_limit else self.rate_limits:
            wanted.append(window_demand(key or handler, most, window))
        own = [(self.concurrency_group, self.concurrency_limit)] if self.concurrency_group else []
        for group, limit in (*own, *self.concurrency_limits):
            wanted.append(Demand(gate_key("group", group), limit))
            budget_gates.append(gate_key("group-budget", group))
        cost = self.cost_units or 1
        wanted += [Demand(gate, budgets[gate], cost) for gate in budget_gates if gate in budgets]
        if self.debounce:
            wanted += [Demand(key, 1) for key in self.debounce.keys]
        may_repeat = self.learned or self.rate_limits or self.concurrency_limits
        return merged([*wanted, *self.learned]) if may_repeat else wanted


class _OnlyTags(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """Quicker than a whole `Policy`, whose cache is no help when every job's tags differ."""

    tags: dict[str, str | int]


PLAIN = Policy()
_CACHED = 4096  # a cycle passes over its jobs several times, so all their policies must fit
_decode_only_tags = msgspec.json.Decoder(_OnlyTags).decode
_decode = msgspec.json.Decoder(Policy).decode


@lru_cache(maxsize=_CACHED)
def decode_policy(text: str | None) -> Policy:
    if text is None:
        return PLAIN
    try:
        policy = _decode(text)
    except (msgspec.DecodeError, TypeError, RecursionError) as error:
        return Policy(provisional=True, damage=str(error))
    return replace(policy, newer_text=text) if unknown_fields.find(text, policy) else policy


def policy_of_tags(tags: dict[str, str | int]) -> str | None:
    """The stored policy of a job that has no other option."""
    return msgspec.json.encode(_OnlyTags(tags)).decode() if tags else None


def only_tags(text: str | None) -> dict[str, str | int] | None:
    """The tags in a stored policy, or None unless it has those and nothing else."""
    try:
        return _decode_only_tags(text).tags if text else None
    except msgspec.DecodeError:
        return None


@lru_cache(maxsize=_CACHED)
def _stored_sequence(key: str) -> str:
    """A digest only if need be, since it would scatter neighbouring keys over the index."""
    is_simple = len(key) < 32 and key.isascii() and key.isprintable()
    return key if is_simple else sha256_hex(key.encode())[:32]


@lru_cache(maxsize=64)
def _first_unknown(text: str) -> str | None:
    return unknown_fields.describe(text, _decode(text))
