from __future__ import annotations

import enum
import json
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

from queuety.errors import PayloadError
from queuety.jobs import payloads


def store(value, max_bytes=1 << 20, *, result=False):
    """The stored text of a job, a handler's dict or a result."""
    if result:
        return payloads.encode_result(value, max_bytes)
    encode = payloads.encode_json if isinstance(value, dict) else payloads.encode_job
    return encode(value, max_bytes)


def restore(cls, text):
    return payloads.decode_json(text) if cls is dict else payloads.decode_job(cls, text)


def round_trip(job):
    return restore(type(job), store(job))


def job_with(annotation, value):
    return make_dataclass("Example", [("field", annotation)])(value)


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


class User(pydantic.BaseModel):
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


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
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
    ],
)
def test_a_value_comes_back_as_it_was(annotation, value):
    job = job_with(annotation, value)
    assert round_trip(job) == job
    assert repr(round_trip(job)) == repr(job)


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
def test_a_value_that_would_change_is_refused_by_name(annotation, value):
    with pytest.raises(PayloadError, match=r"Example\W+field"):
        store(job_with(annotation, value))


def test_an_int_passes_for_a_float():
    assert repr(round_trip(job_with(float, 1)).field) == "1.0"


def test_nested_state_outside_the_constructor_is_refused():
    job = job_with(Tally, Tally())
    assert round_trip(job) == job
    job.field.count = 1
    with pytest.raises(PayloadError, match="would not come back equal"):
        store(job)


@dataclass(frozen=True, slots=True)
class Base:
    id: UUID
    date: date | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Derived(Base):
    tags: list[str] = field(default_factory=list)
    cache: object = field(init=False, default_factory=object, compare=False)


@attrs.define
class WithAttrs:
    _secret: UUID
    path: Path = attrs.field(converter=Path)
    tags: list[str] = attrs.Factory(list)


class Plain:
    def __init__(self, id: UUID, count=1, /, *, day: date = date.min):
        self.id, self.count, self.day = id, count, day

    def __eq__(self, other):
        return vars(self) == vars(other)


class Empty:
    pass


@pytest.mark.parametrize(
    "job",
    [Derived(ID, date.max, tags=["a"]), WithAttrs(ID, "a"), Plain(ID, 2, day=date.max), USER],
)
def test_kinds_of_class(job):
    assert round_trip(job) == job


def test_a_class_without_a_constructor():
    assert store(Empty()) == "{}"
    assert isinstance(round_trip(Empty()), Empty)


class Variadic:
    def __init__(self, **extras): ...


class Forgetful:
    def __init__(self, lost: int = 1): ...


@dataclass
class WithInitVar:
    seed: InitVar[int] = 1


@pytest.mark.parametrize(
    ("cls", "message"),
    [(Variadic, "extras.*kwargs"), (Forgetful, "self.lost"), (WithInitVar, "seed.*InitVar")],
)
def test_a_constructor_that_cannot_be_replayed_is_refused(cls, message):
    with pytest.raises(PayloadError, match=message):
        store(cls())


@pytest.mark.parametrize("cls", [Derived, Plain])
def test_new_fields_take_defaults_and_removed_ones_are_ignored(cls):
    assert restore(cls, json.dumps({"id": str(ID), "removed": 1})) == cls(ID)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{}", r"Derived\.id: is missing"),
        ('{"id": 1}', r"Derived\.id: .*UUID"),
        (f'{{"id": "{ID}", "tags": ["a", 1]}}', r"Derived\.tags\[1\]: expected str"),
        ("[]", "JSON object"),
        ('{"id"', "corrupt"),
        pytest.param("[" * 100_000, "100 levels", id="deep"),
    ],
)
def test_a_stored_payload_that_does_not_fit(text, message):
    with pytest.raises(PayloadError, match=message):
        restore(Derived, text)


@pytest.mark.parametrize(
    "value", [(1,), {1}, date.min, {1: 2}, NAN, b"", "\ud800", Access.READ, OrmRow()]
)
def test_a_handlers_dict_takes_json_types_only(value):
    with pytest.raises(PayloadError, match=r'payload\["items"\]\[2\]'):
        store({"items": [0, 1, value]})


def test_a_handlers_dict_keeps_big_ints_nul_and_order():
    payload = {"z": 10**40, "a\0": ["\0", 1.0, True, None]}
    assert repr(round_trip(payload)) == repr(payload)


@pytest.mark.parametrize("wrap", [lambda value: {"a": value}, lambda value: job_with(Any, value)])
def test_depth_is_limited(wrap):
    store(wrap(nested(payloads.MAX_DEPTH - 1)))
    for levels in (payloads.MAX_DEPTH, 5000):
        with pytest.raises(PayloadError, match="100 levels"):
            store(wrap(nested(levels)))


def test_a_cycle_is_refused():
    node = Node()
    node.next = node
    with pytest.raises(PayloadError, match=r"Node\.next.*contains itself"):
        store(node)
    with pytest.raises(PayloadError, match="contains itself"):
        store(node, result=True)


def test_size_is_counted_in_bytes():
    store(Cat("żż"), max_bytes=15)
    with pytest.raises(PayloadError, match=r"15 bytes.*max_payload_bytes \(14\)"):
        store(Cat("żż"), max_bytes=14)


def test_a_result_becomes_its_json_form():
    result = {1: ({2}, Cat("a"), date.min, ID, Decimal("1.5"), Colour.RED, Path("a"))}
    assert json.loads(store(result, result=True)) == {
        "1": [[2], {"name": "a"}, "0001-01-01", str(ID), "1.5", "red", "a"]
    }
    assert json.loads(store([USER], result=True))[0]["user_id"] == str(ID)


@pytest.mark.parametrize("value", [(NAN,), OrmRow(), "\ud800", nested(101), ["x"] * 100])
def test_a_result_that_cannot_be_stored(value):
    with pytest.raises(PayloadError, match="result"):
        store(value, max_bytes=300, result=True)


def test_key_order_does_not_count_for_uniqueness():
    texts = ['{"a":{"x":1,"y":2},"b":0}', '{"b":0,"a":{"y":2,"x":1}}', '{"a":{"x":2,"y":1},"b":0}']
    first, reordered, other = map(payloads.canonical, texts)
    assert first == reordered != other


def test_sets_are_written_alike_in_every_process():
    script = (
        "from tests.jobs.test_payloads import *\n"
        "value = {frozenset('abc'), frozenset('xyz')}, User(userId=ID, tags=set('abcdef'))\n"
        "print(store(job_with(tuple[set[frozenset[str]], User], value)))"
    )
    texts = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    }
    assert len(texts) == 1


@dataclass
class Mixed:
    key: UUID | str | int | None
    pets: list[Cat | Dog]
    seen: dict[int, datetime]
    spans: set[timedelta]
    blob: tuple[bytes, date, Colour]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.builds(Mixed))
def test_any_well_typed_job_comes_back_equal(job):
    assert round_trip(job) == job
