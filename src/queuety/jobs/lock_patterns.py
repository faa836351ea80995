"""Telling from a job's payload which lock its middleware will ask for, without running its code.

A pattern is a guess. A wrong one costs only time: no job takes a lock that it did not ask for.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import msgspec

from queuety.jobs.demands import Demand, gate_key, split_gate

_decode_fields = msgspec.json.Decoder(dict[str, Any]).decode


class LockPattern(NamedTuple):
    parts: tuple[str, ...]  # of the key: fixed text, the name of a field, fixed text, and so on
    lease: float | None

    @classmethod
    def of(cls, lock: Demand, payload: object) -> LockPattern | None:
        """None if no field of the payload is in the lock's key."""
        _, key, _ = split_gate(lock.gate)
        parts = [key]
        fields = [(name, text) for name, text in _texts_of(payload).items() if text and text in key]
        for name, text in sorted(fields, key=lambda field: -len(field[1])):
            for at in reversed(range(0, len(parts), 2)):
                before, found, after = parts[at].partition(text)
                if found:
                    parts[at : at + 1] = before, name, after
        return cls(tuple(parts), lock.lease) if fields else None

    def lock_for(self, payload: object) -> Demand | None:
        texts, parts = _texts_of(payload), list(self.parts)
        parts[1::2] = [texts.get(name, "") for name in parts[1::2]]
        if not all(parts[1::2]):
            return None
        return Demand(gate_key("lock", "".join(parts)), 1, lease=self.lease)


def _texts_of(payload: Any) -> dict[str, str]:
    try:
        fields = _decode_fields(payload)
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return {}  # it is too bulky to have been read, or its job will report it as corrupt
    return {name: str(value).strip() for name, value in fields.items() if type(value) in (str, int)}
