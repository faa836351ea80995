"""What a job gets is what the caller had."""

import json
import pickle
import sqlite3
import sys
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from typing import Generic, NamedTuple, TypedDict, TypeVar
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

import attrs
import pydantic
import pytest

from queuety import Job, PayloadError, Queuety
from tests.jobs.test_payloads import Mirror, job_with

WARSAW = ZoneInfo("Europe/Warsaw")
T = TypeVar("T")


@pytest.fixture
def queue(tmp_path):
    with Queuety(tmp_path / "queue.db", durability="normal") as app, app.activate():
        yield app


class Pay(Mirror):
    def __init__(self, amount: int):
        self.amount = amount * 100
        self.fee = Decimal(amount) / 10


@dataclass(frozen=True, slots=True)
class Scaled(Mirror):
    amount: int

    def __post_init__(self):
        object.__setattr__(self, "amount", self.amount * 100)


@attrs.define
class Converted(Mirror):
    amount: int = attrs.field(converter=lambda amount: amount * 100)


class Guarded(Mirror):
    def __init__(self, amount: int):
        self.amount = amount

    @property
    def amount(self):
        return self._cents

    @amount.setter
    def amount(self, amount):
        self._cents = amount * 100


@dataclass
class Send(Mirror):
    to: str = "ada"
    key: UUID = field(init=False, default_factory=uuid4)


@pytest.mark.parametrize("cls", [Pay, Scaled, Converted, Guarded])
def test_a_constructor_is_not_applied_twice(queue, cls):
    assert queue.dispatch_sync(cls(5)).amount == 500


def test_what_a_constructor_derives_or_generates_arrives_unchanged(queue):
    assert queue.dispatch_sync(Pay(5)).fee == Decimal("0.5")
    job = Send()
    assert queue.dispatch_sync(job) == job


def test_an_attribute_that_cannot_be_stored_is_made_afresh(queue):
    class Fetch(Mirror):
        def __init__(self, url: str):
            self.url, self.client = url.strip(), object()

    assert queue.dispatch_sync(Fetch(" /a ")).url == "/a"


def test_what_was_made_from_a_changed_argument_and_cannot_be_stored_is_refused(queue):
    class Fetch(Mirror):
        def __init__(self, url: str):
            self.url, self.client = f"https://{url}", object()

    with pytest.raises(PayloadError, match="changes its arguments, and 'client'"):
        Fetch.dispatch("a")


def test_users_see_the_arguments_alone_and_twins_ignore_what_was_generated(queue):
    handle = queue.dispatch(Send(), unique=True)
    assert queue.job(handle).payload == {"to": "ada"}
    assert [json.loads(job.preview) for job in queue.browse("pending").jobs] == [{"to": "ada"}]
    assert queue.dispatch(Send(), unique=True).duplicate
    with queue.fake() as fake:
        job = Send()
        job.dispatch()
    assert (fake.jobs[0].payload, fake.jobs[0].job) == ({"to": "ada"}, job)


def test_a_job_that_needs_no_correction_stores_none(queue, tmp_path):
    @dataclass
    class Tidy(Mirror):
        to: str

        def __post_init__(self):
            self.to = self.to.lower()

    Tidy.dispatch("ADA")
    with sqlite3.connect(tmp_path / "queue.db") as connection:
        rows = connection.execute("SELECT payload FROM queuety_jobs").fetchall()
    connection.close()
    assert rows == [('{"to":"ada"}',)]


def test_each_run_of_a_schedule_generates_its_own_values(queue):
    @dataclass
    class Tick(Job):
        key: UUID = field(init=False, default_factory=uuid4)

        def handle(self):
            return self.key

    queue.schedule("tick", Tick(), every=3600)
    queue.schedule("tick", Tick(), every=3600)
    handles = [queue.run_schedule("tick") for _ in range(2)]
    queue.flush()
    assert handles[0].result(0) != handles[1].result(0)


class Changes(pydantic.BaseModel):
    name: str | None = None
    phone: str | None = None
    at: datetime | None = None


def test_unset_fields_stay_unset_at_any_depth(queue):
    sent = {"a": [Changes(name="x"), Changes(phone=None)]}
    got = queue.dispatch_sync(job_with(dict[str, list[Changes]], sent)).field["a"]
    assert [each.model_dump(exclude_unset=True) for each in got] == [{"name": "x"}, {"phone": None}]


@pytest.mark.parametrize("extra", ["ignore", "forbid", "allow"])
def test_a_job_that_is_a_model_keeps_its_unset_fields(queue, extra):
    class Patch(Changes, Mirror):
        model_config = pydantic.ConfigDict(extra=extra)

    assert queue.dispatch_sync(Patch(name="x")).model_dump(exclude_unset=True) == {"name": "x"}


def test_times_keep_their_zones(queue):
    got = queue.dispatch_sync(job_with(time, time(9, tzinfo=WARSAW))).field
    assert (got.hour, got.tzinfo) == (9, WARSAW)
    moment = datetime(2030, 1, 1, 9, tzinfo=WARSAW)
    got = queue.dispatch_sync(job_with(Changes, Changes(at=moment))).field.at
    assert (got, got.tzinfo) == (moment, WARSAW)


@dataclass
class Page(Generic[T]):
    items: list[T]


@dataclass
class Prices(Page[Decimal]):
    pass


class Pair(NamedTuple, Generic[T]):
    left: T


class Box(TypedDict, Generic[T]):
    item: T


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (Page[Decimal], Page([Decimal("1.10")])),
        (Page[Page[UUID]], Page([Page([UUID(int=1)])])),
        (Page, Page([1, "a"])),
        (Prices, Prices([Decimal("1.10")])),
        (Pair[Decimal], Pair(Decimal("1.10"))),
        (Box[Decimal], {"item": Decimal("1.10")}),
    ],
)
def test_generics(queue, annotation, value):
    assert repr(queue.dispatch_sync(job_with(annotation, value)).field) == repr(value)


def test_a_refusal_tells_two_types_of_one_name_apart(queue):
    with pytest.raises(PayloadError, match=r"expected bool, got arrays\.bool"):
        queue.dispatch(job_with(bool, type("bool", (), {"__module__": "arrays"})()))


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_a_name_that_only_type_checkers_import_matters_only_in_the_payload(queue):
    class Report(Job):
        def __init__(self, day: int):
            self.day = day

        def handle(self) -> Missing:  # noqa: F821
            return self.day

    @dataclass
    class Broken(Mirror):
        day: Missing  # noqa: F821

    def step(state: Missing): ...  # noqa: F821

    queue.register("step", step)
    assert queue.dispatch_sync(Report(3)) == 3
    with pytest.raises(PayloadError, match=r"Broken\.day: cannot resolve .*Missing"):
        Broken.dispatch(1)


def test_pickle_can_search_our_modules_for_an_objects_home(queue, monkeypatch):
    def homeless(): ...

    homeless.__module__, homeless.__qualname__ = None, "homeless"
    queue.migrate()
    home = type(sys)("loaded_last")
    home.homeless = homeless
    monkeypatch.setitem(sys.modules, "loaded_last", home)
    assert pickle.loads(pickle.dumps(homeless)) is homeless
