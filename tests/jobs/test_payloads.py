from __future__ import annotations

import enum
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, field, make_dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, NewType, NotRequired, TypedDict
from uuid import UUID
from zoneinfo import ZoneInfo

import attrs
import msgspec
import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.diary import note
from queuety import Job, PayloadError, Queuety, ResultNotStored

MAX_DEPTH = 100


class Mirror(Job):
    """Under `dispatch_sync` it gives itself, as rebuilt from its JSON."""

    __slots__ = ()

    def handle(self):
        return self


@pytest.fixture(scope="module")
def queue(tmp_path_factory):
    """One SQLite app for all the tests that do not depend on the database."""
    with Queuety(tmp_path_factory.mktemp("payloads") / "queue.db", durability="normal") as app:
        app.register("mirror", lambda payload: payload)
        yield app


def job_with(annotation, value):
    return make_dataclass("Example", [("field", annotation)], bases=(Mirror,))(value)


def name_of(cls):
    return f"{__name__}.{cls.__name__}"


def result_of(value, tmp_path, **settings):
    with Queuety(tmp_path / "results.db", **settings) as app:
        app.register("give", lambda payload: value)
        handle = app.dispatch("give")
        app.flush()
        return handle.result()


def nested(levels):
    value = 0
    for _ in range(levels):
        value = [value]
    return value


ID = UUID(int=7)
WARSAW = ZoneInfo("Europe/Warsaw")
NAN = float("nan")


class Colour(enum.Enum):
    RED = "red"
    MIXED = (1, 2)


class Access(enum.IntFlag):
    READ = 1
    WRITE = 2


@dataclass(frozen=True)
class Cat:
    name: str


@dataclass(frozen=True)
class Dog:
    name: str


@dataclass
class Node:
    next: Node | None = None


@dataclass
class Tally:
    count: int = field(default=0, init=False)


class Point(NamedTuple):
    x: int
    day: date


class Row(TypedDict):
    id: UUID
    note: NotRequired[str]


class Packet(msgspec.Struct):
    id: UUID


class User(Mirror, pydantic.BaseModel):
    user_id: UUID = pydantic.Field(alias="userId")
    name: str = pydantic.Field("", validation_alias="in", serialization_alias="out")
    tags: set[str] = set()


class Login(pydantic.BaseModel):
    password: pydantic.SecretStr


@pydantic.dataclasses.dataclass
class Validated:
    day: date


class OrmRow:
    def __init__(self, id: int = 1):
        self.id = id


USER = User(userId=ID, **{"in": "Ann"})


VALUES = [
    (str, "a\0ż😀"),
    (int, -(10**40)),
    (float, 0.1),
    (Any, {"b": [1, None], "a": 2.0}),
    (Colour, Colour.RED),
    (Colour, Colour.MIXED),
    (Access, Access.READ | Access.WRITE),
    (UUID, ID),
    (Decimal, Decimal("1.10")),
    (date, date(2030, 1, 2)),
    (time, time(1, 2, 3, 4)),
    (timedelta, timedelta(days=-1, microseconds=1)),
    (datetime, datetime(2030, 1, 2)),
    (datetime, datetime(2030, 1, 2, tzinfo=UTC)),
    (datetime, datetime(2030, 1, 2, tzinfo=WARSAW)),
    (datetime, datetime(2025, 10, 26, 2, 30, fold=1, tzinfo=WARSAW)),
    (bytes, b"\0\xff"),
    (Path, Path("a/b")),
    (frozenset[Cat], frozenset({Cat("a")})),
    (tuple[int, UUID], (1, ID)),
    (tuple[date, ...], (date.min, date.max)),
    (Sequence[int], (1,)),
    (Sequence[int], [1]),
    (Mapping[int, Cat], {2: Cat("a"), 1: Cat("b")}),
    (dict[UUID, int], {ID: 1}),
    (Literal["a", 1], 1),
    (Annotated[NewType("Key", UUID), "note"], ID),
    (Node, Node(Node())),
    (Point, Point(1, date.min)),
    (Row, {"id": ID}),
    (Packet, Packet(ID)),
    (Validated, Validated(date.min)),
    (User, USER),
    (dict[str, list[User | None]], {"a": [USER, None]}),
    (User | Cat | str, USER),
    (Cat | Dog, Dog("a")),
    (UUID | str, ID),
    (UUID | str, str(ID)),
    (Decimal | str, Decimal(1)),
    (float | int, 1),
    (date | datetime, datetime(2030, 1, 2)),
    (list[UUID] | list[str], [str(ID)]),
    (dict[str, str] | Cat, {"$type": "Cat", "value": "a"}),
    (OrmRow | None, None),
]


