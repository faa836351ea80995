"""What a job emits, as its handle's readers see it."""

import asyncio
from contextlib import closing
from datetime import date

import pytest

from harness.databases import connect, run_sql
from queuety import (
    JobNotFound,
    JobStateError,
    OptionError,
    PayloadError,
    ResultTimeout,
    StreamItem,
    current_job,
)
from queuety.worker.pool.emitter import Emitter
from queuety.worker.supervisor.emissions import write_items
from tests.proof.actors import Puppet
from tests.streams.emitting_jobs import Gathered, count, count_async, fail_after, say

on_sqlite = pytest.mark.databases("sqlite")


def data(handle, after=0):
    return [item.data for item in handle.stream(after, timeout=10)]


def test_items_come_in_order_to_any_app_and_resume_after_an_id(app, make_app):
    sent = ["two\nlines\u2028", None, {"nul": "\0", "emoji": "🙂"}, [1.5], ""]
    job, silent = say.dispatch(*sent), say.dispatch()
    app.flush()
    handle = make_app().get_handle(job.id)

    assert list(handle.stream()) == [
        StreamItem(number, None, 1, each, job.id) for number, each in enumerate(sent, 1)
    ]
    assert [data(handle, after) for after in (3, " 4", 5, 99)] == [sent[3:], sent[4:], [], []]
    assert data(handle, None) == data(handle, "") == sent
    assert data(silent) == []


def test_async_readers_follow_async_jobs_while_they_run(app):
    handles = [count_async.dispatch(5) for _ in range(3)]

    async def read(handle, after):
        return [item.data async for item in handle.astream(after, timeout=30)]

    async def main():
        readers = (read(handle, after) for handle in handles for after in (0, 2))
        return await asyncio.gather(*readers, app.aflush())

    assert asyncio.run(main())[:-1] == [[0, 1, 2, 3, 4], [2, 3, 4]] * 3
    assert handles[0].result() == 0  # `emitted` leaves out the attempt's own items


@pytest.mark.parametrize("trouble", ["error", "defer"])
def test_a_job_that_begins_again_sees_what_came_before_and_readers_are_told(app, trouble):
    handle = count.dispatch(5, trouble)
    app.flush()

    seen = [(item.id, item.attempt, item.data) for item in handle.stream()]
    assert seen == [(1, 1, 0), (2, 1, 1), (3, 1, 2), (4, 2, 3), (5, 2, 4)]


def test_a_stream_ends_at_a_burial_or_a_cancellation_and_goes_on_after_a_retry(app):
    buried, cancelled = fail_after.dispatch("x"), say.dispatch("never")
    cancelled.cancel()
    app.flush()
    assert (data(buried), data(cancelled)) == (["x"], [])

    app.retry(buried)
    app.flush()
    assert [(item.id, item.attempt) for item in buried.stream(after=1)] == [(2, 2)]


def test_a_long_stream_is_read_whole(app):
    app.register("flood", lambda _: [current_job().emit([n, "x" * 32_000]) for n in range(210)])
    flood, many = app.dispatch("flood"), count.dispatch(10_000)
    app.flush()

    assert [number for number, _ in data(flood)] == list(range(210))
    assert data(many, 1234) == list(range(1234, 10_000))


def test_every_job_of_a_chunk_gets_the_items(app):
    handles = [app.dispatch(Gathered()) for _ in range(2)]
    app.flush()
    assert [data(handle) for handle in handles] == [[2], [2]]


@on_sqlite
def test_a_timeout_is_for_silence_and_spares_what_is_there(app):
    done = say.dispatch(1)
    app.flush()
    waiting = say.dispatch(1)

    async def read(handle):
        return [item.data async for item in handle.astream(timeout=0)]

    assert [item.data for item in done.stream(timeout=0)] == asyncio.run(read(done)) == [1]
    for wait in (lambda: list(waiting.stream(timeout=0.01)), lambda: asyncio.run(read(waiting))):
        with pytest.raises(ResultTimeout, match=f"job {waiting.id} has emitted nothing for 0"):
            wait()


@on_sqlite
def test_items_that_are_too_large_too_many_or_not_json_are_refused(make_app):
    app, refusals = make_app(max_payload_bytes=1000), []

    @app.handler("greedy")
    def greedy(payload):
        current_job().emit(date(2030, 1, 2))
        for item in (object(), "x" * 1000, *["x" * 934] * 16):
            try:
                current_job().emit(item)
            except PayloadError as error:
                refusals.append(str(error))

    handle = app.dispatch("greedy")
    app.flush()

    assert data(handle) == ["2030-01-02", *["x" * 934] * 15]
    assert refusals == [
        "the item to emit: object has no JSON form",
        "the item to emit is 1002 bytes as JSON, over max_payload_bytes (1000)",
        "an attempt may emit 16000 bytes in all (16 times max_payload_bytes), "
        "and this item would take it past that",
    ]


@on_sqlite
def test_an_attempt_that_has_ended_cannot_emit(app):
    kept = []
    app.register("leaky", lambda payload: kept.append(current_job()))
    app.dispatch("leaky")
    app.flush()
    with pytest.raises(JobStateError, match="has ended, so it can emit no more"):
        kept[0].emit("late")


@on_sqlite
@pytest.mark.parametrize("after", [-1, 1.5, True, "seven", "1 2", 10**30])
def test_a_bad_position_is_refused_at_once(app, after):
    with pytest.raises(OptionError, match="after must be the id of an item"):
        say.dispatch().stream(after)


def test_a_job_that_is_missing_deleted_or_uncommitted_has_no_stream(app, database_url):
    with pytest.raises(JobNotFound):
        data(app.get_handle(99))

    app.register("defers", lambda payload: (current_job().emit(1), 1 / 0), backoff=3600)
    handle = app.dispatch("defers")
    app.flush()
    reader = handle.stream(timeout=10)
    assert next(reader).data == 1
    app.delete(handle)
    with pytest.raises(JobNotFound):
        next(reader)

    with closing(connect(database_url)) as caller, pytest.raises(JobStateError, match="commits"):
        data(app.dispatch("defers", connection=caller))


@on_sqlite
def test_inline_and_faked_jobs(app):
    app.register("bad", lambda payload: current_job().emit(object()))
    app.register("outer", lambda payload: app.dispatch_sync(count.pending(2)))
    app.dispatch_sync(count.pending(2))
    with pytest.raises(PayloadError, match="no JSON form"):
        app.dispatch_sync("bad")
    with app.fake(), pytest.raises(JobStateError, match="never runs, so it has no stream"):
        say.dispatch().stream()

    outer = app.dispatch("outer")
    app.flush()
    assert data(outer) == [0, 1]


@on_sqlite
def test_an_item_that_the_database_refuses_costs_no_other_job_its_items(app, database_url, caplog):
    items = ["before", "refused", "after"]
    handles = [say.dispatch() for _ in items]
    workers = [Puppet(app, "default") for _ in items]
    run_sql(
        database_url,
        "CREATE TRIGGER refusal BEFORE INSERT ON queuety_stream_pages "
        "WHEN new.entries LIKE '%refused%' BEGIN SELECT RAISE(ABORT, 'as told'); END",
    )

    emitted = {Emitter(each.job): [f'"{item}"'] for each, item in zip(workers, items, strict=True)}
    write_items(app._core, emitted)
    for worker in workers:
        worker.report("succeed")

    assert list(map(data, handles)) == [["before"], [], ["after"]]
    assert f"job {handles[1].id} emitted" in caplog.text
