import asyncio
from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar
from uuid import UUID

import attrs
import pydantic
import pytest

from queuety import Job, OptionError, Priority
from tests.jobs.samples import job_count

ID = UUID(int=7)


class Typed(Job):
    __slots__ = ()

    def handle(self):
        return self.id.int


@dataclass(frozen=True, slots=True)
class Frozen(Typed, name="classes.frozen"):
    id: UUID
    tries = 5


@attrs.define
class WithAttrs(Typed):
    id: UUID
    tries = 5


class Model(Typed, pydantic.BaseModel):
    id: UUID
    tries: ClassVar[int] = 5


class Plain(Typed):
    def __init__(self, id: UUID):
        self.id = id
        self.tries = 5


class Outer:
    @dataclass
    class Async(Typed):
        id: UUID
        tries = 5

        async def handle(self):
            await asyncio.sleep(0)
            return self.id.int


class Named(Job, name="classes.named"):
    def handle(self): ...


class Heir(Named):
    pass


@dataclass
class PerTenant(Job):
    tenant: str
    priority: Priority = Priority.LOW

    @property
    def queue(self):
        return f"tenant-{self.tenant}"

    def handle(self):
        return self.priority.name


def test_every_kind_of_class_runs_with_its_options(app):
    handles = [cls.dispatch(id=ID) for cls in (Frozen, WithAttrs, Model, Plain, Outer.Async)]
    assert app.flush() == len(handles)
    for job in map(app.job, handles):
        assert (job.payload, job.max_attempts, job.result) == ({"id": str(ID)}, 5, 7)


def test_a_job_is_named_after_its_class_unless_that_class_says_otherwise(app):
    ids = app.batch([Outer.Async(ID), Frozen(ID), Named(), Heir()])
    assert [app.job(job_id).handler for job_id in ids] == [
        f"{__name__}.Outer.Async",
        "classes.frozen",
        "classes.named",
        f"{__name__}.Heir",
    ]


def test_a_property_or_a_parameter_can_be_an_option(app):
    handle = PerTenant.dispatch("acme", Priority.URGENT)
    app.flush()
    job = app.job(handle)
    assert (job.queue, job.priority, job.result) == ("tenant-acme", Priority.URGENT, "URGENT")


def test_no_option_leaks_into_a_dataclass_as_a_default():
    @dataclass
    class Required(Job):
        queue: str
        timeout: timedelta

    with pytest.raises(TypeError, match="'queue' and 'timeout'"):
        Required()


def test_a_parameter_that_does_not_fit_the_option_of_its_name_is_refused(app):
    @dataclass
    class Ticket(Named):
        priority: str

    with pytest.raises(OptionError, match=r"Ticket\.priority.*'P1'"):
        Ticket.dispatch("P1")
    assert job_count(app) == 0


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"handle": None}, "no handle"),
        ({"handle": lambda self, payload: None}, "must take no arguments"),
        ({"handle": lambda self: (yield)}, "yields"),
        ({"failed": lambda self: None}, "one argument, the error"),
        ({"tries": 2, "max_attempts": 2}, "both tries and max_attempts"),
        ({"tries": 0}, "tries must be"),
        ({"timeout": "30"}, "timeout must be"),
        ({"queue": lambda self: "forgot @property"}, "queue must be"),
        ({"concurrency_limit": 2}, "needs a concurrency_group"),
    ],
)
def test_a_faulty_class_is_refused_at_dispatch(app, body, cause):
    with pytest.raises(OptionError, match=f"Faulty.*{cause}"):
        type("Faulty", (Named,), body).dispatch()
    assert job_count(app) == 0


@pytest.mark.parametrize("keywords", [{"name": ""}, {"aliases": "old.Name"}, {"aliases": [1]}])
def test_a_bad_name_is_refused_when_the_class_is_defined(keywords):
    with pytest.raises(OptionError, match=r"name|alias"):
        type("Faulty", (Job,), {}, **keywords)


def test_a_name_that_another_class_has_gets_a_warning():
    class First(Job, name="classes.copied"): ...

    with pytest.warns(RuntimeWarning, match=r"First and .*Second are both named"):

        class Second(Job, name="classes.copied"): ...