@pytest.mark.parametrize(("annotation", "value"), VALUES)
def test_a_value_comes_back_as_it_was(queue, annotation, value):
    job = job_with(annotation, value)
    restored = queue.dispatch_sync(job)
    assert restored is not job
    assert (restored, repr(restored)) == (job, repr(job))


def test_values_come_back_from_every_database(app, diary):
    fields = [(f"field{number}", annotation) for number, (annotation, _) in enumerate(VALUES)]
    body = {"handle": lambda self: note("ran", job=repr(self))}
    cls = make_dataclass("Everything", fields, bases=(Job,), namespace=body)
    job = cls(*(value for _, value in VALUES))
    app.dispatch(job)
    app.flush()
    assert [entry.job for entry in diary.entries()] == [repr(job)]


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (float, NAN),
        (list[float], [float("inf")]),
        (float, 2**53 + 1),
        (Decimal, Decimal("NaN")),
        (int, "1"),
        (int, True),
        (str, None),
        (str, "\ud800"),
        (set[str], {"\ud800"}),
        (UUID, str(ID)),
        (date, datetime(2030, 1, 2)),
        (list[int], (1,)),
        (tuple[int, int], (1,)),
        (dict, {1: 2}),
        (Any, ID),
        (Literal["a"], "b"),
        (Row, {}),
        (Cat, Dog("a")),
        (Cat | Dog, Cat(1)),
        (OrmRow, OrmRow()),
        (Login, Login(password="x")),
        ("Unknown", 1),
    ],
)
def test_a_value_that_would_change_is_refused_by_name(queue, annotation, value):
    with pytest.raises(PayloadError, match=r"Example\W+field"):
        queue.dispatch(job_with(annotation, value))


def test_an_int_passes_for_a_float(queue):
    assert repr(queue.dispatch_sync(job_with(float, 1)).field) == "1.0"


def test_nested_state_outside_the_constructor_is_refused(queue):
    job = job_with(Tally, Tally())
    assert queue.dispatch_sync(job) == job
    job.field.count = 1
    with pytest.raises(PayloadError, match="would not come back equal"):
        queue.dispatch(job)


@dataclass(frozen=True, slots=True)
class Base(Mirror):
    id: UUID
    date: date | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Derived(Base):
    tags: list[str] = field(default_factory=list)
    cache: object = field(init=False, default_factory=object, compare=False)


@attrs.define
class WithAttrs(Mirror):
    _secret: UUID
    path: Path = attrs.field(converter=Path)
    tags: list[str] = attrs.Factory(list)


class Plain(Mirror):
    def __init__(self, id: UUID, count=1, /, *, day: date = date.min):
        self.id, self.count, self.day = id, count, day

    def __eq__(self, other):
        return vars(self) == vars(other)


class Empty(Mirror):
    pass


@pytest.mark.parametrize(
    "job",
    [Derived(ID, date.max, tags=["a"]), WithAttrs(ID, "a"), Plain(ID, 2, day=date.max), USER],
)
def test_kinds_of_class(queue, job):
    assert queue.dispatch_sync(job) == job


def test_a_class_without_a_constructor(queue):
    assert queue.job(queue.dispatch(Empty())).payload == {}
    assert isinstance(queue.dispatch_sync(Empty()), Empty)


class Variadic(Mirror):
    def __init__(self, **extras): ...


class Forgetful(Mirror):
    def __init__(self, lost: int = 1): ...


@dataclass
class WithInitVar(Mirror):
    seed: InitVar[int] = 1


@pytest.mark.parametrize(
    ("cls", "message"),
    [(Variadic, "extras.*kwargs"), (Forgetful, "self.lost"), (WithInitVar, "seed.*InitVar")],
)
def test_a_constructor_that_cannot_be_replayed_is_refused(queue, cls, message):
    with pytest.raises(PayloadError, match=message):
        queue.dispatch(cls())


