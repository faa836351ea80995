"""Attempts, backoff, burial and the `failed` hook."""

import asyncio
import sys
from dataclasses import dataclass
from datetime import timedelta

import pytest

from harness.diary import note, wait_for_signal
from queuety import Backoff, Job, JobNotFound, RecordedError, current_job
from tests.jobs.samples import Broken, Echo, job_count, statuses


class Declined(Exception):
    def __init__(self, *, code):
        self.code = code


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError


@dataclass
class Pay(Job):
    order: int
    tries = 2
    backoff = 0

    def handle(self):
        raise Declined(code=51)

    def failed(self, error):
        note("failed", order=self.order, type=type(error).__name__, details=vars(error))


class AsyncPay(Pay):
    async def handle(self):
        super().handle()

    async def failed(self, error):
        super().failed(error)


class Overrun(Pay):
    timeout = 0.05

    def handle(self):
        wait_for_signal("never")


class ClumsyPay(Pay):
    def failed(self, error):
        note("failed")
        raise KeyError("in the hook")


TROUBLE = {
    "SystemExit": lambda: sys.exit(0),
    "KeyboardInterrupt": KeyboardInterrupt,
    "CancelledError": asyncio.CancelledError,
    "GeneratorExit": GeneratorExit,
    "Unprintable": Unprintable,
    "ValueError": lambda: ValueError("a\0b"),
    "OSError": lambda: OSError("a\udcffb"),
    "RuntimeError": lambda: RuntimeError("first" + "😀" * 10_000_000 + "last"),
}


@dataclass
class Trouble(Job):
    kind: str

    def handle(self):
        raise TROUBLE[self.kind]()


class AsyncTrouble(Trouble):
    async def handle(self):
        super().handle()


def pauses_after_each_failure(app, advance, handles, rounds):
    pauses = [[] for _ in handles]
    for _ in range(rounds):
        assert app.flush() == len(handles)
        for seen, job in zip(pauses, map(app.job, handles), strict=True):
            seen.append(round((job.available_at - job.errors[-1].at).total_seconds(), 3))
        advance(app, 4000)
    return pauses


def test_a_job_runs_max_attempts_times_in_all(app, advance):
    handle = Broken.dispatch("no stock")
    assert (app.flush(), handle.status()) == (1, "pending")
    for _ in range(3):
        advance(app, 100)
        app.flush()
    job = app.job(handle)
    assert (job.status, job.attempts) == ("buried", 3)
    assert [(error.attempt, error.type, error.message) for error in job.errors] == [
        (attempt, "ValueError", "no stock") for attempt in (1, 2, 3)
    ]
    assert "raise ValueError(self.message)" in job.errors[0].traceback


def test_a_retry_waits_out_its_backoff(app, advance):
    handle = app.dispatch(Broken(), backoff=600)
    assert app.flush() == 1
    assert "retry" in app.job(handle).waiting_for
    advance(app, 500)
    assert app.flush() == 0
    advance(app, 100)
    assert app.flush() == 1


def test_every_form_of_backoff(app, advance):
    forms = [
        ("linear", [5, 10, 15, 20]),
        ("fixed", [5, 5, 5, 5]),
        (7.5, [7.5] * 4),
        (timedelta(minutes=1), [60] * 4),
        ([10, timedelta(seconds=30), 20], [10, 30, 20, 20]),
    ]
    handles = [app.dispatch(Broken(), max_attempts=9, backoff=form) for form, _ in forms]
    assert pauses_after_each_failure(app, advance, handles, 4) == [pauses for _, pauses in forms]


@pytest.mark.databases("sqlite")
def test_the_default_backoff_doubles_up_to_an_hour(app, advance):
    handle = app.dispatch(Broken(), max_attempts=99)
    [pauses] = pauses_after_each_failure(app, advance, [handle], 13)
    assert pauses == [2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 3600, 3600]


def test_jitter(app, advance):
    handles = [app.dispatch(Broken(), backoff=Backoff(100, jitter=0.5)) for _ in range(10)]
    pauses = {pause for [pause] in pauses_after_each_failure(app, advance, handles, 1)}
    assert len(pauses) > 1 and all(100 <= pause <= 150 for pause in pauses)


@pytest.mark.parametrize("cls", [Pay, AsyncPay])
def test_failed_gets_the_very_exception_once_the_job_is_buried(app, diary, cls):
    handle = cls.dispatch(42)
    assert app.flush() == 2
    [call] = diary.entries()
    assert (call.order, call.type, call.details) == (42, "Declined", {"code": 51})
    assert (handle.status(), job_count(app)) == ("buried", 1)


class SelfAware(Job):
    def handle(self):
        raise Declined

    def failed(self, error):
        job = current_job()
        note("failed", job=[job.id, job.attempt, job.max_attempts])


def test_in_failed_the_current_job_is_the_buried_one(app, diary):
    job = app.dispatch(SelfAware(), max_attempts=2, backoff=0)
    app.flush()
    assert [hook.job for hook in diary.entries("failed")] == [[job.id, 2, 2]]


def test_failed_runs_after_a_timeout(app, diary):
    Overrun.dispatch(42)
    app.flush()
    assert [call.type for call in diary.entries()] == ["JobTimeout"]


def test_a_hook_that_runs_elsewhere_gets_the_recorded_error_and_is_no_job(app, diary):
    handle = Pay.dispatch(42)
    app.bury(handle)
    assert (job_count(app), len(app.jobs())) == (1, 1)
    for use in (app.job, app.cancel, lambda hook: app.dispatch(Echo(), after=hook)):
        with pytest.raises(JobNotFound):
            use(handle.id + 1)
    assert app.flush() == 0
    [call] = diary.entries()
    assert call.type == RecordedError.__name__
    assert call.details == {"type": "Bury", "message": "buried by hand", "traceback": ""}


def test_failed_does_not_run_for_a_cancelled_job(app, diary):
    Pay.dispatch(42).cancel()
    app.flush()
    assert diary.events() == []


def test_an_error_in_failed_is_recorded_and_not_repeated(app, advance, diary):
    handle = ClumsyPay.dispatch(42)
    app.flush()
    advance(app, 4000)
    app.flush()
    errors = [(error.type, error.hook) for error in app.job(handle).errors]
    assert errors == [("Declined", None), ("Declined", None), ("KeyError", "failed")]
    assert diary.events() == ["failed"]


@pytest.mark.parametrize("runner", ["flush", "1 slot", "4 slots"])
def test_whatever_a_job_raises_is_one_failed_attempt(app, start_worker, runner, caplog):
    caplog.set_level("CRITICAL", "queuety.worker")  # xdist cannot relay a lone surrogate
    jobs = [cls(kind) for cls in (Trouble, AsyncTrouble) for kind in TROUBLE]
    ids = app.batch(app.pending(job).backoff(600) for job in jobs)
    last = Echo.dispatch()
    if runner == "flush":
        app.flush()
    else:
        assert start_worker(__name__, "--burst", "--concurrency", runner[0]).wait() == 0
    records = [app.job(job_id) for job_id in ids]
    assert statuses(app, last) == ["completed"]
    assert {(job.status, job.attempts) for job in records} == {("pending", 1)}
    assert [job.errors[0].type for job in records] == [job.kind for job in jobs]
    messages = {job.errors[0].type: job.errors[0].message for job in records}
    assert (messages["ValueError"], messages["OSError"]) == (r"a\x00b", r"a\udcffb")
    huge = messages["RuntimeError"]
    assert huge.startswith("first") and huge.endswith("last") and len(huge) < 100_000
