"""Which jobs share a chunk, and when it starts."""

from contextlib import closing

import pytest

from harness.databases import connect
from tests.chunks.chunked_jobs import HOUR, AsyncItem, Item, Metered, Single


def one_by_one(app, jobs, **options):
    return [app.dispatch(job, **options).id for job in jobs]


def in_a_batch(app, jobs, **options):
    return app.batch(app.pending(job)._with(**options) for job in jobs)


@pytest.mark.parametrize("write", [one_by_one, in_a_batch])
def test_full_chunks_start_at_once_and_the_rest_after_the_wait(app, calls, advance, write):
    ids = write(app, map(Item, range(8)))

    assert app.flush() == 6
    assert calls() == [[0, 1, 2], [3, 4, 5]]
    assert {app.job(job_id).waiting_for.split(", and ")[0] for job_id in ids[6:]} == {
        "its chunk, which starts once 3 jobs are due or the oldest has waited 3600 s"
    }
    advance(app, HOUR)
    assert app.flush() == 2
    assert calls()[2:] == [[6, 7]]
    assert [app.job(job_id).result for job_id in ids] == [n * 10 for n in range(8)]


def test_the_job_that_fills_a_chunk_starts_it(app, calls):
    for number in range(3):
        assert app.flush() == 0
        Item.dispatch(number)

    assert app.flush() == 3
    assert calls() == [[0, 1, 2]]


def test_the_wait_counts_from_when_the_oldest_was_due(app, calls, advance):
    app.dispatch(Item(0), delay=HOUR)
    advance(app, 1.5 * HOUR)
    Item.dispatch(1)
    app.dispatch(Item(2), delay=5 * HOUR)

    assert app.flush() == 0
    advance(app, 0.5 * HOUR)
    app.flush()
    assert calls() == [[0, 1]]


def test_a_chunk_has_one_class_queue_and_key(app, calls):
    for number in range(0, 8, 4):
        app.dispatch(Item(number), chunk_size=2)
        app.dispatch(AsyncItem(number + 1), chunk_size=2)
        app.dispatch(Item(number + 2), chunk_size=2, queue="other")
        Item.pending(number + 3).chunk_size(2).chunk_key("tenant 7").dispatch()

    app.flush()

    assert sorted(calls()) == [[0, 4], [1, 5], [2, 6], [3, 7]]


def test_urgent_jobs_go_in_the_first_chunk(app, calls):
    one_by_one(app, map(Item, range(3)))
    app.dispatch(Item(3), priority="urgent")

    app.flush()

    assert calls() == [[0, 1, 3]]


def test_jobs_that_are_gathering_hold_up_no_other(app, diary):
    one_by_one(app, map(Item, range(40)), chunk_size=100)
    Single.dispatch()

    assert app.flush() == 1
    assert diary.events() == ["single"]


@pytest.mark.parametrize("call", ["cancel", "bury", "delete"])
@pytest.mark.parametrize("has_gathered", [False, True])
def test_removing_the_first_job_strands_no_other(app, calls, advance, call, has_gathered):
    first, _ = in_a_batch(app, map(Item, range(2)))
    if has_gathered:
        app.flush()
    getattr(app, call)(first)

    advance(app, HOUR)
    app.flush()

    assert calls() == [[1]]


def test_a_paused_queue_starts_its_chunks_when_it_resumes(app, calls, advance):
    in_a_batch(app, map(Item, range(2)))
    app.flush()
    app.pause("default")
    advance(app, HOUR)
    assert app.flush() == 0

    app.resume("default")
    app.flush()

    assert calls() == [[0, 1]]


def test_jobs_count_only_once_their_transaction_commits(app, database_url, calls):
    app.migrate()
    with closing(connect(database_url)) as connection:
        one_by_one(app, map(Item, range(3)), connection=connection)
        connection.rollback()
        one_by_one(app, map(Item, range(3, 6)), connection=connection)
        connection.commit()

    app.flush()

    assert calls() == [[3, 4, 5]]


@pytest.mark.parametrize(("cls", "options"), [(Item, {"rate_limit": (1, HOUR)}), (Metered, {})])
def test_a_chunk_takes_one_start_of_a_rate_limit(app, calls, advance, cls, options):
    ids = in_a_batch(app, map(cls, range(9)), **options)

    for chunks in (1, 2, 3):
        app.flush()
        assert len(calls()) == chunks
        advance(app, HOUR + 1)

    assert calls() == [[0, 1, 2], [3, 4, 5], [6, 7, 8]]
    assert {app.job(job_id).attempts for job_id in ids} == {1}


@pytest.mark.parametrize("call", ["cancel", "delete"])
def test_removing_the_job_that_waits_at_a_limit_strands_no_other(app, calls, advance, call):
    ids = in_a_batch(app, map(Item, range(6)), rate_limit=(1, HOUR))
    app.flush()
    assert all("rate limit" in app.job(job_id).waiting_for for job_id in ids[3:])
    getattr(app, call)(ids[3])

    advance(app, HOUR + 1)
    app.flush()

    assert calls() == [[0, 1, 2], [4, 5]]


def test_children_gather_once_their_parent_completes(app, calls):
    parent = Single.dispatch()
    children = one_by_one(app, map(Item, range(3)), after=[parent.id])
    last = app.dispatch(Single(), after=children)

    assert app.flush() == 5
    assert calls() == [[0, 1, 2]]
    assert app.job(last.id).status == "completed"
