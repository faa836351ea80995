from dataclasses import dataclass

from queuety import Job, Priority
from tests.limits.limited_jobs import Named

HOUR = 3600


def limited(app, name, most=1, **options):
    return app.dispatch(Named(name), rate_limit=(most, HOUR), **options)


def test_the_window_slides(app, advance, ran):
    limited(app, 0, 2)
    app.flush()
    advance(app, HOUR / 2)
    waiting = [limited(app, number, 2) for number in range(1, 5)]

    runs = [app.flush()]
    assert app.job(waiting[1]).attempts == 0
    assert f"the rate limit '{__package__}.limited_jobs.Named'" in app.job(waiting[1]).waiting_for
    for _ in range(3):
        advance(app, HOUR / 2 + 1)
        runs.append(app.flush())

    assert runs == [1, 1, 1, 1]  # fixed windows would let two through at once
    assert ran() == [0, 1, 2, 3, 4]


@dataclass
class Declared(Job):
    rate_limit = (2, HOUR)

    def handle(self):
        pass


class Configured:
    def config(self):
        return {"rate_limit": (3, HOUR)}

    def handle(self, payload):
        pass


def test_a_class_and_a_handler_each_declare_their_own(app, make_app):
    app.register("configured", Configured)
    stranger = make_app()
    for _ in range(5):
        app.dispatch(Declared())
        stranger.dispatch("configured")

    assert app.flush() == 5
    assert [(found.limit, found.used, found.waiting) for found in app.limits()] == [
        (3, 3, 2),
        (2, 2, 3),
    ]


def test_held_jobs_start_by_priority_then_id_and_delay_no_others(app, advance, ran):
    limited(app, "first")
    app.flush()
    for name, priority in [("low", 0), ("normal", 1), ("high", 2), ("later high", 2)]:
        limited(app, name, priority=priority, queue=f"queue {len(name) % 2}")
    app.dispatch(Named("free"), priority=Priority.LOW)
    app.dispatch(Named("other key"), rate_limit=(1, HOUR, "other"), priority=Priority.LOW)

    for _ in range(5):
        app.flush()
        advance(app, HOUR + 1)

    assert ran() == ["first", "free", "other key", "high", "later high", "normal", "low"]


def test_a_large_batch_behind_a_full_window_stands_in_nobodys_way(app, advance, ran):
    app.batch(app.pending(Named(number)).rate_limit(40, HOUR) for number in range(2500))
    app.dispatch(Named("free"))

    assert app.flush() == 41
    advance(app, HOUR + 1)
    assert app.flush() == 40
    assert [name for name in ran() if name != "free"] == list(range(80))
    assert app.limits()[0].waiting == 2420


def test_a_line_goes_on_when_its_head_is_cancelled_or_deleted(app, ran):
    ids = app.batch(app.pending(Named(number)).rate_limit(1, HOUR) for number in range(4))
    app.cancel(ids[0])
    app.delete(ids[1])

    app.flush()

    assert ran() == [2]


def test_a_line_goes_on_when_nobody_knows_its_heads_handler(app, ran):
    app.batch(app.pending(job).rate_limit(5, HOUR, "api") for job in ["unknown", Named("known")])

    app.flush()

    assert ran() == ["known"]


def test_a_paused_queue_keeps_no_room_and_goes_on_when_resumed(app, advance, ran):
    limited(app, "first")
    limited(app, "paused", queue="paused")
    limited(app, "also paused", queue="paused")
    limited(app, "moving")
    app.flush()
    app.pause("paused")

    for _ in range(3):
        advance(app, HOUR + 1)
        app.flush()
        app.resume("paused")

    assert ran() == ["first", "moving", "paused", "also paused"]


def test_spent_counters_leave_nothing_behind(app, advance, rows_kept):
    for key in range(600):
        app.limiter(key, 5, 600).acquire()
    app.batch(
        app.pending(Declared()).rate_limit(5, 600, f"k{key}").concurrency_group(f"g{key}", 1)
        for key in range(20)
    )
    assert app.flush() == 20
    assert len(app.limits()) == 620

    advance(app, 601)
    assert app.limits() == []
    app.flush()

    assert rows_kept(app) == 0
