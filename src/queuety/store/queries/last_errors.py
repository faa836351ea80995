"""Each job's last error, and the pattern of its message."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache
from hashlib import blake2b

from sqlalchemy import func, select

from queuety.store.db.sql import among, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import errors

MESSAGE_LENGTH = 300

_LAST_ERROR_IDS = (
    select(func.max(errors.c.id))
    .where(among(errors.c.job_id), errors.c.hook.is_(None))
    .group_by(errors.c.job_id)
)
_ERRORS = select_rows(
    errors, errors.c.job_id, errors.c.type, func.substr(errors.c.message, 1, MESSAGE_LENGTH)
)
_UUID = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
_PATTERN_LENGTH = 200  # short of where a message is cut, which moves with the width of its numbers


def last_errors(tx: Transaction, job_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The type of each job's last error, and the start of its message."""
    rows = tx.rows(_ERRORS, ids=tx.column(_LAST_ERROR_IDS, ids=job_ids))
    return {job_id: (kind, message) for job_id, kind, message in rows}


@lru_cache(maxsize=1024)
def pattern_of(message: str) -> str:
    """A digest that messages share if they differ only in words that have a digit."""
    text = _WORD.sub(lambda word: _unless_numeric(word[0]), _UUID.sub("0", message))
    return blake2b(text[:_PATTERN_LENGTH].encode(), digest_size=8).hexdigest()


def _unless_numeric(word: str) -> str:
    return word if word.isalpha() else "0"
