"""`@job`: a function with the options, the methods and the uses of a job class."""

import asyncio
import functools
import inspect
import pickle
import warnings
from collections.abc import Mapping
from contextlib import closing
from contextvars import Context
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, TypedDict
from uuid import UUID, uuid4

import pytest

from harness.databases import connect
from harness.diary import note
from queuety import OptionError, PayloadError, Priority, Queuety, job
from tests.jobs.samples import job_count

on_sqlite = pytest.mark.databases("sqlite")
DAY = date(2030, 1, 31)


@dataclass
class Receipt:
    order: int
    due: date
    total: Decimal = Decimal("9.50")


@job(queue="mail", tries=5, aliases=["shop.old_receipt"])
def send_receipt(order: int, due: date = DAY) -> Receipt:
    """Sends it."""
    return Receipt(order, due)


@job
async def double(n: int) -> int:
    await asyncio.sleep(0)
    return 2 * n


@job
def log(event):
    note(event)


def test_it_is_still_a_function():
    assert send_receipt(7) == Receipt(7, DAY)
    assert asyncio.run(double(2)) == 4
    assert (send_receipt.__name__, send_receipt.__doc__) == ("send_receipt", "Sends it.")
    assert list(inspect.signature(send_receipt).parameters) == ["order", "due"]
    assert inspect.iscoroutinefunction(double)
    assert pickle.loads(pickle.dumps(double)) is double


def test_it_is_stored_under_its_name_and_gives_its_annotated_result(app):
    handle = send_receipt.dispatch(7, DAY)
    app.flush()

    record = app.job(handle)
    assert (record.handler, record.queue) == (f"{__name__}.send_receipt", "mail")
    assert (record.payload, record.max_attempts) == ({"order": 7, "due": "2030-01-31"}, 5)
    assert record.result == {"order": 7, "due": "2030-01-31", "total": "9.50"}
    assert handle.result() == app.get_handle(handle.id).result() == Receipt(7, DAY)


@on_sqlite
def test_a_worker_imports_it(app, start_worker, diary):
    handles = [double.dispatch(4), app.dispatch(send_receipt.pending(1), queue="default")]

    assert start_worker("tests.jobs.function_app", "--burst").wait() == 0
    assert [handle.result(0) for handle in handles] == [8, Receipt(1, DAY)]


@on_sqlite
def test_a_result_that_does_not_fit_its_annotation_stays_in_the_record(app):
    @job
    def wrong() -> int:
        return [DAY]

    @job
    def unsaid():
        return Receipt(1, DAY)

    first, second = wrong.dispatch(), unsaid.dispatch()
    app.flush()

    with pytest.raises(PayloadError, match=r"result of .*wrong: expected int, got list"):
        first.result()
    assert app.job(first).result == ["2030-01-31"]
    assert second.result()["due"] == "2030-01-31"


@dataclass
class Ticket:
    id: UUID = field(default_factory=uuid4, init=False)


@on_sqlite
def test_a_result_is_never_rebuilt_as_something_else(app):
    @job
    def issue() -> Ticket:
        return Ticket()

    handle = issue.dispatch()
    app.flush()

    with pytest.raises(PayloadError, match="would not come back equal"):
        handle.result()
    assert UUID(app.job(handle).result["id"])


@on_sqlite
def test_it_has_the_dispatch_methods_of_a_class(app):
    async def dispatch_all():
        assert await double.adispatch_if(False, 0) is await double.adispatch_unless(True, 0) is None
        handles = [
            await double.adispatch(1),
            await double.adispatch_if(True, 2),
            await double.adispatch_unless(False, 3),
            await double.pending(4).adispatch(),
            await app.adispatch(double.pending(5)),
            double.dispatch_if(True, 6),
            double.dispatch_unless(False, 7),
            double.pending_if(True, 8).dispatch(),
            double.pending_unless(False, 9).dispatch(),
            double.with_chain([double.pending(0)]).dispatch(10),
        ]
        await asyncio.to_thread(app.flush)
        return [await handle.aresult(0) for handle in handles]

    assert double.dispatch_if(False) is double.pending_unless(True).delay(1).dispatch() is None
    assert asyncio.run(dispatch_all()) == list(range(2, 22, 2))
    assert app.dispatch_sync(double.pending(3)) == 6


@on_sqlite
def test_the_keywords_of_a_dispatch_win_over_the_pending_jobs_options(app):
    pending = send_receipt.pending(7).on_queue("pending").with_priority("high")

    record = app.job(app.dispatch(pending, queue="keyword"))
    again = app.job(app.pending(pending).max_attempts(2).dispatch())

    assert (record.queue, record.priority, record.max_attempts) == ("keyword", Priority.HIGH, 5)
    assert (again.queue, again.max_attempts) == ("pending", 2)


def test_a_pending_call_keeps_its_transaction(app, database_url):
    app.migrate()
    with closing(connect(database_url)) as connection:
        app.dispatch(double.pending(1).using(connection))
        connection.rollback()

    assert job_count(app) == 0


@on_sqlite
def test_a_pending_call_needs_no_current_app(app, tmp_path):
    with closing(Queuety(f"sqlite:///{tmp_path}/other.db")) as other:
        first, late = (Context().run(double.pending, n) for n in (1, 2))  # no app is active there
        other.dispatch(first)
        with other.activate():
            late.dispatch()

        assert (job_count(app), job_count(other)) == (0, 2)


