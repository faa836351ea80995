from datetime import UTC, datetime
from unittest import mock

import pytest
from celery.exceptions import (
    MaxRetriesExceededError,
    Retry,
    SoftTimeLimitExceeded,
    TimeLimitExceeded,
)
from proj import tasks
from proj.tasks import Declined, add, decline, describe, flaky, look_up
from proj.watched import audited

from harness.waiting import wait_until


def test_retry_keeps_the_id():
    result = flaky.delay(2)

    assert result.get(60) == [2, result.id]


def test_too_many_retries():
    with pytest.raises(MaxRetriesExceededError):
        flaky.delay(3).get(60)
    with pytest.raises(Declined, match="not yet"):
        flaky.delay(3, with_error=True).get(60)
    assert tasks.give_up_gracefully.delay().get(60) == "gave up"
    assert flaky.delay(9, max_retries=9).get(60)[0] == 9


def test_retry_with_new_arguments():
    assert tasks.count_down.apply_async([5], headers={"tenant": 7}).get(60) == [5, 7]


def test_the_state_between_retries():
    result = flaky.delay(1, with_error=True, countdown=600)

    wait_until(lambda: result.state == "RETRY")
    assert isinstance(result.result, Declined)


@pytest.mark.parametrize(
    ("kind", "error", "runs"),
    [("key", KeyError, [0, 1, 2]), ("index", IndexError, [0]), ("value", ValueError, [0])],
)
def test_autoretry(diary, kind, error, runs):
    with pytest.raises(error):
        look_up.delay(kind, f"look up {kind}").get(60)

    assert [entry.retries for entry in diary.entries(f"look up {kind}")] == runs


def test_backoff():
    pauses = []
    for retries in range(3):
        with pytest.raises(Retry) as raised:
            tasks.back_off.apply(retries=retries, throw=True)
        pauses.append(raised.value.when)
    assert pauses == [2, 4, 5]


def test_soft_time_limit():
    assert tasks.overrun.delay(catches=True).get(60) == "partial"
    with pytest.raises(SoftTimeLimitExceeded):
        tasks.overrun.delay(catches=False).get(60)


def test_hard_time_limit(diary):
    with pytest.raises(TimeLimitExceeded):
        tasks.hang.delay().get(60)

    assert len(diary.entries("hanging")) == 1


def test_states_of_a_running_task(diary):
    result = tasks.report.delay("report")

    wait_until(lambda: result.state == "STARTED")
    diary.signal("report begin")
    wait_until(lambda: result.state == "PROGRESS")
    assert (result.info, result.ready()) == ({"done": 1, "of": [2, 3]}, False)
    diary.signal("report end")
    assert result.get(60) == "done"


def test_revoking_a_running_task():
    result = tasks.report.delay("never")
    wait_until(lambda: result.state == "STARTED")

    result.revoke(terminate=True)

    assert wait_until(lambda: result.state == "REVOKED")


def test_ignore_leaves_the_state():
    result = tasks.ignore.delay()

    wait_until(lambda: result.state == "SKIPPED")
    add.delay(1).get(60)
    assert (result.state, result.info) == ("SKIPPED", {"why": "old"})


def test_reject_and_requeue(diary):
    result = tasks.reject_until_told.apply_async()
    diary.wait_for("rejected", 5)
    diary.signal("accept")

    assert result.get(60) == "accepted"


def hooks_of(diary, result, count):
    return [entry.hook for entry in diary.wait_for(result.id, count)]


def test_hooks_and_signals(diary):
    begins = ["task_prerun", "before_start", "call"]
    succeeds = ["on_success red", "task_success red", "after_return SUCCESS"]
    retries = ["on_retry bad", "task_retry bad", "task_postrun RETRY"]
    fails = ["on_failure bad True", "task_failure bad", "after_return FAILURE"]

    assert hooks_of(diary, audited.delay(False), 7) == [*begins, *succeeds, "task_postrun SUCCESS"]
    assert hooks_of(diary, audited.delay(True), 13) == [
        *(*begins, *retries),
        *(*begins, *fails, "task_postrun FAILURE"),
    ]
    assert diary.entries("worker_process_init")


def test_apply():
    assert add.apply((1, 2)).get() == 3
    assert describe.apply(task_id="mine").get()["id"] == "mine"
    assert flaky.apply([2]).get()[0] == 2
    assert decline.apply().state == "FAILURE"
    with pytest.raises(Declined):
        decline.apply(throw=True)


def test_always_eager(eager):
    assert describe.delay((1,)).get()["args"][0] == [1]
    assert describe.delay().result["is_eager"] is True
    assert isinstance(decline.delay().result, Declined)
    eager.task_eager_propagates = True
    with pytest.raises(Declined):
        decline.delay()
    with pytest.raises(Retry):
        flaky.delay(1)


def test_retry_in_a_plain_call():
    with pytest.raises(Declined):
        flaky(1, with_error=True)
    with mock.patch.object(flaky, "retry", side_effect=Retry) as retry, pytest.raises(Retry):
        flaky(1)
    retry.assert_called_once_with(exc=None)


def test_a_pushed_request():
    flaky.push_request(retries=5, id="pushed")
    try:
        assert flaky.run(1) == (5, "pushed")
    finally:
        flaky.pop_request()


def test_a_request_that_a_test_fills():
    flaky.push_request({"retries": 5}, id="pushed")
    try:
        assert flaky(1) == (5, "pushed")
    finally:
        flaky.pop_request()
    with mock.patch.object(flaky.request, "retries", 2):
        assert flaky(1) == flaky.run(1) == (2, None)
    assert flaky.request.retries == 0


def test_a_retry_with_the_options_of_a_call():
    sent = datetime.now(UTC)
    eta, expires, limits = tasks.retry_with_options.apply_async(expires=600).get(60)

    assert sent < datetime.fromisoformat(eta) < datetime.now(UTC)
    assert 599 < (datetime.fromisoformat(expires) - sent).total_seconds() < 660
    assert limits == [None, 50]


def test_override_max_retries():
    assert tasks.lower_the_limit.apply().result.args == (1,)
