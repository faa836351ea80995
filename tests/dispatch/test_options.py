"""Queues, priorities, delays, and whose word counts."""

from datetime import UTC, datetime, timedelta, timezone
from enum import Enum

import pytest

from queuety import Backoff, OptionError, Priority
from tests.jobs.samples import Broken, Echo, Note, job_count


class Opinionated(Broken):
    queue = "class"
    priority = Priority.LOW
    tries = 5
    backoff = 50


class Queue(str, Enum):  # noqa: UP042, because its str() is not its value
    MAIL = "mail"


def options_of(job):
    pause = (job.available_at - job.errors[0].at).total_seconds()
    return job.queue, job.priority, job.max_attempts, pause


def test_the_dispatch_beats_the_class_which_beats_the_settings(make_app):
    app = make_app(max_attempts=4, retry_backoff=40)
    said = {"queue": "said", "priority": Priority.HIGH, "max_attempts": 6, "backoff": 60}

    def saying(builder):
        return builder.on_queue("said").with_priority(2).max_attempts(6).backoff(60)

    by_settings = [app.dispatch(Broken())]
    by_class = [
        app.dispatch(Opinionated(), **dict.fromkeys(said)),
        app.chain([Opinionated()]).dispatch(),
        *app.batch([Opinionated(), {"handler": f"{__name__}.Opinionated"}]),
    ]
    by_dispatch = [
        app.dispatch(Opinionated(), **said),
        saying(app.pending(Opinionated())).dispatch(),
        saying(app.chain([Opinionated()])).dispatch(),
        *app.batch([saying(app.pending(Opinionated())), {"handler": Opinionated(), **said}]),
    ]
    app.flush()
    for jobs, expected in [
        (by_settings, ("default", Priority.NORMAL, 4, 40)),
        (by_class, ("class", Priority.LOW, 5, 50)),
        (by_dispatch, tuple(said.values())),
    ]:
        assert {options_of(app.job(job)) for job in jobs} == {expected}


def test_order_is_queues_as_listed_then_priority_then_age(app, diary):
    app.dispatch(Note("second queue"), queue="b", priority=Priority.URGENT)
    for event, priority in [("low", 0), ("old", None), ("high", "HIGH"), ("new", 1), ("top", 3)]:
        app.dispatch(Note(event), queue="a", priority=priority)
    app.dispatch(Note("unserved"))
    app.flush("a,b")
    assert diary.events() == ["top", "high", "old", "new", "low", "second queue"]


def test_queues_that_look_alike_are_distinct(app, diary):
    queues = ["Mail", "mail", "maíl", "mai\u0301l", "📬", "📭", "👩\u200d💻", 'it\'s 100% \\ "so"']
    for queue in queues:
        app.dispatch(Note(queue), queue=queue)
    app.pause("mail")
    assert [app.stats(queue)["pending"] for queue in queues] == [1] * len(queues)
    assert [[job.queue for job in app.jobs(queue=queue)] for queue in queues] == [
        [queue] for queue in queues
    ]
    assert [app.flush(queue) for queue in ("Mail", "mail", "📬")] == [1, 0, 1]
    app.flush()
    assert sorted(diary.events()) == sorted(set(queues) - {"mail"})


def test_the_longest_names_fit(app):
    name = "😀" * 191
    app.register(name, len)
    handle = app.dispatch(name, queue=name, concurrency_group=name, concurrency_limit=1)
    app.flush()
    job = app.job(handle)
    assert (job.handler, job.queue, job.status) == (name, name, "completed")


def test_an_enum_stands_for_its_text(app):
    first = app.dispatch(Echo(), queue=Queue.MAIL, unique=Queue.MAIL)
    assert app.job(first).queue == "mail"
    assert app.dispatch(Echo(), unique="mail") == first


def test_a_key_may_hold_any_text(app):
    keys = ["a\0b", "name-\udcff.txt", "k" * 10_000]
    app.batch(Echo.pending().unique(key).rate_limit(1, 60, key) for key in keys)
    assert app.flush() == len(keys)


def test_a_delayed_job_waits_for_its_time(app, advance):
    moment = datetime.now(timezone(timedelta(hours=-7))) + timedelta(hours=1)
    handles = [app.dispatch(Echo(), delay=delay) for delay in (3600, timedelta(hours=1), moment)]
    jobs = [app.job(handle) for handle in handles]
    assert jobs[0].available_at - jobs[0].created_at == timedelta(hours=1)
    assert jobs[2].available_at == moment and "delay" in jobs[2].waiting_for
    advance(app, 3500)
    assert app.flush() == 0
    advance(app, 101)
    assert app.flush() == 3


def test_a_time_that_has_passed_means_now(app):
    for delay in (0, datetime.now(UTC) - timedelta(days=1), datetime.fromtimestamp(0, UTC)):
        app.dispatch(Echo(), delay=delay)
    assert app.flush() == 3


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("queue", ["", " mail", "a,b", "*", "a\0", "a\n", "\ufeffa", "\ud800", "q" * 192, 1]),
        ("priority", [4, -1, "highest", True, 1.0]),
        ("delay", [-1, "5", float("nan"), 1e300, True, datetime(2030, 1, 1), timedelta.max]),
        ("delay", [datetime.max.replace(tzinfo=UTC), datetime.min.replace(tzinfo=UTC)]),
        ("max_attempts", [0, 1.5, "3", 2**31]),
        ("timeout", [-1, "30s", float("inf")]),
        ("backoff", ["often", [], [1, -1], {1}, b"5", Backoff(5, jitter=2), lambda n: n]),
        ("unique", ["", 1.5, ["a"]]),
        ("unique_for", [0, "1d"]),
        ("after", ["1", [None], 1.0]),
        ("rate_limit", [10, (10,), (0, 60), (10, 0), (10, 60, ""), "10/m"]),
        ("concurrency_group", ["", 1]),
        ("concurrency_limit", [0, 1]),
        ("cost_units", [0, 0.5]),
        ("tries", [3]),
    ],
)
def test_a_bad_option_is_refused_by_name(app, name, values):
    for value in values:
        with pytest.raises(OptionError, match=name):
            app.dispatch(Echo(), **{name: value})
    assert job_count(app) == 0
