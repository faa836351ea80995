"""What a job emits, and the stream that it goes to."""

from __future__ import annotations

from typing import Any

import msgspec

from queuety.errors import PayloadError
from queuety.jobs.ids import owner_id
from queuety.serialization import encode_result

PAYLOADS_PER_ATTEMPT = 16  # an attempt may emit this many times `max_payload_bytes`
BYTES_PER_ITEM = 64  # charged on top of its JSON, so that tiny items are bounded too


class StreamItem(msgspec.Struct, frozen=True):
    """One thing that a job emitted. Its `id` is what a reader gives as `after` to resume."""

    id: int
    step: str | None
    attempt: int
    data: Any
    job_id: int


def stream_of_run(run_id: int) -> int:
    """Jobs and runs share one key for their streams: a job's id, or minus a run's."""
    return -run_id


def stream_of_job(job_id: int, owner: str | None) -> int:
    """The steps of a run all write to the run's stream."""
    run_id = owner_id(owner, "workflow")
    return job_id if run_id is None else stream_of_run(run_id)


def encode_item(data: object, max_bytes: int) -> str:
    try:
        return encode_result(data, max_bytes)
    except PayloadError as error:
        raise PayloadError(f"the item to emit{str(error).removeprefix('result')}") from None


def charge(used: int, text: str, copies: int, max_bytes: int) -> int:
    """What an attempt has used once it has emitted `text` too. Raises if that is too much."""
    used += (len(text.encode()) + BYTES_PER_ITEM) * copies
    if used > (most := PAYLOADS_PER_ATTEMPT * max_bytes):
        raise PayloadError(
            f"an attempt may emit {most} bytes in all ({PAYLOADS_PER_ATTEMPT} times "
            "max_payload_bytes), and this item would take it past that"
        )
    return used
