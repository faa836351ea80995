"""Apps and tasks that each case makes for itself, and runs eagerly."""

import logging
from unittest import mock

import pytest
from celery import Celery, Task
from celery.app.log import TaskFormatter
from celery.exceptions import ImproperlyConfigured
from celery.utils.time import get_exponential_backoff_interval


def one():
    return 1


def make(**arguments):
    return Celery(set_as_current=False, broker="memory://", **arguments)


@pytest.fixture
def app():
    return make(changes={"task_always_eager": True})


def test_an_override_of_apply_async_that_passes_all_by_position(app):
    class Passing(Task[[], int]):
        def apply_async(self, args=None, kwargs=None, task_id=None, producer=None, **options):
            return super().apply_async(args, kwargs, "mine", producer, None, None, None, **options)

    task = app.task(one, name="passing", base=Passing)

    result = task.delay()
    assert (result.get(), result.id, result.name) == (1, "mine", "passing")
    assert (task.__qualname__, task.acks_late) == ("one", False)


def test_another_instance_of_a_registered_class(app):
    class Counting(app.Task):
        name = "counting"

        @classmethod
        def on_bound(cls, app):
            cls.start = 5

        def run(self):
            return self.start

    app.register_task(Counting())

    with mock.patch.object(Counting, "app", app):
        assert Counting().delay().get() == 5


def test_an_eager_caller_gets_a_hooks_error(app):
    task = app.task(one, name="hooked", on_success=lambda *_: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        task.delay()


def test_annotations(app):
    class Annotator:
        def annotate(self, task):
            return {"default_retry_delay": len(task.name)}

    by_name = {"*": {"max_retries": 1}, "noted": {"max_retries": 9, "rate_limit": "1/s"}}
    app.conf.task_annotations = [by_name]
    task = app.task(one, name="noted")
    assert (task.max_retries, task.rate_limit) == (1, "1/s")

    assert make(task_annotations=[Annotator()]).task(one, name="four").default_retry_delay == 4


def test_strict_typing():
    assert make(strict_typing=False).task(one, name="loose").typing is False


def test_the_settings_are_a_mapping(app):
    app.conf.broker_transport_options["visibility_timeout"] = 5
    app.conf.setdefault("colour", "red")
    app.conf.setdefault("colour", "blue")
    with mock.patch.dict(app.conf, task_eager_propagates=True):
        assert app.conf.task_eager_propagates

    assert (dict(app.conf)["colour"], app.conf.task_eager_propagates) == ("red", False)
    assert app.conf.task_always_eager


def test_settings_that_may_be_missing(monkeypatch):
    app = make()
    app.config_from_object("no_such_module", silent=True)
    assert app.now().utcoffset().total_seconds() == 0
    with pytest.raises(ImproperlyConfigured):
        app.config_from_envvar("SETTINGS_MODULE")

    monkeypatch.setenv("SETTINGS_MODULE", "proj.settings")
    app = make()
    app.config_from_envvar("SETTINGS_MODULE")
    assert app.conf.task_track_started


def test_a_caller_hears_that_the_app_is_configured():
    app = make()
    app.on_after_configure.connect(
        lambda source, **_: source.update(task_always_eager=True), weak=False
    )

    assert app.task(one, name="configured").delay().result == 1


def test_the_loader_imports_every_task():
    app = make(include=["proj.watched"])
    app.loader.import_default_modules()

    assert "proj.watched.audited" in app.tasks


def test_the_task_formatter(app):
    formatter = TaskFormatter("%(task_name)s %(task_id)s")

    @app.task(name="logs")
    def logs():
        return formatter.format(logging.makeLogRecord({})), app.current_task.name

    assert logs.apply(task_id="mine").get() == ("logs mine", "logs")
    assert formatter.format(logging.makeLogRecord({})) == "??? ???"


def test_the_backoff_interval():
    assert [get_exponential_backoff_interval(3, retries, 10) for retries in range(3)] == [3, 6, 10]
