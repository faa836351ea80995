"""Random input, and the decorator that makes a test a fuzz target.

A finding is an undocumented exception, a hang, or a value that comes back changed. Mend it, and
keep it as a plain test in `test_findings.py`.
"""

import os
import time
from datetime import timedelta, timezone
from functools import wraps

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SECONDS = float(os.environ.get("QUEUETY_TEST_FUZZ_SECONDS", 0))
HANG = timedelta(seconds=10)


def fuzz(**strategies):
    """Try a few fixed examples or, under `make fuzz`, new ones until the time is up."""

    def decorate(check):
        search = settings(
            max_examples=500 if SECONDS else 25,
            derandomize=not SECONDS,
            deadline=HANG if SECONDS else None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )(given(**strategies)(check))

        @pytest.mark.slow
        @pytest.mark.timeout(SECONDS + 600)
        @wraps(search, updated=())
        def target(**fixtures):
            end = time.monotonic() + SECONDS
            search(**fixtures)
            while time.monotonic() < end:
                search(**fixtures)

        return target

    return decorate


AWKWARD = [
    *"\0\n\t \"'\\%@:/?#&=+-*,.[]{}~$²٣ß\ufeff\u200b\udc80\ud800😀",
    *("", "0", "-1", "1e999", "nan", "null", "9" * 20, "9" * 5000, "[" * 3000, "x" * 300),
]
texts = st.one_of(st.sampled_from(AWKWARD), st.text(max_size=12))
numbers = st.one_of(
    st.integers(-2, 70),
    st.integers(),
    st.floats(),
    st.sampled_from([2**31, 2**63, 2**64, 5e-324, 1e-9, 3e9]),
    st.sampled_from([400, 5000]).map(lambda digits: 10**digits),
)
offsets = st.timedeltas(timedelta(hours=-23), timedelta(hours=23)).map(timezone)
zones = st.one_of(st.none(), st.timezones(), offsets)
moments = st.datetimes(timezones=zones)
json_values = st.recursive(
    st.one_of(st.none(), st.booleans(), numbers, texts),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            texts | st.sampled_from(["$type", "value", "$queuety"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)
scalars = st.one_of(
    *(st.none(), st.booleans(), numbers, texts, moments),
    *(st.timedeltas(), st.binary(max_size=4), st.decimals(), st.uuids(), st.dates()),
)
anything = scalars | st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(texts | numbers, inner, max_size=3)
    ),
    max_leaves=5,
)


@st.composite
def damaged(draw, *samples):
    """One of these texts, with up to three parts replaced by noise or by parts of another."""
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 3))):
        donor = draw(st.sampled_from(samples))
        start, at = draw(st.integers(0, len(donor))), draw(st.integers(0, len(text)))
        part = draw(texts) if draw(st.booleans()) else donor[start:][: draw(st.integers(1, 12))]
        text = text[:at] + part + text[at + draw(st.integers(0, 4)) :]
    return text


def evenly(*strategies):
    """`one_of` would give a strategy a share for each of its own branches."""
    return st.sampled_from(strategies).flatmap(lambda chosen: chosen)


def keywords(names, values):
    return st.dictionaries(st.sampled_from(sorted(names)), values, min_size=1, max_size=2)
