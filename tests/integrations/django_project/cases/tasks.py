"""`django.tasks` on Queuety. Run by `manage.py test`."""

import os
from datetime import timedelta
from pathlib import Path

from django.db import models, transaction
from django.tasks import default_task_backend
from django.tasks.exceptions import TaskResultDoesNotExist, TaskResultMismatch
from django.test import TestCase, override_settings
from django.utils import timezone
from django.utils.safestring import mark_safe
from shop import tasks
from shop.jobs import Place
from shop.models import Order

from harness import diary
from queuety import ResultNotStored
from queuety.integrations.django import app
from queuety.testing import Clock


def signals(result):
    entries = diary.Diary(Path(os.environ[diary.VARIABLE])).entries()
    return [(entry.event, entry.error) for entry in entries if entry.id == result.id]


def run(task, *args):
    result = task.enqueue(*args)
    app.flush()
    return task.get_result(result.id)


class Colour(models.TextChoices):
    RED = "red"


class Size(models.IntegerChoices):
    LARGE = 3


class Tasks(TestCase):
    def setUp(self):
        Path(os.environ[diary.VARIABLE]).write_text("")

    def test_a_result_from_start_to_end(self):
        result = tasks.add.enqueue(2, right=3)
        assert (result.status, result.attempts) == ("READY", 0)
        app.flush()
        result.refresh()

        assert (result.status, result.return_value, result.attempts) == ("SUCCESSFUL", 5, 1)
        assert result.enqueued_at <= result.started_at <= result.finished_at
        assert tasks.add.get_result(result.id).kwargs == {"right": 3}
        assert signals(result) == [("READY", None), ("RUNNING", None), ("SUCCESSFUL", None)]
        assert app.job(int(result.id)).handler == "shop.tasks.add"

    def test_a_failure_is_final_by_default(self):
        result = tasks.succeed_second_time.enqueue()
        app.flush()
        result.refresh()

        assert result.status == "FAILED"
        assert result.errors[0].exception_class is tasks.OutOfStock
        assert "no tea" in result.errors[0].traceback
        assert signals(result) == [("READY", None), ("RUNNING", None), ("FAILED", "OutOfStock")]

    def test_a_builtin_error(self):
        result = tasks.add.enqueue(1, "two")
        app.flush()
        result.refresh()

        assert result.errors[0].exception_class is TypeError

    def test_options_give_retries(self):
        result = tasks.succeed_second_time.using(backend="patient").enqueue()
        app.flush()
        result.refresh()

        assert (result.return_value, len(result.errors)) == ([2, result.id], 1)
        assert result.task.backend == "patient"

    def test_run_after(self):
        later = timezone.now() + timedelta(hours=1)
        result = tasks.add.using(run_after=later, queue_name="sums").enqueue(1)
        assert app.flush() == 0
        with Clock(app) as clock:
            clock.advance(3600)
            assert app.flush("sums") == 1

        assert tasks.add.get_result(result.id).task.run_after == later

    def test_priority(self):
        numbers = [-100, 0, 10, 100]
        results = [tasks.place.using(priority=number).enqueue(str(number)) for number in numbers]
        app.flush()

        assert [int(order.item) for order in Order.objects.order_by("id")] == numbers[::-1]
        assert [tasks.place.get_result(one.id).task.priority for one in results] == numbers

    async def test_enqueueing_from_a_coroutine(self):
        result = await tasks.place.aenqueue("tea")

        assert (await tasks.place.aget_result(result.id)).args == ["tea"]

    def test_a_task_rolls_back_with_its_block(self):
        with transaction.atomic():
            tasks.add.enqueue(1)
            transaction.set_rollback(True)

        assert app.jobs() == []

    def test_arguments_must_be_json(self):
        with self.assertRaises(TypeError):
            tasks.add.enqueue(object())

        assert app.jobs() == []

    def test_results_that_do_not_exist(self):
        for result_id in ("987654", "tea", "", "-1", "9" * 30, str(Place.dispatch("tea").id)):
            with self.subTest(result_id), self.assertRaises(TaskResultDoesNotExist):
                default_task_backend.get_result(result_id)
        with self.assertRaises(TaskResultMismatch):
            tasks.die.get_result(tasks.add.enqueue(1).id)

    def test_the_fake(self):
        with app.fake() as fake:
            tasks.add.enqueue(1)

        fake.assert_dispatched("shop.tasks.add", lambda payload: payload["args"] == [1])

    def test_whatever_django_takes_for_json(self):
        given = [Colour.RED, Size.LARGE, mark_safe("<b>"), {1: 2, Colour.RED: (b"a",)}, 2**70]
        plain = ["red", 3, "<b>", {"1": 2, "red": ["a"]}, 2**70]
        result = run(tasks.echo.using(priority=Size.LARGE, queue_name=Colour.RED), given)

        assert (result.args, result.return_value) == ([plain], plain)
        assert (result.task.priority, result.task.queue_name) == (3, "red")

    def test_a_value_that_cannot_be_stored_is_a_failure(self):
        for kind, error in [
            ("large", ResultNotStored),
            ("nan", ResultNotStored),
            ("object", TypeError),
        ]:
            with self.subTest(kind):
                result = run(tasks.return_unstorable, kind)

                assert (result.status, result.errors[0].exception_class) == ("FAILED", error)
                assert signals(result)[2:] == [("FAILED", error.__name__)]

    def test_errors_are_named_as_djangos_backend_names_them(self):
        for how in [
            *("builtin from ours", "ours from builtin", "quoting another", "with no message"),
            *("group", "own group", "from a group", "syntax"),
        ]:
            with self.subTest(how):
                [djangos] = tasks.fail.using(backend="djangos").enqueue(how).errors
                [ours] = run(tasks.fail, how).errors

                assert ours.exception_class is djangos.exception_class

    @override_settings(USE_TZ=False, TIME_ZONE="Asia/Tokyo")
    def test_times_are_naive_if_djangos_are(self):
        before = timezone.now()
        result = run(tasks.add.using(run_after=before - timedelta(minutes=1)), 1)

        assert before <= result.enqueued_at <= result.started_at <= result.finished_at
        assert result.finished_at < before + timedelta(hours=1)

    def test_enqueue_gives_what_get_result_does(self):
        task = tasks.add.using(priority=7, run_after=timezone.now() + timedelta(days=1))
        result = task.enqueue((Colour.RED,), right={1: 2})

        assert result == task.get_result(result.id)

    def test_a_unique_task_gives_its_twin(self):
        task = tasks.add.using(backend="unique")

        assert task.enqueue(1) == task.enqueue(1) != task.enqueue(2)
