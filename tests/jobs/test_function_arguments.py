"""What a `@job` function is called with."""

from __future__ import annotations

import functools
from datetime import date, datetime, time
from decimal import Decimal
from typing import TYPE_CHECKING, TypedDict, Unpack
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest

from queuety import PayloadError, job
from tests.jobs.samples import job_count

if TYPE_CHECKING:
    from sqlite3 import Connection

pytestmark = pytest.mark.databases("sqlite")

DAY = date(2030, 1, 31)
MISSING = object()


class Flags(TypedDict):
    since: date


@job
def every_kind(a: date, /, b, c: int = 3, *rest: Decimal, d: bytes = b"", **more):
    return repr((a, b, c, rest, d, more))


@job
def echo(value):
    return repr(value)


@job
def with_odd_defaults(a: int = None, b=MISSING, db: Connection | None = None, c=0):  # noqa: RUF013
    return repr((a, b is MISSING, db, c))


@job
def unpacked(*pair: *tuple[int, date], **flags: Unpack[Flags]):
    return repr((pair, flags))


@job(queue="own", tries=2)
def named_like_ours(self, cls, queue, tries, timeout, handle, failed, middleware, name, connection):
    return repr([self, cls, queue, tries, timeout, handle, failed, middleware, name, connection])


def result_of(app, function, /, *args, **kwargs):
    handle = function.dispatch(*args, **kwargs)
    app.flush()
    return handle.result(0)


@pytest.mark.parametrize(
    ("function", "args", "kwargs"),
    [
        (every_kind, (DAY, 1), {}),
        (every_kind, (DAY,), {"b": DAY, "d": b"\xff", "a": UUID(int=1), "rest": 2}),
        (every_kind, (DAY, 1, 3, Decimal("1.10"), Decimal(2)), {"z": None}),
        (with_odd_defaults, (), {"c": 1}),
        (with_odd_defaults, (1, 2), {}),
        (unpacked, (1, DAY), {"since": DAY}),
    ],
)
def test_a_job_gets_what_a_call_would(app, function, args, kwargs):
    assert result_of(app, function, *args, **kwargs) == function(*args, **kwargs)


def test_an_argument_with_no_annotation_keeps_its_type(app):
    berlin = datetime(2030, 7, 1, 9, tzinfo=ZoneInfo("Europe/Berlin"))
    value = [UUID(int=1), Decimal("1.10"), {"on": DAY, "$type": "x"}, berlin, time(9), b"\0", 1.0]

    assert result_of(app, echo, value) == repr(value)


def test_a_parameter_is_payload_only_whatever_its_name(app):
    names = "self cls queue tries timeout handle failed middleware name connection"
    arguments = {name: name for name in names.split()}

    assert result_of(app, named_like_ours, **arguments) == repr(names.split())
    assert [(each.queue, each.max_attempts) for each in app.jobs()] == [("own", 2)]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: echo.dispatch(), TypeError, r"echo\(\): missing a required argument: 'value'"),
        (lambda: echo.pending(1, 2), TypeError, "too many"),
        (lambda: echo.dispatch(1, valeu=2), TypeError, "valeu"),
        (lambda: echo.dispatch(object()), PayloadError, "echo.value: .* it has no annotation"),
        (lambda: every_kind.dispatch("today", 1), PayloadError, "every_kind.a: expected date"),
        (lambda: every_kind.dispatch(DAY, 1, 2, 3), PayloadError, r"rest\[0\]: expected Decimal"),
        (lambda: with_odd_defaults.dispatch(db=1), PayloadError, "db: cannot resolve"),
    ],
)
def test_a_wrong_call_is_refused_at_dispatch(app, call, error, message):
    with pytest.raises(error, match=message):
        call()

    assert job_count(app) == 0


def test_calls_that_mean_the_same_are_unique_twins(app):
    @job(unique=True)
    def f(x, y=2, **more): ...

    first = f.dispatch(1, a=1, b=2)

    assert first == f.dispatch(x=1, b=2, a=1) == f.dispatch(1, 2, a=1, b=2)
    assert first != f.dispatch(1, 3, a=1, b=2)


def test_a_parameter_may_come_and_go_while_its_jobs_are_queued(app):
    @job(name="deployed")
    def deployed(kept: int, added: date = DAY, *rest):
        return repr((kept, added, rest))

    handle = app.dispatch("deployed", {"kept": 1, "removed": 2})
    app.flush()

    assert handle.result() == deployed(1)


def passing_on(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


def providing_session(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **{"session": "provided", **kwargs})

    return wrapper


def supplying_first(function):
    @functools.wraps(function)
    def wrapper(due):
        return function("supplied", due)

    return wrapper


def test_other_decorators_may_be_below_or_above(app):
    @job
    @passing_on
    @functools.cache
    def below(due: date) -> date:
        return due

    @job
    @passing_on
    async def hidden_async(due: date) -> date:
        return due

    @passing_on
    @job
    def above(due: date) -> date:
        return due

    assert [result_of(app, each, DAY) for each in (below, hidden_async, above)] == [DAY] * 3
    with pytest.raises(TypeError, match="due"):
        below.dispatch()


def test_a_decorator_may_supply_an_argument(app):
    @job
    @providing_session
    def optional(due: date, session=None):
        return session

    @job
    @supplying_first
    def required(session, due: date):
        return f"{session} {due:%Y}"

    assert result_of(app, optional, DAY) == "provided"
    assert result_of(app, required, DAY) == "supplied 2030"
