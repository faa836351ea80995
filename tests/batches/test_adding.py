import asyncio
from contextlib import closing
from dataclasses import dataclass

import pytest

from harness.databases import connect
from queuety import Job, JobStateError, Priority, current_batch
from tests.batches.test_batches import Report


@dataclass
class Crawl(Job):
    depth: int

    def handle(self):
        if self.depth:
            current_batch().add(Crawl(self.depth - 1) for _ in range(2))


class CrawlAsync(Job):
    async def handle(self):
        return await current_batch().aadd([Crawl(0)])


def test_the_batch_waits_for_the_members_that_its_members_add(app):
    batch = app.create_batch([Crawl(3)]).then(Report()).dispatch()
    app.flush()

    assert (batch.status().total, batch.status().status) == (15, "completed")
    assert [job.result for job in app.jobs() if "Report" in job.handler] == [15]


def test_added_members_take_the_queue_and_priority_of_the_batch(app):
    app.create_batch([CrawlAsync()]).on_queue("crawl").with_priority("high").dispatch()
    app.flush()

    added, adder = app.jobs()
    assert adder.result == [added.id]
    assert (added.queue, added.priority) == ("crawl", Priority.HIGH)


def test_added_members_count_at_once_but_twins_do_not(app):
    batch = app.create_batch([Crawl(0)]).dispatch()
    first, twin = batch.add([app.pending(Crawl(0)).unique() for _ in range(2)])

    assert first == twin
    assert (batch.status().pending, app.batches()[0].total) == (2, 2)
    assert batch.cancel()
    assert (batch.status().cancelled, batch.status().pending) == (2, 0)


def test_a_batch_that_is_over_takes_no_more(app):
    finished, cancelled = (app.create_batch([Crawl(0)]).dispatch() for _ in range(2))
    cancelled.cancel()
    app.flush()

    with pytest.raises(JobStateError, match="has finished"):
        finished.add([Crawl(0)])
    with pytest.raises(JobStateError, match="has been cancelled"):
        asyncio.run(cancelled.aadd([Crawl(0)]))
    assert len(app.jobs()) == 2


def test_an_addition_that_is_rolled_back_leaves_no_trace(app, database_url):
    batch = app.create_batch([Crawl(0)]).dispatch()
    with closing(connect(database_url)) as connection:
        batch.add([Crawl(0)], connection=connection)
        connection.rollback()
    app.flush()

    assert (batch.status().total, batch.status().status) == (1, "completed")


@pytest.mark.databases("postgresql", "mysql")
def test_an_open_addition_holds_up_no_worker(app, database_url, advance):
    batch = app.create_batch([Crawl(0), app.pending(Crawl(0)).delay(60)]).then(Report()).dispatch()
    with closing(connect(database_url)) as connection:
        batch.add([Crawl(0)], connection=connection)
        assert app.flush() == 1
        connection.commit()
    advance(app, 61)
    app.flush()

    assert [job.result for job in app.jobs() if "Report" in job.handler] == [3]


@pytest.mark.databases("postgresql", "mysql")
def test_a_member_that_reopened_its_batch_can_add_to_it(app, database_url):
    batch = app.create_batch([Crawl(0)]).dispatch()
    with closing(connect(database_url)) as connection:
        batch.add([app.pending(Crawl(1)).max_attempts(1)], connection=connection)
        app.flush()
        connection.commit()
    app.flush()

    assert (batch.status().status, batch.status().completed) == ("completed", 4)


@pytest.mark.databases("postgresql", "mysql")
def test_members_that_are_committed_after_a_cancel_are_cancelled_too(app, database_url):
    batch = app.create_batch([Crawl(0)]).dispatch()
    with closing(connect(database_url)) as connection:
        batch.add([Crawl(0), app.pending(Crawl(0)).delay(60)], connection=connection)
        batch.cancel()
        connection.commit()
    app.flush()

    record = batch.status()
    assert (record.total, record.cancelled, record.pending) == (3, 2, 0)


@pytest.mark.databases("sqlite")
def test_a_fake_records_added_members(app):
    with app.fake() as fake:
        ids = app.create_batch([Crawl(1)]).dispatch().add([Crawl(0)])

    [batch] = fake.batches
    assert [(job.id, job.job) for job in batch.jobs[1:]] == [(ids[0], Crawl(0))]
