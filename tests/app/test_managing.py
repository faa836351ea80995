from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, timedelta
from itertools import product

import pytest

from harness.diary import note, wait_for_signal
from harness.waiting import wait_until
from queuety import Job, JobNotFound, JobStateError, JobStatus, OptionError, Priority
from tests.jobs.samples import Broken, Echo, Mendable, Note, job_count, statuses

DAY = 86400


class Stuck(Job):
    def handle(self):
        note("started")
        wait_for_signal("never")


@pytest.fixture
def one_of_each(app):
    """A pending, a completed, a buried and a cancelled job."""
    handles = {
        "pending": app.dispatch(Echo(), delay=100 * DAY),
        "completed": app.dispatch(Echo()),
        "buried": app.dispatch(Broken(), max_attempts=1, queue="other"),
        "cancelled": app.dispatch(Echo()),
    }
    handles["cancelled"].cancel()
    app.flush()
    return handles


def test_a_record_follows_its_job(app):
    handle = app.dispatch(Echo([1]), queue="mail", priority=Priority.HIGH)
    job = app.job(handle)
    assert (job.id, job.handler) == (handle.id, "tests.jobs.samples.Echo")
    assert (job.payload, job.queue, job.priority) == ({"value": [1]}, "mail", Priority.HIGH)
    assert (job.status, job.attempts, job.errors) == (JobStatus.PENDING, 0, [])
    assert job.started_at is job.finished_at is job.result is job.progress is None
    assert "'mail'" in job.waiting_for
    app.flush()
    job = app.job(job)
    assert (job.status, job.attempts, job.result, job.skipped) == ("completed", 1, [1], False)
    assert job.waiting_for is None
    times = [job.created_at, job.available_at, job.started_at, job.finished_at]
    assert times == sorted(times) and {time.tzinfo for time in times} == {UTC}


def test_stats_and_listing(app, one_of_each):
    def listed(**filters):
        return [job.id for job in app.jobs(**filters)]

    ids = [handle.id for handle in one_of_each.values()]
    assert app.stats() == {"processing": 0, **dict.fromkeys(one_of_each, 1)}
    assert app.stats("other") == {**dict.fromkeys(JobStatus, 0), "buried": 1}
    assert listed() == ids[::-1]
    assert listed(limit=1, before=ids[2]) == [ids[1]]
    assert listed(queue="other") == listed(handler="tests.jobs.samples.Broken") == [ids[2]]
    assert [listed(status=status) for status in one_of_each] == [[one] for one in ids]


def test_a_retried_job_keeps_its_count_and_gets_one_more_run(app):
    handle = app.dispatch(Broken(), max_attempts=2, backoff=0)
    app.flush()
    app.retry(handle)
    job = app.job(handle)
    assert (job.status, job.attempts, job.finished_at) == ("pending", 2, None)
    assert app.flush() == 1
    job = app.job(handle)
    assert (job.status, [error.attempt for error in job.errors]) == ("buried", [1, 2, 3])


def test_only_buried_and_cancelled_jobs_can_be_retried(app, one_of_each):
    for status in ("pending", "completed"):
        with pytest.raises(JobStateError, match=status):
            app.retry(one_of_each[status])
    app.retry(one_of_each["cancelled"])
    app.flush()
    assert one_of_each["cancelled"].status() == "completed"


def test_retry_buried(app, diary):
    for queue in ("a", "a", "b", "c"):
        app.dispatch(Mendable(), queue=queue)
    app.flush()
    diary.signal("mended")
    assert [app.retry_buried("a"), app.retry_buried(), app.retry_buried()] == [2, 2, 0]
    app.flush()
    assert app.stats()["completed"] == 4


@pytest.mark.parametrize("sweep", ["retry_buried", "delete_buried"])
def test_buried_jobs_are_chosen_by_queue_handler_and_last_error(app, sweep):
    app.register("send", lambda payload: payload["to"], max_attempts=1)
    other_error, last_error_differs = app.dispatch("send"), app.dispatch("send")
    kept = [app.dispatch("send", queue="other"), app.dispatch(Broken(), max_attempts=1)]
    app.bury(other_error)
    app.flush()
    app.retry(last_error_differs)
    app.bury(last_error_differs)
    app.dispatch("send")
    app.flush()
    assert getattr(app, sweep)("default", handler="send", error="KeyError") == 1
    assert getattr(app, sweep)(error="Bury") == 2
    assert {job.id for job in app.jobs("buried")} == {handle.id for handle in kept}
    assert app.stats()["pending"] == (3 if sweep == "retry_buried" else 0)


def test_sweeps_go_through_every_slice(app, monkeypatch):
    monkeypatch.setattr("queuety.store.jobs.actions.SLICE", 3)
    for job_id in app.batch(Echo() for _ in range(7)):
        app.bury(job_id)
    assert app.retry_buried() == 7
    app.flush()
    counts = []
    assert app.purge(0, on_progress=counts.append) == 7
    assert counts == [3, 6, 7]


def test_cancel_says_whether_it_changed_anything(app, one_of_each):
    changed = {status: app.cancel(handle) for status, handle in one_of_each.items()}
    assert changed == {"pending": True, "completed": False, "buried": True, "cancelled": False}
    assert app.stats()["cancelled"] == 3


