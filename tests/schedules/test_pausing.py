import asyncio
from datetime import timedelta

import pytest

from queuety import ScheduleNotFound
from tests.schedules.test_schedules import Tick

DAY = 86400


@pytest.mark.parametrize("timing", [{"every": 60}, {"cron": "* * * * *"}], ids=["every", "cron"])
@pytest.mark.parametrize("how", ["schedule", "add_schedule"])
def test_a_paused_schedule_does_not_fire_or_catch_up(app, advance, how, timing):
    getattr(app, how)("sync", Tick(), **timing)
    app.pause_schedule("sync")
    advance(app, 630)

    assert app.flush() == 0
    [paused] = app.schedules()
    assert (paused.paused, paused.next_run_at) == (True, None)

    app.resume_schedule("sync")
    [resumed] = app.schedules()
    assert not resumed.paused
    assert resumed.next_run_at.timestamp() > app._core.store.read(lambda tx: tx.now) - 1
    advance(app, 60)
    assert app.flush() == 1


def test_an_interval_keeps_its_beat_through_a_pause(app, advance):
    app.add_schedule("sync", Tick(), every=60)
    first = app.schedules()[0].next_run_at
    asyncio.run(app.apause_schedule("sync"))
    advance(app, 630)
    asyncio.run(app.aresume_schedule("sync"))

    assert app.flush() == 0
    assert abs(app.schedules()[0].next_run_at - first - timedelta(seconds=600)).total_seconds() < 1


def test_a_pause_survives_a_purge_and_a_deploy_that_changes_the_schedule(make_app, advance):
    old, operator, new = make_app(), make_app(), make_app()
    old.schedule("sync", Tick("old"), every=60)
    old.flush()
    operator.pause_schedule("sync")

    for app in (operator, new):
        advance(app, 90 * DAY)
    operator.purge()
    new.schedule("sync", Tick("new"), every=30)
    advance(new, 100)

    assert new.flush() == 0
    assert [(one.every, one.paused) for one in new.schedules()] == [(30, True)]


def test_a_paused_schedule_can_be_replaced_and_run_by_hand(app):
    app.add_schedule("sync", Tick("old"), every=60)
    app.pause_schedule("sync")
    app.add_schedule("sync", Tick("new"), every=30)
    job = app.run_schedule("sync")

    assert app.job(job.id).payload == {"text": "new"}
    assert app.schedules()[0].paused


def test_resuming_a_schedule_that_is_not_paused_keeps_the_tick_that_it_owes(app, advance):
    app.add_schedule("sync", Tick(), every=60)
    advance(app, 61)
    app.resume_schedule("sync")

    assert app.flush() == 1


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("call", ["pause_schedule", "resume_schedule"])
def test_an_unknown_schedule_is_named(app, call):
    with pytest.raises(ScheduleNotFound, match="'nightly'"):
        getattr(app, call)("nightly")
