"""Lanes: the jobs of one queue, priority and fair key.

While such a job is ready or held, its sort key is its tier plus a fraction that is a hash of the
key. So an index on the sort key keeps each lane together, oldest first, and a dispatch has nothing
to read or lock. Jobs with no key are the lane whose fraction is 0.
"""

from __future__ import annotations

from functools import lru_cache
from hashlib import blake2b

from queuety.jobs.policy import decode_policy

_FRACTIONS = 10**13  # few enough digits to pass through any driver as text
JUST_BELOW = 0.5 / _FRACTIONS  # less than the gap between two lanes


def lane_of(tier: int, policy: str | None) -> float:
    """The sort key of a job that is neither delayed nor finished."""
    if policy is None or not (fraction := _fraction_of(policy)):
        return tier
    return (tier * _FRACTIONS + fraction) / _FRACTIONS


def has_key(lane: float) -> bool:
    return lane % 1 != 0


def weight_of(lane: float, policy: object) -> float:
    """A lane has the weight of its oldest job."""
    if isinstance(policy, str) and '"fair_weight"' in policy and has_key(lane):
        return decode_policy(policy).fair_weight or 1
    return 1


@lru_cache(maxsize=1024)
def _fraction_of(policy: str) -> int:
    key = decode_policy(policy).fair_key
    if key is None:
        return 0
    return 1 + int.from_bytes(blake2b(key.encode(), digest_size=8).digest()) % (_FRACTIONS - 1)
