"""Pages and counts that look at a bounded part of the table."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from queuety import Bury, Job, JobNotFound, JobStatus, OptionError, Priority
from queuety.store.queries import pages as page_queries
from tests.jobs.samples import Broken, Echo


class Hooked(Job):
    def handle(self):
        pass

    def failed(self, error):
        pass


def refuse(payload):
    raise Bury("no")


def every_page(app, *filters, limit=7):
    pages = [app.browse(*filters, limit=limit)]
    while pages[-1].cursor:
        pages.append(app.browse(*filters, limit=limit, cursor=pages[-1].cursor))
    return [[job.id for job in page.jobs] for page in pages]


@pytest.fixture
def mixed(app):
    """Jobs in every status that can stand still, on two queues."""
    app.register("common", lambda payload: None)
    app.register("rare", lambda payload: None)
    app.register("refused", refuse)
    chance = random.Random(8)

    def items(count):
        for _ in range(count):
            yield {
                "handler": chance.choices(["common", "rare", "refused"], [8, 1, 3])[0],
                "queue": chance.choices(["a", "b"], [5, 1])[0],
                "priority": chance.choice(list(Priority)),
                "delay": chance.choice([0, 0, 0, 1000, 2000]),
            }

    app.batch(items(90))
    app.flush()
    for job_id in app.batch(items(50))[::5]:
        app.cancel(job_id)
    return app


def test_pages_hold_each_matching_job_once(mixed, monkeypatch):
    monkeypatch.setattr(page_queries, "ROWS_SEARCHED", 12)
    for status in (None, *JobStatus):
        for queue, handler in [(None, None), ("b", None), (None, "rare"), ("a", "refused")]:
            pages = every_page(mixed, status, queue, handler)
            expected = [job.id for job in mixed.jobs(status, queue, handler, limit=1000)]
            assert sorted(job_id for page in pages for job_id in page) == sorted(expected)
            assert max(map(len, pages)) <= 7


def test_unfiltered_pages_are_full_and_newest_first(app):
    ids = app.batch({"handler": "any"} for _ in range(14))[::-1]
    assert every_page(app) == [ids[:7], ids[7:]]


def test_pending_jobs_come_in_the_order_they_will_run(app):
    late, soon = app.dispatch("any", delay=200), app.dispatch("any", delay=100)
    normal, urgent = app.dispatch("any"), app.dispatch("any", priority=Priority.URGENT)
    assert every_page(app, "pending") == [[urgent.id, normal.id, soon.id, late.id]]


def test_finished_jobs_come_latest_first(app, advance):
    app.register("fine", lambda payload: None)
    last, first = app.dispatch("fine", delay=100), app.dispatch("fine")
    app.flush()
    advance(app, 101)
    app.flush()
    assert every_page(app, "completed") == [[last.id, first.id]]


def test_a_search_stops_early_and_says_where_to_go_on(app, monkeypatch):
    monkeypatch.setattr(page_queries, "ROWS_SEARCHED", 10)
    needle = app.dispatch("needle")
    app.batch({"handler": "hay"} for _ in range(25))
    assert every_page(app, None, None, "needle") == [[], [], [needle.id]]


def test_a_summary_has_only_the_start_of_a_large_payload(app):
    app.dispatch("any", {"text": "é" * 100_000})
    [job] = app.browse().jobs
    assert job.preview.startswith('{"text":"ééé') and len(job.preview) < 200
    assert job.waiting_for == "a worker that serves the queue 'default'"


@pytest.mark.parametrize("cursor", ["", "soon", "1_x", "nan_1", "1_" + "9" * 30, 5])
def test_a_made_up_cursor_is_refused(app, cursor):
    with pytest.raises(OptionError, match="cursor"):
        app.browse(cursor=cursor)


def test_capped_counts_are_exact_below_the_cap(mixed):
    capped, whole = (
        [replace(queue, oldest_due_seconds=None) for queue in queues]  # that age moves on
        for queues in (mixed.queues(count_up_to=1000), mixed.queues())
    )
    assert capped == whole
    for cap in (1, 9, 1000):
        for queue in (None, "a", "missing"):
            exact = {status: min(number, cap) for status, number in mixed.stats(queue).items()}
            assert mixed.stats(queue, count_up_to=cap) == exact
        for capped, whole in zip(mixed.queues(count_up_to=cap), mixed.queues(), strict=True):
            assert capped.counts == {status: min(n, cap) for status, n in whole.counts.items()}
            assert (capped.due, capped.oldest_due_at) == (min(whole.due, cap), whole.oldest_due_at)


def test_only_the_statuses_asked_for_are_counted(mixed):
    found = mixed.queues(statuses=["buried"], count_up_to=10)
    assert [list(queue.counts) for queue in found] == [["pending", "buried"]] * 2


def test_hooks_are_neither_counted_nor_listed(app):
    job = app.dispatch(Hooked())
    app.bury(job)
    [queue] = app.queues(count_up_to=5)
    assert (queue.counts["pending"], queue.due, queue.oldest_due_at) == (0, 0, None)
    assert app.stats(count_up_to=5)["pending"] == 0
    assert (every_page(app), every_page(app, "pending")) == ([[job.id]], [[]])


def test_the_oldest_due_job_may_have_any_priority(app, advance):
    oldest = app.dispatch("any", priority=Priority.LOW)
    advance(app, 60)
    app.dispatch("any", priority=Priority.URGENT)
    app.dispatch("any", delay=timedelta(hours=1))
    [queue] = app.queues()
    assert (queue.due, queue.oldest_due_at) == (2, app.job(oldest).available_at)


def test_a_delayed_job_is_due_once_its_time_has_come_with_no_worker_about(app, advance):
    job = app.dispatch("any", delay=100)
    assert (app.queues()[0].due, app.queues()[0].oldest_due_at) == (0, None)
    advance(app, 101)
    assert (app.queues()[0].due, app.queues()[0].oldest_due_at) == (1, app.job(job).available_at)


def test_a_line_at_a_limit_is_counted_up_to_the_cap(app):
    app.register("limited", lambda payload: None, rate_limit=(1, 3600))
    app.batch({"handler": "limited"} for _ in range(6))
    app.flush()
    assert [app.limits(count_up_to=cap)[0].waiting for cap in (3, None)] == [3, 5]


def test_relatives(app):
    parents = [app.dispatch("parent").id for _ in range(2)]
    job = app.dispatch("middle", after=parents)
    child = app.dispatch("child", after=job)
    found = app.relatives(job)
    assert [each.id for each in found.parents] == parents
    assert [each.id for each in found.children] == [child.id]
    with pytest.raises(JobNotFound):
        app.relatives(999)


def test_buried_jobs_are_grouped_by_handler_and_last_error(app, advance):
    raised = {"key": KeyError, "value": ValueError}

    @app.handler("flaky", max_attempts=2, backoff=10)
    def flaky(payload):
        raise OSError("at first") if is_first else raised[payload["error"]](payload["n"])

    is_first = True
    kinds = ["value", "key", "value"]
    ids = app.batch(
        {"handler": "flaky", "payload": {"error": e, "n": n}} for n, e in enumerate(kinds)
    )
    app.flush()
    is_first = False
    advance(app, 11)
    app.flush()
    groups = [(g.handler, g.error, g.count, g.message, g.job_ids) for g in app.buried_groups()]
    assert groups == [
        ("flaky", "ValueError", 2, "2", [ids[2], ids[0]]),
        ("flaky", "KeyError", 1, "1", [ids[1]]),
    ]
    assert sum(group.count for group in app.buried_groups(limit=2)) == 2


@pytest.mark.parametrize("cap", [None, 10])
def test_the_oldest_due_job_may_be_behind_many_that_were_retried(app, advance, cap):
    app.batch(Broken.pending().max_attempts(1) for _ in range(30))
    app.flush()
    app.batch(Echo.pending().delay(60) for _ in range(30))
    oldest = app.dispatch(Echo())
    advance(app, 12)
    app.retry_buried()

    [queue] = app.queues(count_up_to=cap)
    assert queue.oldest_due_at == app.job(oldest).available_at


def test_a_job_dispatched_for_a_time_in_the_past_has_waited_only_since_its_dispatch(app):
    job = app.dispatch(Echo(), delay=datetime(2020, 1, 1, tzinfo=UTC))

    assert app.queues()[0].oldest_due_at == app.job(job).created_at
