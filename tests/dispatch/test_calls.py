"""Every way to hand over one job."""

import asyncio
import gc
import threading
from dataclasses import dataclass

import pytest

from queuety import Job, JobStateError, OptionError, PayloadError, Priority, current_job
from tests.jobs.samples import Broken, Echo, job_count
from tests.jobs.test_handlers import decorated_double


@dataclass
class Awkward(Job):
    """Its parameters have the names of `dispatch`'s own."""

    cls: int
    condition: int

    def handle(self): ...


class AsyncEcho(Echo):
    async def handle(self):
        current_job().progress(ignored=True)
        return self.value


def test_a_job_is_written_when_dispatch_returns(app, make_app):
    handle = Echo.dispatch("hello")
    other = make_app()
    assert (other.get_handle(handle.id).status(), handle.duplicate) == ("pending", False)
    assert app.get_handle(handle) == handle


def test_conditional_dispatch(app):
    assert Echo.dispatch_if(0, "no") is Echo.dispatch_unless("yes", "no") is None
    handles = [Awkward.dispatch_if(1, cls=1, condition=2), Awkward.dispatch_unless(None, 1, 2)]
    assert [app.job(handle).payload for handle in handles] == [{"cls": 1, "condition": 2}] * 2
    assert job_count(app) == 2


def test_dispatch_on_an_instance_means_that_job_unless_given_arguments(app):
    job = Echo("mine")
    handles = [job.dispatch(), job.dispatch_if(True), job.pending().id(), job.dispatch("other")]
    values = [app.job(handle).payload["value"] for handle in handles]
    assert values == ["mine", "mine", "mine", "other"]


def test_a_pending_job_is_written_once_at_its_end(app):
    pending = Echo.pending().on_queue("mail").with_priority(Priority.HIGH).max_attempts(7)
    assert job_count(app) == 0
    assert pending.id() == pending.dispatch().id == pending.id()
    [job] = app.jobs()
    assert (job.queue, job.priority, job.max_attempts) == ("mail", Priority.HIGH, 7)
    with pytest.raises(JobStateError, match="already written"):
        pending.delay(5)


@pytest.mark.databases("sqlite")
def test_a_builder_that_is_dropped_warns(app):
    with pytest.warns(RuntimeWarning, match="never dispatched") as warnings:
        Echo.pending().on_queue("mail")
        app.chain([Echo()])
        gc.collect()
    assert (len(warnings), job_count(app)) == (2, 0)


@pytest.mark.databases("sqlite")
def test_an_option_after_dispatch_shows_the_right_spellings(app):
    spellings = r"already written.*queue=\.\.\..*pending\(\.\.\.\)\.on_queue"
    with pytest.raises(AttributeError, match=spellings):
        Echo.dispatch().on_queue("mail")


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ((Echo,), OptionError, "give an instance"),
        ((print,), OptionError, "a handler's name"),
        ((Echo(), {"value": 1}), OptionError, "its own payload"),
        ((" ",), OptionError, "not blank"),
        (("send", [1]), PayloadError, "must be a dict"),
        (("send", {"to": {1}}), PayloadError, r'payload\["to"\]'),
    ],
)
def test_what_is_not_a_job_is_refused(app, arguments, error, cause):
    for dispatch in (app.dispatch, app.dispatch_sync):
        with pytest.raises(error, match=cause):
            dispatch(*arguments)
    assert job_count(app) == 0


def test_dispatch_sync_needs_no_row_and_runs_no_middleware(make_app):
    app = make_app(middleware=[lambda job, next: pytest.fail("middleware ran")])
    assert app.dispatch_sync(Echo(1)) == app.dispatch_sync(AsyncEcho(1)) == 1
    with pytest.raises(ValueError, match="broken"):
        app.dispatch_sync(Broken())
    assert job_count(app) == 0


@pytest.mark.databases("sqlite")
def test_dispatch_sync_from_async_code(app):
    app.register("double", decorated_double)

    async def run():
        return [
            app.dispatch_sync(AsyncEcho(2)),
            await app.adispatch_sync(AsyncEcho(2)),
            await app.adispatch_sync(Echo(2)),
            await app.adispatch_sync("double", {"n": 1}),
        ]

    assert asyncio.run(run()) == [2] * 4


def test_the_async_forms_leave_the_database_to_other_threads(app):
    writers = set()
    app.on("dispatched", lambda event: writers.add(threading.current_thread()))

    async def run():
        assert await Echo.adispatch_if(False) is await Echo.adispatch_unless(True) is None
        handles = [
            await app.adispatch(Echo(1), queue="mail"),
            await Echo.adispatch(1),
            await Echo.adispatch_if(True, 1),
            await Echo.adispatch_unless(False, 1),
            await Echo.pending(1).adispatch(),
            await app.chain([Echo(1), Echo()]).adispatch(),
            await Echo.with_chain([Broken()]).adispatch(1),
            *map(app.get_handle, await app.abatch([Echo(1)])),
        ]
        doomed = await Echo.adispatch()
        assert await doomed.acancel() and await doomed.astatus() == "cancelled"
        assert (await app.ajob(handles[0])).queue == "mail"
        waiting = [handle.aresult(60) for handle in handles]
        return await asyncio.gather(*waiting, asyncio.to_thread(app.flush))

    assert asyncio.run(run()) == [1] * 8 + [10]
    assert writers and threading.current_thread() not in writers


def test_one_pending_job_awaited_twice_at_once_is_written_once(app):
    async def run():
        pending = Echo.pending()
        return await asyncio.gather(pending.adispatch(), pending.adispatch())

    first, second = asyncio.run(run())
    assert (first, job_count(app)) == (second, 1)


def test_a_conditional_job_takes_options_and_is_not_built_if_its_condition_fails(app):
    assert Awkward.pending_if(False).on_queue("mail").unique().dispatch() is None
    assert Awkward.pending_unless(True).id() is None
    assert asyncio.run(Awkward.pending_if(None).adispatch()) is None
    assert job_count(app) == 0
    pending = Echo.pending_if(True, 1).on_queue("mail")
    handles = [pending.dispatch(), asyncio.run(Echo.pending_unless(0, 2).adispatch())]
    assert pending.id() == handles[0].id
    jobs = map(app.job, handles)
    assert [(job.queue, job.payload["value"]) for job in jobs] == [("mail", 1), ("default", 2)]