def test_a_pending_call_goes_in_batches_chains_callbacks_and_schedules(app, diary):
    app.batch([log.pending("a"), log.pending("b"), log.pending("c").on_queue("other")])
    app.chain([log.pending("first"), log.pending("second")]).dispatch()
    app.create_batch([log.pending("member")]).then(log.pending("then")).dispatch()
    app.schedule("declared", log.pending("declared").on_queue("timed"), every=3600)
    app.add_schedule("added", log.pending("added"), every=3600)
    assert app.job(app.run_schedule("declared")).queue == "timed"
    app.run_schedule("added")
    app.flush()

    assert sorted(diary.events()) == sorted(
        ["a", "b", "c", "first", "second", "member", "then", "declared", "added"]
    )
    assert [record.payload for record in app.jobs(queue="other")] == [{"event": "c"}]


@on_sqlite
def test_a_fake_knows_functions_and_their_calls(app):
    with app.fake() as fake:
        send_receipt.dispatch(7)
        app.chain([double.pending(1), log.pending("x")]).dispatch()

    fake.assert_dispatched(send_receipt, lambda job: job.due == DAY, times=1, queue="mail")
    fake.assert_dispatched(send_receipt.pending(order=7))
    fake.assert_chained([double.pending(1), log])
    with pytest.raises(AssertionError, match=r"Expected send_receipt\(order=8, due="):
        fake.assert_dispatched(send_receipt.pending(8))


@on_sqlite
def test_it_answers_to_its_name_and_its_aliases(app):
    @job(name="billing.charge")
    def charge(): ...

    assert app.job(charge.dispatch()).handler == "billing.charge"
    handle = app.dispatch("shop.old_receipt", {"order": 3})
    app.flush()
    assert handle.result() == Receipt(3, DAY)


@on_sqlite
def test_an_option_may_be_a_function_of_the_arguments(app):
    seen = []

    def layer(job, next):
        seen.append(job.region)
        return next(job)

    @job(
        queue=lambda order, region: f"{region}-{order}",
        tries=lambda order, **others: order,
        middleware=lambda order, *_: [layer] * order,
    )
    def ship(order, region="eu"): ...

    record = app.job(ship.dispatch(2))
    app.flush()

    assert (record.queue, record.max_attempts, seen) == ("eu-2", 2, ["eu", "eu"])


@on_sqlite
def test_failed_gets_the_error_with_the_job_or_the_arguments(app):
    seen = []

    async def later(error, order):
        seen.append((type(error), order))

    hooks = [
        lambda error: seen.append((type(error), 1)),
        lambda job, error: seen.append((type(error), job.order)),
        lambda error, order: seen.append((type(error), order)),
        lambda error, *args: seen.append((type(error), *args)),
        later,
    ]
    for number, hook in enumerate(hooks):
        job(lambda order: {}[order], name=f"doomed{number}", retry_on=(), failed=hook).dispatch(1)
    app.flush()

    assert seen == [(KeyError, 1)] * len(hooks)


def generator():
    yield


def without_wraps(function):
    def wrapper(*args): ...

    return wrapper


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("send", {}, r"@job\(name='send'\)"),
        (Receipt, {}, "is for functions"),
        (functools.partial(print), {}, "takes a function"),
        (lambda: None, {}, "does not name one function"),
        (without_wraps(print), {}, "functools.wraps"),
        (generator, {}, "yields"),
        (job_count, {"qeue": "a"}, "did you mean 'queue'"),
        (job_count, {"tries": 0}, "job_count.tries"),
        (job_count, {"queue": lambda: "a"}, r"job_count.queue must take \(app\)"),
        (job_count, {"failed": lambda app, error: None}, "the error first"),
        (job_count, {"middleware": [Receipt]}, "give an instance"),
    ],
)
def test_a_mistake_is_refused_as_the_function_is_defined(target, options, message):
    with pytest.raises(OptionError, match=message):
        job(target, **options)


@on_sqlite
def test_a_function_where_a_call_belongs_is_refused(app):
    for use in (app.dispatch, lambda f: app.batch([f]), lambda f: app.schedule("s", f, every=5)):
        with pytest.raises(OptionError, match=r"log\.pending\(\.\.\.\)"):
            use(log)
    with pytest.raises(OptionError, match="cannot take delay"):
        app.schedule("s", log.pending("x").delay(5), every=5)
    with pytest.raises(OptionError, match="needs no registration"):
        app.register("log", log)
    with pytest.raises(OptionError, match="a step is a plain function"):
        app.workflow("logs").then(log).dispatch()


class Order(TypedDict):
    id: int


@on_sqlite
def test_a_handler_that_expects_no_dict_is_pointed_to_job(app):
    def handler_of(annotation):
        def handler(user_id: annotation): ...

        return handler

    for annotation in (int, "int | None", Receipt):
        with pytest.warns(RuntimeWarning, match="a dict, as 'user_id'.*@job") as warned:
            app.handler("greet")(handler_of(annotation))
        assert warned[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        for annotation in (dict, Mapping[str, int], Order, Any, object, dict | None, "Unknown"):
            app.register("greet", handler_of(annotation))
