"""Real workers race for limits, and are judged by the times that their jobs note."""

import random
import time

import pytest

from harness.waiting import wait_until
from queuety import Priority
from tests.limits import limited_jobs
from tests.limits.limited_jobs import Caller, GuardedSpan, Hold, LateSpan, Span

pytestmark = pytest.mark.slow


def most_at_once(spans):
    return max(sum(o.weight for o in spans if o.since <= span.since < o.at) for span in spans)


def most_in_a_window(spans, window):
    return max(sum(o.weight for o in spans if 0 <= o.since - s.since < window) for s in spans)


def finished_spans(app, diary, count):
    wait_until(lambda: app.stats()["completed"] == count)
    spans = diary.entries("span")
    assert [span.attempt for span in spans] == [1] * count
    return spans


def test_a_limit_of_one_holds_while_higher_priorities_arrive(app, start_workers, diary, rows_kept):
    start_workers(4, "--concurrency=4")
    limit = {"concurrency_group": "one", "concurrency_limit": 1}
    app.batch([app.pending(Span()).concurrency_group("one", 1) for _ in range(40)])
    for number in range(60):
        app.dispatch(Span(), priority=Priority(number // 20 + 1), **limit)
        time.sleep(0.003)

    assert most_at_once(finished_spans(app, diary, 100)) == 1
    assert rows_kept(app) == 0


def test_budgets_hold_across_workers_and_queues(app, start_workers, diary, rows_kept):
    budgets = {"queue_cost_budgets": {"a": 4}, "group_cost_budgets": {"pool": 6}}
    start_workers(3, "--concurrency=4", "--queue=a,b", **budgets)
    chance = random.Random(1)

    app.batch(
        app.pending(Span(cost)).cost_units(cost).concurrency_group("pool", 3).on_queue(queue)
        for cost, queue in [(chance.randint(1, 4), chance.choice("ab")) for _ in range(120)]
    )

    spans = finished_spans(app, diary, 120)
    assert most_at_once(spans) <= 6
    assert most_at_once([span for span in spans if span.queue == "a"]) <= 4
    assert rows_kept(app) == 0


def test_the_option_and_the_middleware_share_one_sliding_window(app, start_workers, diary):
    start_workers(3, "--concurrency=3")

    for number in range(20):
        app.dispatch(Span(seconds=0.1 * (number % 2)), rate_limit=(10, 0.3, "api"))
        app.dispatch(GuardedSpan(1 + number % 2))

    assert most_in_a_window(finished_spans(app, diary, 40), 0.3) <= 10


def test_a_window_holds_on_real_starts_however_late_they_come(app, start_worker, diary):
    start_worker(limited_jobs, "--concurrency=3")
    app.dispatch(LateSpan(), rate_limit=(1, 0.3, "api"))
    diary.wait_for("claimed")
    for _ in range(2):
        app.dispatch(Span(), rate_limit=(1, 0.3, "api"))
    time.sleep(0.5)  # a window counted from the claim would have passed
    assert diary.events() == ["claimed"]

    diary.signal("start")

    assert most_in_a_window(finished_spans(app, diary, 3), 0.3) == 1


def test_a_long_job_takes_up_its_window_only_from_its_start(app, start_worker, diary):
    start_worker(limited_jobs, "--concurrency=2")
    long = app.dispatch(Hold(), rate_limit=(1, 0.2, "api"))

    app.dispatch(Span(), rate_limit=(1, 0.2, "api")).result(timeout=60)

    assert long.status() == "processing"


def test_limiters_in_several_processes_share_a_window(app, start_workers, diary):
    start_workers(2, "--concurrency=2")
    app.batch(Caller(8) for _ in range(4))

    calls = diary.wait_for("call", 32)

    # Each was granted at some time between its `since` and its `at`.
    assert max(sum(c.since <= o.since and o.at < c.since + 0.3 for o in calls) for c in calls) <= 10
