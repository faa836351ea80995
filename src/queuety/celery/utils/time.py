"""Pauses between retries."""

from __future__ import annotations

import random

__all__ = ["get_exponential_backoff_interval"]


def get_exponential_backoff_interval(
    factor: int, retries: int, maximum: int, full_jitter: bool = False
) -> int:
    """`factor` seconds, doubled for each retry up to `maximum`. Jitter shortens it at random."""
    longest = max(min(factor * (1 << retries), maximum), 0)
    return random.randint(0, int(longest)) if full_jitter else longest
