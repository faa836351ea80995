"""A payload comes back as it was, or is refused with `PayloadError`."""

import dataclasses
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any
from uuid import UUID

from hypothesis import strategies as st

from queuety import PayloadError
from queuety.celery.runtime import values as celery_values
from queuety.serialization import decode_job, decode_json, encode_job, encode_json
from tests.fuzz.inputs import anything, damaged, fuzz, json_values, moments, numbers, texts, zones
from tests.jobs.test_payloads import VALUES, Access, Cat, Colour, Dog, Mirror, Point, Row

MOST_BYTES = 100_000

# Each is an annotation, with a strategy for its values.
hashable_types = st.sampled_from(
    [
        (str, texts),
        (int, numbers.filter(lambda number: type(number) is int)),
        (datetime, moments),
        (time, st.times(timezones=zones)),
        (Decimal, st.decimals(allow_nan=False)),
        (Path, texts.map(Path)),
        *((cls, st.from_type(cls)) for cls in (bool, float, bytes, date, timedelta, UUID)),
        *((cls, st.from_type(cls)) for cls in (Colour, Access, Cat, Dog, Point, type(None))),
    ]
)


def _containers(inner):
    def of(one, other, key):
        return [
            (list[one[0]], st.lists(one[1], max_size=3)),
            (tuple[one[0], other[0]], st.tuples(one[1], other[1])),
            (one[0] | other[0], one[1] | other[1]),
            (dict[key[0], one[0]], st.dictionaries(key[1], one[1], max_size=3)),
            (set[key[0]], st.sets(key[1], max_size=3)),
        ]

    return st.builds(of, inner, inner, hashable_types).flatmap(st.sampled_from)


json_objects = st.dictionaries(texts, json_values, max_size=3)
other_types = st.sampled_from([(Row, st.from_type(Row)), (dict[str, Any], json_objects)])
types = st.recursive(hashable_types | other_types, _containers, max_leaves=4)


@cache
def job_class(annotation):
    return dataclasses.make_dataclass("Example", [("field", annotation)], bases=(Mirror,))


def exactly(value):
    """What `==` overlooks: types, zones, folds and the digits of a `Decimal`."""
    if isinstance(value, dict):
        return [exactly(item) for item in value.items()]
    if isinstance(value, list | tuple):
        return type(value), [exactly(item) for item in value]
    return {repr(exactly(item)) for item in value} if isinstance(value, set) else repr(value)


@fuzz(typed=types.flatmap(lambda pair: st.tuples(st.just(pair[0]), pair[1])))
def test_a_typed_value(queue, typed):
    job = job_class(typed[0])(typed[1])
    try:
        queue.dispatch(job, unique=True)
    except PayloadError:
        return
    assert exactly(queue.dispatch_sync(job).field) == exactly(job.field)


@fuzz(payload=st.dictionaries(texts, json_values | anything, max_size=2))
def test_an_untyped_payload(queue, payload):
    try:
        handle = queue.dispatch("mirror", payload, unique=True)
    except PayloadError:
        return
    assert queue.job(handle).payload == payload
    assert exactly(queue.dispatch_sync("mirror", payload)) == exactly(payload)


@fuzz(sample=st.sampled_from(VALUES), data=st.data())
def test_stored_text_that_was_damaged(sample, data):
    cls = job_class(sample[0])
    stored = damaged(encode_job(cls(sample[1]), MOST_BYTES, None))
    other = st.fixed_dictionaries({"field": json_values}, optional={"$queuety": json_values})
    with suppress(PayloadError):
        text = data.draw(stored | other)
        text = text if isinstance(text, str) else encode_json(text, MOST_BYTES)
        assert isinstance(decode_job(cls, text), cls)


@fuzz(value=anything | json_values)
def test_a_celery_argument(value):
    try:
        stored = encode_json(celery_values.encode("it", value), MOST_BYTES)
    except PayloadError:
        return
    loaded = celery_values.decode(decode_json(stored))
    assert encode_json(celery_values.encode("it", loaded), MOST_BYTES) == stored
