import time
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from unittest import mock
from uuid import UUID, uuid4

import pytest
from celery import current_app, current_task, signals
from celery.exceptions import TaskRevokedError, TimeoutError
from celery.result import AsyncResult
from celery.schedules import crontab
from proj import tasks
from proj.celery import app
from proj.tasks import Declined, add, decline, describe, echo, record
from proj.watched import double

from harness.waiting import wait_until


def test_delay_and_get():
    result = add.delay(2, y=3)

    assert result.get(60) == 5
    assert (result.state, result.ready(), result.successful()) == ("SUCCESS", True, True)
    assert str(UUID(result.id)) == result.id == str(result)
    assert AsyncResult(result.id).get(60) == add.AsyncResult(result.id).result == 5


def test_a_task_is_still_a_function():
    assert (add(1, 2), add.run(1, 2), add.name, add.__doc__) == (
        3,
        3,
        "proj.tasks.add",
        "Add them.",
    )
    assert describe(1)["is_direct"] is True
    assert not current_task
    assert current_app.tasks["echo"].name == echo.name == "echo"


def test_annotations_are_ignored_and_signatures_are_not():
    assert add.delay("a", "b").get(60) == "ab"
    with pytest.raises(TypeError):
        add.delay(1, 2, 3)


def test_values_travel_as_json():
    kept = [uuid4(), Decimal("1.50"), date(2030, 1, 2), datetime(2030, 1, 2, tzinfo=UTC), b"\xff"]

    assert echo.delay((1, (2,)), by={3: None}).get(60) == [[[1, [2]]], {"by": {"3": None}}]
    assert echo.delay(*kept).get(60)[0] == kept


def test_the_request():
    tenant = {"id": 7, "plans": ["a"]}
    result = describe.apply_async([1], {"b": 2}, headers={"tenant": tenant}, priority=3)

    assert result.get(60) == {
        "id": result.id,
        "retries": 0,
        "args": [1],
        "kwargs": {"b": 2},
        "tenant": tenant,
        "queue": "celery",
        "is_eager": False,
        "is_direct": False,
        "parent": None,
        "current": "proj.tasks.describe",
    }


def test_a_child_has_a_parent_but_not_its_headers_or_id():
    parent = tasks.spawn.apply_async(headers={"tenant": 7}, task_id="the parent")
    child = AsyncResult(parent.get(60)).get(60)

    assert (child["tenant"], child["parent"]) == (None, "the parent")
    assert AsyncResult("the parent").get(60) == child["id"]


def test_queues_and_routes():
    assert tasks.mail_queue.delay().get(60) == "mail"
    assert tasks.mail_queue.apply_async(queue="celery").get(60) == "celery"
    assert describe.apply_async(queue="mail").get(60)["queue"] == "mail"


def test_send_task_and_a_class():
    assert app.send_task("proj.tasks.add", (1, 2)).get(60) == 3
    assert double.delay(4).get(60) == 8


def test_countdown_and_eta(diary):
    sent = time.time()
    record.apply_async(["countdown"], countdown=1)
    record.apply_async(["eta"], eta=datetime.now(UTC) + timedelta(seconds=1))

    assert min(diary.wait_for("countdown")[0].at, diary.wait_for("eta")[0].at) >= sent + 0.99


def test_expiry_counts_from_the_dispatch(diary):
    result = record.apply_async(["expired"], countdown=2, expires=1)

    with pytest.raises(TaskRevokedError):
        result.get(60)
    assert result.state == "REVOKED"
    assert diary.wait_for(f"revoked {result.id}")[0].expired is True
    assert not diary.entries("expired")


def test_revoke(diary):
    add.delay(1).get(60)  # Celery revokes by telling workers, so one must be up
    result = record.apply_async(["revoked"], countdown=3)
    result.revoke()

    wait_until(lambda: result.state == "REVOKED")
    assert not diary.entries("revoked")


def test_an_error_is_raised_as_itself_and_not_retried(diary):
    result = decline.delay("once")

    with pytest.raises(Declined) as raised:
        AsyncResult(result.id).get(60)
    assert raised.value.args == ("no funds", 402)
    assert isinstance(result.get(60, propagate=False), Declined)
    assert (result.state, result.failed()) == ("FAILURE", True)
    assert "in decline" in result.traceback
    assert [entry.args for entry in diary.entries("declined")].count(["once"]) == 1


def test_an_unknown_id_is_pending():
    assert AsyncResult(str(uuid4())).state == AsyncResult("no such task").state == "PENDING"
    with pytest.raises(TimeoutError):
        AsyncResult("no such task").get(timeout=0.1)


def test_forget():
    result = add.delay(1)
    result.get(60)
    result.forget()

    assert AsyncResult(result.id).state == "PENDING"


def test_a_task_may_not_wait_for_another():
    with pytest.raises(RuntimeError, match="Never call"):
        tasks.wait_for_another.delay().get(60)


def test_headers_added_before_publishing():
    def add_tenant(headers, **_):
        headers["tenant"] = headers["id"]

    signals.before_task_publish.connect(add_tenant, sender=describe.name)
    result = describe.delay()
    signals.before_task_publish.disconnect(add_tenant, sender=describe.name)

    assert result.get(60)["tenant"] == result.id


def test_mocks():
    with (
        mock.patch("proj.tasks.add.delay") as delay,
        mock.patch.object(echo, "apply_async") as send,
    ):
        with mock.patch.object(add, "delay") as inner:
            add.delay(0)
        add.delay(1, 2)
        echo.delay(3, a=4)

    inner.assert_called_once_with(0)
    delay.assert_called_once_with(1, 2)
    send.assert_called_once_with((3,), {"a": 4})
    assert add.delay(1, 2).get(60) == 3


def test_beat(diary):
    for event in ("often", "delta", "added"):
        assert diary.wait_for(event, 2)


def test_crontab_fields():
    when = crontab("*/20", "22-2", "fri-mon", [1, 15], "1-12/6")

    assert (when.minute, when.hour) == ({0, 20, 40}, {22, 23, 0, 1, 2})
    assert (when.day_of_week, when.month_of_year) == ({5, 6, 0, 1}, {1, 7})
    with pytest.raises(ValueError):
        crontab(minute=60)