def test_bury(app, one_of_each):
    app.bury(one_of_each.pop("pending"))
    assert app.stats()["buried"] == 2
    for status, handle in one_of_each.items():
        with pytest.raises(JobStateError, match=status):
            app.bury(handle)


@pytest.mark.parametrize(("action", "status"), [("cancel", "cancelled"), ("bury", "buried")])
def test_a_running_job_can_be_stopped_but_not_deleted(app, diary, action, status):
    handle = app.dispatch(Stuck(), timeout=60)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(app.flush)
        diary.wait_for("started")
        for refused in (app.delete, app.retry):
            with pytest.raises(JobStateError, match="processing"):
                refused(handle)
        getattr(app, action)(handle)
    assert (handle.status(), diary.events()) == (status, ["started"])


def test_deleted_ids_are_never_reused(app, one_of_each):
    for handle in one_of_each.values():
        app.delete(handle)
    assert job_count(app) == 0
    assert app.dispatch(Echo()).id > handle.id


def test_run_now_ends_a_delay(app, one_of_each):
    app.run_now(one_of_each["pending"])
    assert app.flush() == 1
    with pytest.raises(JobStateError, match="completed"):
        app.run_now(one_of_each["pending"])


def test_purge_takes_old_finished_jobs_but_never_buried_ones(app, advance, one_of_each):
    advance(app, 6 * DAY)
    recent = app.dispatch(Echo())
    app.flush()
    assert app.purge() == 0
    advance(app, 2 * DAY)
    assert (app.purge(days=9), app.purge()) == (0, 2)
    assert statuses(app, recent) == ["completed"]
    assert app.purge(timedelta(days=1)) == 1
    assert {job.status for job in app.jobs()} == {"pending", "buried"}


def test_workers_purge_after_the_retention(app, one_of_each, start_worker):
    start_worker("tests.jobs.samples", retention_days=0)
    wait_until(lambda: {job.status for job in app.jobs()} == {"pending", "buried"})


def test_a_paused_queue_takes_jobs_but_runs_none(app, diary):
    app.pause("mail")
    app.pause("mail")
    held = app.dispatch(Note("held"), queue="mail")
    app.dispatch(Note("other"))
    assert (app.flush(), app.flush("mail")) == (1, 0)
    assert "paused" in app.job(held).waiting_for
    app.resume("mail")
    app.resume("never paused")
    app.flush()
    assert diary.events() == ["other", "held"]


def test_a_batch_is_not_taken_for_the_job_of_the_same_number(app):
    batch = app.create_batch([Echo()]).dispatch()
    for use in (app.cancel, app.delete, lambda parent: app.dispatch(Echo(), after=parent)):
        with pytest.raises(OptionError, match="BatchHandle is not a job"):
            use(batch)
    assert app.stats()["pending"] == 1


@pytest.mark.databases("sqlite")
def test_what_has_an_id_of_one_kind_is_never_taken_for_another(app):
    @dataclass
    class Refund(Job):
        id: int

        def handle(self): ...

    events = []
    app.on("dispatched", events.append)
    job, batch = app.dispatch(Echo()), app.create_batch([Echo()]).dispatch()
    run = app.workflow("w").delay(60).dispatch()
    things = {
        "job": [job, app.job(job), app.browse().jobs[-1], events[0]],
        "batch": [batch, batch.status()],
        "run": [run, run.status(), app.workflows()[0]],
        "other": [app.workflow_timeline(run)[0], Refund(1)],
    }
    reads = {
        "job": [app.job, app.relatives, app.get_handle, lambda it: app.jobs(before=it)],
        "batch": [app.find_batch, lambda it: app.batches(before=it)],
        "run": [app.workflow_status, app.workflow_timeline, lambda it: app.workflows(before=it)],
    }
    changes = {
        "job": [app.cancel, app.bury, app.delete, app.retry, app.run_now],
        "batch": [app.cancel_batch],
        "run": [app.cancel_workflow, app.pause_workflow, app.resume_workflow, app.retry_workflow],
    }
    changes["run"].append(lambda it: app.signal(it, "go"))

    for kind in reads:
        for use, thing in product(reads[kind], things[kind]):
            assert use(thing) == use(1)
        others = [thing for other in things.keys() - {kind} for thing in things[other]]
        for use, thing in product(reads[kind] + changes[kind], others):
            with pytest.raises(OptionError, match=f"a {type(thing).__name__} is .* {kind}$"):
                use(thing)
    assert (app.stats()["pending"], run.status().status) == (2, "waiting")


def test_an_unknown_id(app):
    for action in (app.job, app.retry, app.cancel, app.bury, app.delete, app.run_now):
        with pytest.raises(JobNotFound, match="no job 404"):
            action(404)
        for not_an_id in ("1", None, True, 1.0, 2**63):
            with pytest.raises(OptionError, match="an id or a handle"):
                action(not_an_id)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("jobs", {"status": "failed"}),
        ("jobs", {"limit": 0}),
        ("stats", {"queue": ""}),
        ("purge", {"days": -1}),
        ("pause", {"queue": "a,b"}),
        ("resume", {"queue": None}),
        ("retry_buried", {"queue": 1}),
        ("flush", {"queue": 1}),
    ],
)
def test_a_bad_argument_is_named(app, method, arguments):
    with pytest.raises(OptionError, match=next(iter(arguments))):
        getattr(app, method)(**arguments)
