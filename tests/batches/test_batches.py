import asyncio
from contextlib import closing
from dataclasses import dataclass

import pytest

from harness.databases import connect
from queuety import (
    BatchNotFound,
    Bury,
    Job,
    JobStateError,
    OptionError,
    Priority,
    current_batch,
)

calls = []
broken = set()


@dataclass
class Note(Job):
    text: str

    def handle(self):
        calls.append(self.text)
        if self.text in broken:
            raise Bury("broken")


class Report(Job):
    def handle(self):
        return current_batch().status().completed


@pytest.fixture(autouse=True)
def _fresh_calls():
    calls.clear()
    broken.clear()


@pytest.fixture
def watched(app):
    """A batch of these notes, with every callback."""

    def create(*members):
        jobs = [Note(one) if isinstance(one, str) else one for one in members]
        batch = app.create_batch(jobs).name("import")
        return batch.then(Note("then")).catch(Note("catch")).finally_(Note("finally"))

    return create


@pytest.fixture
def caller(app, database_url):
    app.migrate()
    with closing(connect(database_url)) as connection:
        yield connection


def counts(batch):
    found = batch.status()
    return found.status, found.pending, found.completed, found.failed, found.cancelled


def test_progress_is_counted_and_success_calls_back(app, watched, advance):
    batch = watched("a", "b", Note.pending("c").delay(60)).dispatch()
    app.flush()
    halfway = app.find_batch(batch.id)
    assert (halfway.name, halfway.total, halfway.progress) == ("import", 3, 66)
    assert (halfway.pending, halfway.finished, halfway.finished_at) == (1, False, None)

    advance(app, 61)
    app.flush()
    assert calls == ["a", "b", "c", "then", "finally"]
    assert counts(batch) == ("completed", 0, 3, 0, 0)
    assert batch.status().finished


def test_the_first_burial_calls_catch_while_the_rest_go_on(app, watched, advance):
    broken.update("ab")
    batch = watched("a", "b", Note.pending("c").delay(60)).dispatch()
    app.flush()
    assert sorted(calls) == ["a", "b", "catch"]

    advance(app, 61)
    app.flush()
    assert calls[3:] == ["c", "finally"]
    assert counts(batch) == ("failed", 0, 1, 2, 0)


def test_allow_failures_calls_then_all_the_same(app, watched):
    broken.add("b")
    batch = watched("a", "b").allow_failures().dispatch()
    app.flush()

    assert calls == ["a", "b", "catch", "then", "finally"]
    assert counts(batch) == ("completed", 0, 1, 1, 0)


def test_a_retried_member_is_counted_once_and_no_callback_repeats(app, watched):
    broken.add("b")
    batch = watched("a", "b").dispatch()
    app.flush()
    app.retry_buried()
    assert counts(batch) == ("running", 1, 1, 0, 0)
    app.flush()
    assert counts(batch) == ("failed", 0, 1, 1, 0)

    broken.clear()
    app.retry_buried()
    app.flush()
    assert counts(batch) == ("completed", 0, 2, 0, 0)
    assert [call for call in calls if len(call) > 1] == ["catch", "finally", "then"]


def test_a_failed_attempt_is_not_a_failed_member(app, watched):
    app.register("flaky", lambda payload: 1 / 0)
    batch = watched({"handler": "flaky"}).dispatch()
    app.flush()

    assert (counts(batch), calls) == (("running", 1, 0, 0, 0), [])


def test_members_cancelled_or_deleted_by_hand_still_end_the_batch(app, watched):
    batch = watched("a", "b", "c").dispatch()
    c, b, a = app.jobs()
    app.cancel(a)
    app.delete(b)
    app.bury(c)
    app.delete(c)
    app.flush()

    assert (counts(batch), calls) == (("failed", 0, 0, 1, 2), ["catch", "finally"])


