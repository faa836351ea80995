import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from harness.databases import run_sql
from harness.waiting import wait_until
from queuety import Job, OptionError, PayloadError, Queuety, ScheduleNotFound
from queuety.schedules.timing import check_timing

HOUR = 3600
WARSAW = ZoneInfo("Europe/Warsaw")


@dataclass
class Tick(Job):
    text: str = ""

    def handle(self):
        pass


@pytest.fixture
def set_clock(advance):
    def set_clock(app, moment):
        advance(app, moment.timestamp() - time.time() - app._core.clock_offset)

    return set_clock


def test_an_interval_keeps_its_beat_and_fires_once_after_downtime(app, advance):
    app.schedule("sync", Tick(), every=timedelta(minutes=5))
    assert app.flush() == 0
    first = app.schedules()[0].next_run_at

    advance(app, 400)
    assert (app.flush(), app.flush()) == (1, 0)
    advance(app, 3000)
    assert (app.flush(), app.flush()) == (1, 0)
    [record] = app.schedules()
    assert (record.next_run_at - first).total_seconds() == pytest.approx(3300)
    assert (record.last_job_id, record.in_code, record.active) == (app.jobs()[0].id, True, True)


def test_ticks_count_from_the_declaration_and_take_a_later_handlers_options(app, advance):
    app.schedule("sync", "sync", {"full": False}, every=60, priority="high")
    app.register("sync", lambda payload: payload, queue="inventory", priority="low")
    advance(app, 61)
    app.flush()

    [job] = app.jobs()
    assert (job.queue, job.priority, job.result) == ("inventory", 2, {"full": False})


@pytest.mark.databases("sqlite")
def test_six_fields_begin_with_the_seconds(app, set_clock):
    set_clock(app, datetime(2031, 1, 1, tzinfo=UTC))
    app.schedule("precise", Tick(), cron="15 30 2 * * *")
    app.flush()

    assert app.schedules()[0].next_run_at == datetime(2031, 1, 1, 2, 30, 15, tzinfo=UTC)


@pytest.mark.parametrize("day", [datetime(2031, 3, 30), datetime(2031, 10, 26)], ids=str)
def test_clock_changes_neither_skip_nor_double_a_tick(app, set_clock, day):
    start = day.replace(tzinfo=WARSAW).astimezone(UTC) + timedelta(minutes=1)
    set_clock(app, start)
    for cron in ("0 * * * *", "30 1 * * *", "30 2 * * *"):
        app.schedule(cron, Tick(cron), cron=cron, timezone="Europe/Warsaw")
    for half_hours in range(1, 11):
        set_clock(app, start + timedelta(minutes=30 * half_hours))
        app.flush()

    fired = [job.payload["text"] for job in app.jobs()]
    assert sorted(fired) == ["0 * * * *"] * 5 + ["30 1 * * *", "30 2 * * *"]
    tomorrow = [one.next_run_at.astimezone(WARSAW) for one in app.schedules()[1:]]
    assert [(one.day - day.day, one.hour) for one in tomorrow] == [(1, 1), (1, 2)]


@pytest.mark.parametrize("zone", ["Europe/Warsaw", "America/New_York", "America/Santiago"])
def test_a_year_of_ticks_from_wherever_a_worker_happens_to_look(zone):
    def ticks(cron, lateness):
        timing, moment = check_timing(cron, None, zone, "allow"), start
        while (tick := timing.tick_after(moment)) < start + 365 * 24 * HOUR:
            yield tick
            moment = tick + lateness

    start = datetime(2031, 1, 1, tzinfo=ZoneInfo(zone)).timestamp() + 1
    assert {later - tick for tick, later in pairwise(ticks("0 * * * *", 1))} == {HOUR}
    for cron in ("30 1 * * *", "30 2 * * *", "30 23 * * *"):
        for lateness in (1, 2400):  # the second lands in a repeated hour
            days = [datetime.fromtimestamp(t, ZoneInfo(zone)).date() for t in ticks(cron, lateness)]
            assert len(days) == len(set(days)) == 365


@pytest.mark.parametrize(
    ("overlap", "while_busy", "afterwards"), [("allow", 3, 3), ("skip", 1, 1), ("buffer", 1, 2)]
)
def test_overlap(app, advance, overlap, while_busy, afterwards):
    app.schedule("slow", Tick(), every=60, overlap=overlap, queue="busy")
    for _ in range(3):
        advance(app, 60)
        app.flush("default")
    assert len(app.jobs()) == while_busy

    app.flush()
    assert app.stats()["completed"] == len(app.jobs()) == afterwards


def test_only_those_who_declare_a_schedule_fire_it_and_nobody_deletes_it(make_app, advance):
    old, new = make_app(), make_app()
    new.schedule("added by the deploy", Tick(), every=60)
    new.flush()
    advance(old, 61)
    advance(new, 61)

    assert old.flush() == 0
    assert [(one.active, one.next_run_at) for one in old.schedules()] == [(False, None)]
    assert new.flush() == 1
    old.purge()
    with pytest.raises(OptionError, match="declared in a worker's code"):
        old.remove_schedule("added by the deploy")
    advance(old, 8 * 86400)
    old.purge()
    assert old.schedules() == []


