"""Each job of a chunk keeps its own result, attempts and hooks."""

import asyncio
from dataclasses import dataclass

import pytest

from harness.databases import run_sql
from queuety import Job, current_batch
from tests.chunks.chunked_jobs import HOUR, AsyncItem, Item, Single

on_sqlite = pytest.mark.databases("sqlite")


def states(app, handles):
    return [(job.status, job.attempts) for job in map(app.job, (each.id for each in handles))]


@pytest.mark.parametrize("cls", [Item, AsyncItem])
def test_each_job_ends_as_its_entry_says(app, calls, diary, cls):
    endings = ["succeed", "fail", "bury", "defer"]
    jobs = [
        app.dispatch(cls(number, does), chunk_size=4, chunk_wait=0, max_attempts=2)
        for number, does in enumerate(endings)
    ]

    app.flush()

    assert calls() == [[0, 1, 2, 3], [1]]
    assert states(app, jobs) == [("completed", 1), ("buried", 2), ("buried", 1), ("pending", 0)]
    assert [error.message for error in app.job(jobs[1].id).errors] == ["item 1"] * 2
    hooks = sorted((hook.number, hook.error, hook.id) for hook in diary.entries("failed"))
    assert hooks == [(1, "ValueError", jobs[1].id), (2, "Bury", jobs[2].id)]


def test_raising_fails_them_all_and_they_retry_together(app, calls, diary):
    jobs = [app.dispatch(Item(n, "raise" if n else "succeed"), max_attempts=2) for n in range(3)]

    app.flush()

    assert calls() == [[0, 1, 2]] * 2
    assert states(app, jobs) == [("buried", 2)] * 3
    assert [hook.error for hook in diary.entries("failed")] == ["RuntimeError"] * 3


@dataclass
class Gives(Job, chunk_size=2, tries=1):
    value: object

    @classmethod
    def handle_many(cls, jobs):
        return jobs[0].value


@on_sqlite
@pytest.mark.parametrize(
    ("value", "message"), [([1], "it was given 2, and returned 1"), ("ab", "not a str")]
)
def test_a_return_that_does_not_fit_fails_them_all(app, value, message):
    ids = app.batch([Gives(value)] * 2)

    app.flush()

    assert all(message in app.job(job_id).errors[0].message for job_id in ids)


@on_sqlite
def test_none_completes_them_all(app):
    app.batch([Gives(None)] * 2)

    assert app.flush() == app.stats()["completed"] == 2


def test_a_job_that_cannot_be_rebuilt_fails_alone(app, database_url, calls):
    jobs = [app.dispatch(Item(number), max_attempts=1) for number in range(3)]
    run_sql(database_url, f"UPDATE queuety_jobs SET payload = '{{}}' WHERE id = {jobs[0].id}")

    app.flush()

    assert calls() == [[1, 2]]
    assert states(app, jobs) == [("buried", 1), ("completed", 1), ("completed", 1)]


def only_even(jobs, call_next):
    return call_next([job for job in jobs if job.number % 2 == 0])


class Even(Item, middleware=[only_even]):
    pass


@on_sqlite
def test_middleware_gets_the_list_and_skips_what_it_leaves_out(app, calls):
    ids = app.batch(map(Even, range(3)))

    app.flush()

    assert calls() == [[0, 2]]
    assert [(job.skipped, job.result) for job in map(app.job, ids)] == [
        (False, 0),
        (True, None),
        (False, 20),
    ]


@on_sqlite
def test_listeners_hear_of_each_job(app, diary):
    heard = []
    for event in ("started", "completed", "failed"):
        app.on(event)(lambda told, event=event: heard.append((event, told.id)))
    a, b, c = (
        app.dispatch(Item(n, does), max_attempts=1).id
        for n, does in enumerate(["succeed", "fail", "succeed"])
    )

    app.flush()

    started = [("started", job_id) for job_id in (a, b, c)]
    assert heard == [*started, ("completed", a), ("failed", b), ("completed", c)]


class InBatch(Item):
    @classmethod
    def handle_many(cls, jobs):
        return [current_batch().id] * len(jobs)


def test_a_tracked_batch_counts_each_job(app, diary):
    batch = app.create_batch(map(InBatch, range(6))).then(Single()).dispatch()

    app.flush()

    assert diary.events() == ["single"]
    assert [job.result for job in map(app.job, range(1, 7))] == [batch.id] * 6


class Dispatches(Item):
    @classmethod
    def handle_many(cls, jobs):
        Single.dispatch()


@on_sqlite
def test_a_chunk_passes_on_only_the_tags_that_its_jobs_share(app):
    for number in range(3):
        app.dispatch(Dispatches(number), tags={"region": "eu", "tenant": number})

    assert app.flush() == 4
    assert app.jobs()[0].tags == {"region": "eu"}


def test_a_unique_job_frees_its_key_as_a_member(app, calls):
    for number in [0, 1, 1, 2] * 2:
        app.dispatch(Item(number), unique=True)
        app.flush()

    assert calls() == [[0, 1, 2]] * 2


def test_a_chain_goes_on_from_a_member(app, diary, advance):
    for number in range(2):
        app.chain([Item(number), Single()]).dispatch()
    advance(app, HOUR)

    app.flush()

    assert diary.events() == ["chunk", "single", "single"]


@on_sqlite
@pytest.mark.parametrize("cls", [Item, AsyncItem])
def test_running_inline_is_a_chunk_of_one(app, calls, cls):
    assert app.dispatch_sync(cls(4)) == asyncio.run(app.adispatch_sync(cls(4))) == 40
    with pytest.raises(ValueError, match="item 5"):
        app.dispatch_sync(cls(5, "fail"))

    assert calls() == [[4], [4], [5]]
