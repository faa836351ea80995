"""The ids that a page counted, packed so that its form can carry millions of them."""

from __future__ import annotations

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable
from itertools import accumulate, chain, pairwise

from starlette.exceptions import HTTPException

_LONGEST_UNPACKED = 64 * 1024 * 1024


def pack(ascending: Iterable[int]) -> str:
    """As the gaps between them, which are small and repeat."""
    gaps = " ".join(str(later - earlier) for earlier, later in pairwise(chain([0], ascending)))
    return urlsafe_b64encode(zlib.compress(gaps.encode())).decode()


def unpack(text: str) -> set[int]:
    try:
        reader = zlib.decompressobj()
        gaps = reader.decompress(urlsafe_b64decode(text), _LONGEST_UNPACKED)
        if reader.eof:
            return set(accumulate(map(int, gaps.split())))
    except (ValueError, zlib.error):
        pass
    raise HTTPException(400, "the form's list of jobs cannot be read")