def test_old_and_new_code_make_one_job_of_a_tick(make_app, set_clock):
    old, new, noon = make_app(), make_app(), datetime(2031, 5, 1, 12, 1, tzinfo=UTC)
    for app, text, overlap in ((old, "old", "allow"), (new, "new", "skip")):
        set_clock(app, noon)
        app.schedule("hourly", Tick(text), cron="@hourly", overlap=overlap)
    for hours, apps in enumerate([(old, new), (new, old), (old, new)]):
        for app in apps:
            set_clock(app, noon + timedelta(hours=hours))
            app.flush()

    assert [job.payload["text"] for job in old.jobs()[::-1]] == ["new", "old"]


def test_a_changed_expression_does_not_catch_up_on_its_past(make_app, set_clock):
    old, new, day = make_app(), make_app(), datetime(2031, 5, 1, tzinfo=UTC)
    set_clock(old, day.replace(hour=3))
    old.schedule("nightly", Tick(), cron="0 2 * * *")
    old.flush()
    set_clock(new, day.replace(hour=12))
    new.schedule("nightly", Tick(), cron="0 9 * * *")

    assert new.flush() == 0
    assert new.schedules()[0].next_run_at == day.replace(day=2, hour=9)


def test_an_added_schedule_is_anybodys_until_it_is_removed(app, make_app, advance):
    make_app().add_schedule("report", Tick("old"), every=60)
    make_app().add_schedule("report", Tick("new"), every=60)
    advance(app, 30 * 86400)
    app.purge()

    assert app.flush() == 1
    assert app.job(app.run_schedule("report")).payload == {"text": "new"}
    app.remove_schedule("report")
    with pytest.raises(ScheduleNotFound, match="no schedule 'report'"):
        app.run_schedule("report")


def test_a_zone_that_this_machine_lacks_stops_no_listing_and_can_be_replaced(
    app, database_url, caplog
):
    app.add_schedule("nightly", Tick(), cron="30 2 * * *", timezone=WARSAW)
    run_sql(database_url, "UPDATE queuety_schedules SET timing = REPLACE(timing, 'Europe', 'Mars')")

    assert app.flush() == 0
    assert "The time zone of schedule 'nightly' is unknown here" in caplog.text
    assert [(one.timezone, one.next_run_at) for one in app.schedules()] == [("Mars/Warsaw", None)]

    app.schedule("nightly", Tick(), cron="30 2 * * *")
    app.flush()
    assert [(one.timezone, one.active) for one in app.schedules()] == [("UTC", True)]


def test_a_schedule_in_code_can_be_listed_and_run_before_any_worker_starts(app):
    app.schedule("nightly", Tick(), cron="30 2 * * *", timezone=WARSAW)

    assert [(one.timezone, one.active) for one in app.schedules()] == [("Europe/Warsaw", False)]
    assert app.run_schedule("nightly").id == app.schedules()[0].last_job_id


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either cron or every"),
        ({"cron": "* * * * *", "every": 1}, "not both"),
        ({"cron": "61 * * * *"}, "not a cron expression: bad minute"),
        ({"cron": "* * *"}, "wrong number of fields"),
        ({"cron": "0 0 30 2 *"}, "bad day-of-month"),
        ({"cron": "0 0 */20 * 1L"}, "matches no date"),
        ({"cron": 5}, "cron must be text"),
        ({"every": 0}, "more than zero"),
        ({"cron": "@daily", "timezone": "Mars/Olympus"}, "timezone must be"),
        ({"cron": "@daily", "timezone": "Europe"}, "timezone must be"),
        ({"every": 1, "overlap": "queue"}, "one of allow, skip, buffer"),
        ({"every": 1, "delay": 1}, "unknown option 'delay'"),
        ({"every": 1, "payload": {"at": object()}}, "payload"),
        ({"every": 2}, "declared already"),
    ],
)
def test_a_bad_schedule_is_refused_where_it_is_declared(tmp_path, options, message):
    with Queuety(tmp_path / "queue.db") as app:
        app.schedule("sync", "sync", every=1)
        app.schedule("sync", "sync", every=1)
        with pytest.raises((OptionError, PayloadError), match=message):
            app.schedule("sync", "sync", **options)

    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_three_restarting_workers_make_one_job_a_tick(app, start_worker):
    def wait_for_jobs(count):
        wait_until(lambda: len(app.jobs()) >= count)

    app.migrate()
    workers = [start_worker("tests.schedules.ticking_app") for _ in range(3)]
    for turn in range(4):
        wait_for_jobs(len(app.jobs()) + 1)
        workers[turn % 3].kill()
        workers[turn % 3] = start_worker("tests.schedules.ticking_app")
    wait_for_jobs(len(app.jobs()) + 2)

    seconds = [int(job.created_at.timestamp()) for job in app.jobs()]
    assert len(set(seconds)) == len(seconds)
