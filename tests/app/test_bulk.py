"""Cancelling, retrying, deleting and updating all the jobs that match."""

import asyncio
from datetime import timedelta

import pytest

from queuety import Bury, JobStateError, OptionError, Priority


@pytest.fixture(autouse=True)
def _small_slices(monkeypatch):
    monkeypatch.setattr("queuety.store.jobs.actions.SLICE", 2)


@pytest.fixture
def ran(app):
    """The `n` of each "note" job that has run. One with no `n` is buried."""
    numbers = []

    @app.handler("note")
    def note(payload):
        if "n" not in payload:
            raise Bury("no number")
        numbers.append(payload["n"])

    return numbers


def notes(numbers, **options):
    return [{"handler": "note", "payload": {"n": n}, **options} for n in numbers]


def statuses(app, ids):
    return [app.job(job_id).status for job_id in ids]


@pytest.fixture
def one_of_each(app, ran):
    ids = app.batch([*notes([1]), {"handler": "note"}, *notes([2, 3], delay=100)])
    app.flush()
    app.cancel(ids[2])
    assert statuses(app, ids) == ["completed", "buried", "cancelled", "pending"]
    return ids


def test_each_call_takes_the_statuses_that_it_can(app, one_of_each):
    other = app.dispatch("other")
    calls = (app.cancel_jobs, app.retry_jobs, app.delete_jobs)
    assert [call(handler="note", dry_run=True) for call in calls] == [2, 1, 4]
    assert app.update_jobs(handler="note", to_queue="moved") == 1
    assert app.retry_jobs(handler="note") == 1
    assert app.retry_jobs(handler="note", status="cancelled") == 1
    assert app.cancel_jobs(handler="note") == 3
    assert statuses(app, one_of_each) == ["completed", *["cancelled"] * 3]
    assert asyncio.run(app.adelete_jobs(handler="note")) == 4
    assert [job.id for job in app.jobs()] == [other.id]


@pytest.mark.databases("sqlite")
def test_a_call_that_is_not_clear_changes_nothing(app, one_of_each):
    before = app.jobs()
    for filter in ({}, {"search": " ", "message": "", "queue": None}, {"as_of": app.now()}):
        for call in (app.cancel_jobs, app.retry_jobs, app.delete_jobs):
            with pytest.raises(OptionError, match="give a filter"):
                call(**filter)
    with pytest.raises(OptionError, match="one of buried, cancelled, not 'pending'"):
        app.retry_jobs(status="pending")
    with pytest.raises(OptionError, match="needs a change"):
        app.update_jobs(handler="note")
    with pytest.raises(OptionError, match="to_priority must be"):
        app.update_jobs(handler="note", to_priority="soon")
    assert app.jobs() == before


def test_a_confirmation_acts_on_just_what_was_counted(app, ran):
    counted = app.batch([{"handler": "note"}] * 3)
    app.flush()
    buried_later = app.dispatch("note")
    as_of = app.now()
    assert app.count_jobs(status="buried", as_of=as_of) == 3
    created_later = app.dispatch("note")
    app.flush()
    with pytest.raises(JobStateError, match="is 5, and no more than 3"):
        app.delete_jobs(status="buried", expect=3)
    assert statuses(app, counted) == ["buried"] * 3
    assert app.delete_jobs(status="buried", expect=3, as_of=as_of) == 3
    assert [job.id for job in app.jobs()] == [created_later.id, buried_later.id]


def test_a_job_that_stops_matching_is_left_alone(app, ran):
    ids, progress = app.batch(notes(range(5))), []

    def meanwhile(done):
        progress.append(done)
        app.flush()

    assert app.cancel_jobs(status="pending", on_progress=meanwhile) == 2
    assert statuses(app, ids) == ["cancelled"] * 2 + ["completed"] * 3
    assert progress == [2, 2, 2]


def test_a_chain_is_counted_whole_and_keeps_its_order(app, ran):
    app.chain(notes(range(5))).dispatch()
    assert app.cancel_jobs(handler="note") == 5
    assert app.retry_jobs(status="cancelled") == 5
    assert app.update_jobs(search='"n":3', to_priority="urgent", to_delay=0) == 1
    app.flush()
    assert ran == [0, 1, 2, 3, 4]
    app.chain(notes(range(5))).dispatch()
    assert app.delete_jobs(status="pending") == 5
    assert app.count_jobs() == 5


def test_a_batch_hears_of_it(app, ran):
    batch = app.create_batch(notes(range(5))).finally_("note", {"n": "end"}).dispatch()
    assert app.update_jobs(batch=batch, to_queue="moved") == 5
    assert batch.status().pending == 5
    assert app.cancel_jobs(batch=batch) == 5
    app.flush()
    assert (batch.status().cancelled, ran) == (5, ["end"])


def test_update_moves_reorders_and_delays(app, ran, advance):
    app.batch(notes([0, 1, 2]))
    [late] = app.batch(notes([3], delay=100))
    due = app.job(late).available_at
    assert app.update_jobs(queue="default", to_queue="moved") == 4
    assert app.update_jobs(search="2", to_priority=Priority.HIGH) == 1
    assert app.update_jobs(search="0", to_delay=timedelta(seconds=200)) == 1
    assert (app.flush("default"), app.flush("moved"), ran) == (0, 2, [2, 1])
    assert app.job(late).available_at == due
    assert app.update_jobs(search="3", to_delay=0) == 1
    assert app.flush() == 1
    advance(app, 201)
    app.flush()
    assert ran == [2, 1, 3, 0]


def test_moved_jobs_still_keep_to_their_limit(app, ran, advance):
    app.batch(notes(range(5), rate_limit=(2, 100)))
    app.flush()
    assert app.update_jobs(limit_key="note", to_queue="moved") == 3
    assert app.update_jobs(search="4", to_priority="high") == 1
    assert app.flush() == 0
    for _ in range(2):
        advance(app, 101)
        assert app.flush("moved") <= 2
    assert ran == [0, 1, 4, 2, 3]


def test_a_running_job_is_stopped_and_never_deleted(app):
    counts = []

    @app.handler("own")
    def own(payload):
        counts.extend([app.delete_jobs(handler="own"), app.cancel_jobs(handler="own")])

    app.dispatch("own")
    app.flush()
    assert counts == [0, 1]
