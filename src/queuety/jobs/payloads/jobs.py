"""A job's payload: its constructor's parameters, rebuilt by their annotations."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeVar

from queuety.jobs.payloads.codec import Codec
from queuety.jobs.payloads.faults import Fault
from queuety.jobs.payloads.models import Model, is_model
from queuety.jobs.payloads.plain import TooDeep, decode_json, write
from queuety.jobs.payloads.records import Record

T = TypeVar("T")


def encode_job(job: object, max_bytes: int) -> str:
    """Write the job's payload as a JSON object, refusing what would not come back equal."""
    cls: type = type(job)
    try:
        data = _plan(cls).dump(job, 0)
    except Fault as fault:
        raise fault.describe(cls.__name__) from None
    except RecursionError:
        raise TooDeep().describe(cls.__name__) from None
    return write(data, max_bytes, cls.__name__)


def decode_job(cls: type[T], text: str) -> T:
    """Rebuild a job. A new field takes its default, and a removed one is ignored."""
    job_class: type = cls  # mypy does not see that type[T] is hashable
    try:
        job: T = _plan(job_class).load(decode_json(text))
    except Fault as fault:
        raise fault.describe(cls.__name__) from fault.__cause__
    except RecursionError:
        raise TooDeep().describe(cls.__name__) from None
    return job


@lru_cache(maxsize=4096)
def _plan(cls: type) -> Codec:
    from queuety.jobs.payloads.planning import codec_for  # slow to import, with all its types

    return Model(cls) if is_model(cls) else Record(cls, codec_for)