@pytest.mark.parametrize("cls", [Derived, Plain])
def test_new_fields_take_defaults_and_removed_ones_are_ignored(queue, cls):
    assert queue.dispatch_sync(name_of(cls), {"id": str(ID), "removed": 1}) == cls(ID)


@pytest.mark.parametrize(
    ("payload", "message"),
    [
        ({}, r"Derived\.id: is missing"),
        ({"id": 1}, r"Derived\.id: .*UUID"),
        ({"id": str(ID), "tags": ["a", 1]}, r"Derived\.tags\[1\]: expected str"),
    ],
)
def test_a_payload_that_does_not_fit_its_class(queue, payload, message):
    with pytest.raises(PayloadError, match=message):
        queue.dispatch(name_of(Derived), payload)


@pytest.mark.parametrize(
    "value", [(1,), {1}, date.min, {1: 2}, NAN, b"", "\ud800", Access.READ, OrmRow()]
)
def test_a_handlers_dict_takes_json_types_only(queue, value):
    with pytest.raises(PayloadError, match=r'payload\["items"\]\[2\]'):
        queue.dispatch("mirror", {"items": [0, 1, value]})


def test_a_handlers_dict_keeps_big_ints_nul_and_order(app):
    payload = {"z": 10**40, "a\0": ["\0", 1.0, True, None]}
    assert repr(app.job(app.dispatch("mirror", payload)).payload) == repr(payload)


@pytest.mark.parametrize(
    "wrap", [lambda value: ("mirror", {"a": value}), lambda value: (job_with(Any, value),)]
)
def test_depth_is_limited(queue, wrap):
    queue.dispatch(*wrap(nested(MAX_DEPTH - 1)))
    for levels in (MAX_DEPTH, 5000):
        with pytest.raises(PayloadError, match="100 levels"):
            queue.dispatch(*wrap(nested(levels)))


def test_a_cycle_is_refused(queue, tmp_path):
    node = Node()
    node.next = node
    with pytest.raises(PayloadError, match=r"Example\.field.*contains itself"):
        queue.dispatch(job_with(Node, node))
    with pytest.raises(ResultNotStored, match="contains itself"):
        result_of(node, tmp_path)


def test_size_is_counted_in_bytes(tmp_path):
    with Queuety(tmp_path / "queue.db", max_payload_bytes=15) as app:
        app.dispatch("mirror", {"name": "żż"})
        with pytest.raises(PayloadError, match=r"16 bytes.*max_payload_bytes \(15\)"):
            app.dispatch("mirror", {"name": "żża"})


def test_a_result_becomes_its_json_form(tmp_path):
    result = {1: ({2}, Cat("a"), date.min, ID, Decimal("1.5"), Colour.RED, Path("a"))}
    assert result_of(result, tmp_path) == {
        "1": [[2], {"name": "a"}, "0001-01-01", str(ID), "1.5", "red", "a"]
    }
    assert result_of([USER], tmp_path)[0]["user_id"] == str(ID)


@pytest.mark.parametrize("value", [(NAN,), OrmRow(), "\ud800", nested(101), ["x"] * 100])
def test_a_result_that_cannot_be_stored(value, tmp_path):
    with pytest.raises(ResultNotStored, match="result"):
        result_of(value, tmp_path, max_payload_bytes=300)


def test_sets_make_twins_in_every_process(tmp_path):
    script = (
        "from tests.jobs.test_payloads import *\n"
        "value = {frozenset('abc'), frozenset('xyz')}, User(userId=ID, tags=set('abcdef'))\n"
        "job = job_with(tuple[set[frozenset[str]], User], value)\n"
        "print(Queuety(sys.argv[1]).dispatch(job, unique=True).duplicate)"
    )
    duplicates = [
        subprocess.check_output(
            [sys.executable, "-c", script, tmp_path / "queue.db"],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    ]
    assert duplicates == [b"False\n", b"True\n"]


@dataclass
class Mixed(Mirror):
    key: UUID | str | int | None
    pets: list[Cat | Dog]
    seen: dict[int, datetime]
    spans: set[timedelta]
    blob: tuple[bytes, date, Colour]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.builds(Mixed))
def test_any_well_typed_job_comes_back_equal(queue, job):
    assert queue.dispatch_sync(job) == job
