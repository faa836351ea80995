"""Jobs that wait at one limit start in the order in which the workers list their queues."""

import pytest

from harness.waiting import wait_until
from tests.limits import limited_jobs
from tests.limits.limited_jobs import Hold, Named

ONE_AT_A_TIME = {"concurrency_group": "one", "concurrency_limit": 1}


@pytest.fixture
def hold_back(app, hold):
    """Has a job wait on each of these queues, in this order, and then makes room."""

    def dispatch(*queues, **options):
        end = hold(**ONE_AT_A_TIME)
        for queue in queues:
            app.dispatch(Named(queue), queue=queue, **ONE_AT_A_TIME, **options)
        assert app.flush(",".join(set(queues))) == 0
        end()

    return dispatch


@pytest.mark.parametrize(
    ("listed", "options"),
    [("urgent,bulk", {}), ("urgent,*", {}), ("urgent,bulk", {"rate_limit": (100, 60)})],
)
def test_an_earlier_queue_goes_first(app, hold_back, ran, listed, options):
    hold_back("bulk", "bulk", "urgent", "bulk", "urgent", **options)

    app.flush(listed)

    assert ran() == ["urgent", "urgent", "bulk", "bulk", "bulk"]


@pytest.mark.parametrize("lists", [("a", "b"), ("a,b", "b,a")])
def test_queues_in_no_agreed_order_take_turns_by_age(app, hold, start_worker, diary, ran, lists):
    for queues in lists:
        start_worker(limited_jobs, "--queue", queues)
    wait_until(lambda: len(app.workers()) == 2)
    end = hold(**ONE_AT_A_TIME)
    for queue in "babba":
        app.dispatch(Named(queue), queue=queue, **ONE_AT_A_TIME)
    wait_until(lambda: app.limits()[0].waiting == 5)

    end()

    diary.wait_for("ran", 5)
    assert ran() == list("babba")


def test_a_worker_serves_its_first_queue_next(app, start_worker, diary, ran):
    start_worker(limited_jobs, "--queue", "urgent,bulk", "--concurrency", 4)
    app.dispatch(Hold(), queue="bulk", **ONE_AT_A_TIME)
    diary.wait_for("hold")
    for queue in ("bulk", "bulk", "urgent"):
        app.dispatch(Named(queue), queue=queue, **ONE_AT_A_TIME)
    wait_until(lambda: app.limits()[0].waiting == 3)

    diary.signal("hold")

    diary.wait_for("ran", 3)
    assert ran() == ["urgent", "bulk", "bulk"]
