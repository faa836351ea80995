import asyncio
import threading

import pytest

from queuety import JobNotFound, OptionError, PayloadError, Priority
from tests.jobs.samples import Echo, job_count


def test_items_of_every_form_give_their_ids_in_order(app):
    ids = app.batch(
        [
            Echo(0),
            Echo.pending(1).on_queue("mail").delay(60),
            {"handler": "send", "payload": {"value": 2}, "priority": Priority.URGENT},
        ]
    )
    jobs = [app.job(job_id) for job_id in ids]
    assert [job.payload["value"] for job in jobs] == [0, 1, 2]
    assert (jobs[1].queue, jobs[2].priority) == ("mail", Priority.URGENT)
    assert "delay" in jobs[1].waiting_for
    assert app.batch([]) == []


def test_a_generator_of_many_and_large_jobs(app):
    def value(number):
        return "x" * 3_000_000 if number % 1000 == 500 else number

    ids = app.batch(Echo(value(number)) for number in range(4100))
    assert len(set(ids)) == job_count(app) == 4100
    for number in (0, 499, 500, 501, 2500, 4099):
        assert app.job(ids[number]).payload == {"value": value(number)}


def test_the_iterable_may_use_the_app(app):
    ids = app.batch(Echo.pending().after(Echo.dispatch()) for _ in range(3))
    assert (len(ids), app.flush()) == (3, 6)


@pytest.mark.parametrize(
    ("item", "error", "cause"),
    [
        (Echo(float("nan")), PayloadError, r"Echo\.value"),
        ({"handler": "send", "after": 404_000}, JobNotFound, "no job 404000"),
        ({"handler": "send", "queu": "mail"}, OptionError, "did you mean 'queue'"),
        ({"payload": {}}, OptionError, "handler"),
    ],
)
def test_one_bad_item_writes_nothing_and_is_named_by_position(app, item, error, cause):
    items = [*[Echo()] * 2001, item, Echo()]
    with pytest.raises(error, match=f"item 2001: .*{cause}"):
        app.batch(items)
    with pytest.raises(error, match="item 1: "):
        asyncio.run(app.abatch(items[2000:]))
    assert job_count(app) == 0


def test_an_iterable_that_raises_writes_nothing(app):
    with pytest.raises(ZeroDivisionError):
        app.batch(Echo(1 / number) for number in (2, 1, 0))
    assert job_count(app) == 0


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("items", [Echo(), {"handler": "send"}, "send", None])
def test_one_job_is_not_a_batch(app, items):
    with pytest.raises(OptionError, match="iterable of jobs"):
        app.batch(items)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("call", ["abatch", "create_batch", "aadd"])
def test_cancelling_the_task_that_awaits_a_batch_does_not_undo_it(app, call):
    tracked = app.create_batch([Echo()]).dispatch()
    write = {
        "abatch": app.abatch,
        "create_batch": lambda items: app.create_batch(items).adispatch(),
        "aadd": tracked.aadd,
    }[call]
    began, may_end = threading.Event(), threading.Event()

    def items():
        began.set()
        may_end.wait()
        yield from (Echo(), Echo())

    async def run():
        task = asyncio.create_task(write(items()))
        await asyncio.to_thread(began.wait)
        task.cancel()
        await asyncio.wait([task])
        may_end.set()

    asyncio.run(run())  # which waits for its threads
    assert job_count(app) == 3
