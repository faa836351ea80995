"""What a job can see and say while it runs, and what becomes of its result."""

import asyncio
from dataclasses import dataclass
from datetime import date, timedelta

import pytest

from harness.diary import note, signalled
from queuety import (
    Bury,
    Defer,
    Job,
    JobFailed,
    JobStateError,
    OptionError,
    ResultNotStored,
    ResultTimeout,
    current_job,
)
from tests.jobs.samples import Broken, Echo


class Introspect(Job):
    def handle(self):
        job = current_job()
        if job.attempt == 1:
            raise ValueError
        job.progress(done=1, total=2)
        job.progress(done=2)
        return [job.id, job.attempt, job.max_attempts, job.queue]


class AsyncIntrospect(Job):
    async def handle(self):
        return await asyncio.to_thread(Introspect().handle)


@dataclass
class Steer(Job):
    give_up: bool

    def handle(self):
        try:
            if not signalled("ready"):
                raise Bury("no such customer") if self.give_up else Defer(timedelta(minutes=1))
        except Exception:
            note("swallowed")

    def failed(self, error):
        note("failed", error=repr(error))


@pytest.mark.parametrize("cls", [Introspect, AsyncIntrospect])
def test_current_job(app, cls):
    handle = app.dispatch(cls(), queue="mail", max_attempts=4, backoff=0)
    app.flush()
    assert handle.result(0) == [handle.id, 2, 4, "mail"]
    assert app.job(handle).progress == {"done": 2, "total": 2}
    with pytest.raises(JobStateError, match="inside a running job"):
        current_job()


def test_defer_spends_no_attempt_even_the_last(app, advance, diary):
    handle = app.dispatch(Steer(give_up=False), max_attempts=1)
    for _ in range(2):
        assert app.flush() == 1
        job = app.job(handle)
        assert (job.status, job.attempts, job.errors) == ("pending", 0, [])
        advance(app, 30)
        assert app.flush() == 0
        advance(app, 30)
    diary.signal("ready")
    app.flush()
    assert (handle.status(), diary.events()) == ("completed", [])


def test_defer_takes_a_duration():
    with pytest.raises(OptionError, match="Defer"):
        Defer("soon")


def test_bury_gives_up_at_once(app, diary):
    handle = app.dispatch(Steer(give_up=True), max_attempts=5, backoff=0)
    assert app.flush() == 1
    with pytest.raises(JobFailed, match="buried: Bury: no such customer"):
        handle.result(0)
    assert [entry.error for entry in diary.entries()] == ["Bury('no such customer')"]


def test_results(app):
    values = [None, 0, False, "", "a\0😀", 10**30, {"a": [1.5, None]}]
    handles = [Echo.dispatch(value) for value in values]
    app.register("dated", lambda payload: (date(2030, 1, 2),))
    dated = app.dispatch("dated")
    app.flush()
    assert repr([handle.result() for handle in handles]) == repr(values)
    assert dated.result() == ["2030-01-02"]


def test_a_job_whose_result_cannot_be_stored_is_still_completed(make_app):
    app = make_app(max_payload_bytes=1000)
    results = {"no JSON form": object(), "nan": float("nan"), "max_payload_bytes": "x" * 1000}
    app.register("return", lambda payload: results[payload["cause"]])
    handles = {cause: app.dispatch("return", {"cause": cause}) for cause in results}
    assert app.flush() == app.stats()["completed"] == len(results)
    for cause, handle in handles.items():
        with pytest.raises(ResultNotStored, match=cause):
            handle.result()


def test_a_job_that_did_not_run_to_its_end_has_no_result(app):
    app.register("skipped", print, middleware=[lambda job, next: None])
    handles = {
        "buried: ValueError: broken": app.dispatch(Broken(), max_attempts=1),
        "skipped": app.dispatch("skipped"),
        "cancelled": Echo.dispatch(),
    }
    handles["cancelled"].cancel()
    app.flush()
    for cause, handle in handles.items():
        with pytest.raises(JobFailed, match=cause):
            handle.result()


def test_waiting_for_a_result_can_time_out(app):
    with pytest.raises(ResultTimeout, match="still pending"):
        Echo.dispatch().result(timeout=timedelta(milliseconds=10))