def test_cancelling_reaches_every_member_and_calls_only_finally(app, watched):
    batch = watched(*map(str, range(2500))).allow_failures().dispatch()

    assert (app.cancel_batch(batch.id), batch.cancel()) == (True, False)
    app.flush()
    assert (counts(batch), calls) == (("cancelled", 0, 0, 0, 2500), ["finally"])


@pytest.mark.databases("postgresql", "mysql")
def test_a_member_that_is_locked_is_cancelled_later(app, watched, caller):
    batch = watched(Note.pending("a").delay(60), "b").dispatch()
    caller.cursor().execute(f"SELECT id FROM queuety_jobs WHERE id = {app.jobs()[1].id} FOR UPDATE")
    batch.cancel()
    assert counts(batch) == ("cancelled", 1, 0, 0, 1)

    caller.rollback()
    app.flush()
    assert (counts(batch), calls) == (("cancelled", 0, 0, 0, 2), ["finally"])


def test_an_empty_batch_has_succeeded(app, watched):
    batch = watched().dispatch()
    app.flush()

    assert (batch.status().progress, calls) == (100, ["then", "finally"])
    assert not batch.cancel()


def test_a_duplicate_of_a_unique_job_is_no_member(app, watched):
    heard = []
    app.on("dispatched", heard.append)
    batch = watched(*(Note.pending("a").unique() for _ in range(3))).dispatch()
    assert len(heard) == 1
    app.flush()

    assert (batch.status().total, calls) == (1, ["a", "then", "finally"])


def test_callbacks_know_their_batch_and_share_its_options(app):
    app.register("tidy", lambda payload: payload)
    members = [Note("a"), Note.pending("b").on_queue("own")]
    batch = app.create_batch(members).on_queue("imports").with_priority("high")
    batch.then(Report()).finally_("tidy", {"all": True}).dispatch()
    app.flush()

    assert [(job.queue, job.result) for job in app.jobs()[::-1]] == [
        ("imports", None),
        ("own", None),
        ("imports", 2),
        ("imports", {"all": True}),
    ]
    assert {job.priority for job in app.jobs()} == {Priority.HIGH}
    with pytest.raises(JobStateError, match="only in a member or a callback"):
        current_batch()


def test_a_bad_member_writes_nothing_and_half_a_generator_is_never_sent(app):
    batch = app.create_batch(iter([Note("a"), 7, Note("b")])).then(Note("then"))

    with pytest.raises(OptionError, match="item 1"):
        batch.dispatch()
    with pytest.raises(OptionError, match="used up"):
        batch.dispatch()
    with pytest.raises(OptionError, match="give an instance"):
        app.create_batch([]).then(Report).dispatch()
    assert (app.batches(), app.jobs()) == ([], [])


def test_a_batch_commits_or_rolls_back_with_its_caller(app, watched, caller):
    watched("lost").dispatch(connection=caller)
    caller.rollback()
    batch = asyncio.run(watched("kept").adispatch())
    other = watched("joined").using(caller).dispatch()
    caller.commit()
    app.flush()

    assert [one.id for one in app.batches()] == [other.id, batch.id]
    assert app.batches(limit=1, before=other) == [asyncio.run(app.afind_batch(batch))]
    assert sorted(calls) == ["finally", "finally", "joined", "kept", "then", "then"]


def test_a_batch_is_purged_once_none_of_its_members_is_buried(app, watched, advance):
    broken.add("b")
    done, failed = watched("a").dispatch(), watched("a", "b").dispatch()
    app.flush()
    advance(app, 8 * 86400)
    app.purge()
    assert app.find_batch(done.id) is None
    assert counts(failed) == ("failed", 0, 1, 1, 0)

    app.delete(app.jobs("buried")[0])
    app.purge()
    with pytest.raises(BatchNotFound):
        app.cancel_batch(failed)


def test_a_callback_that_is_no_job_is_named(app):
    with pytest.raises(OptionError, match="the catch callback must be a job or a handler's name"):
        app.create_batch([]).catch(print).dispatch()
