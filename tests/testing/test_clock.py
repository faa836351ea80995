from datetime import UTC, datetime, timedelta

import pytest

from queuety import OptionError, Queuety
from queuety.testing import Clock, scratch_database
from tests.testing.mail_jobs import SendEmail, Tidy


def test_a_delay_and_a_backoff_pass_without_sleep(app):
    clock = Clock(app)
    job = app.dispatch(SendEmail("ada"), delay=timedelta(days=1), backoff=600)
    assert app.flush() == 0

    clock.advance(timedelta(days=1))
    assert app.flush() == 1
    clock.advance(300)
    assert app.flush() == 0
    clock.advance(300)
    assert app.flush() == 1
    assert app.job(job).attempts == 2


def test_a_schedule_fires_by_the_moved_clock(app):
    app.schedule("nightly", Tidy(), cron="30 2 * * *")
    clock = Clock(app)
    clock.move_to(datetime(2040, 1, 1, 2, 0, tzinfo=UTC))
    app.flush()
    before = len(app.jobs())

    clock.advance(timedelta(minutes=20))
    assert app.flush() == 0
    clock.advance(timedelta(minutes=20))
    assert app.flush() == 1
    assert len(app.jobs()) == before + 1
    assert app.jobs()[0].created_at.date() == clock.now().date()


def test_a_schedule_fires_by_a_clock_that_was_moved_back(app):
    app.schedule("nightly", Tidy(), cron="30 2 * * *")
    clock = Clock(app)
    clock.move_to(datetime(2020, 1, 1, 2, 0, tzinfo=UTC))
    assert app.flush() == 0

    clock.advance(timedelta(hours=1))
    assert app.flush() == 1


def test_a_scratch_database_owes_no_tick_from_before_it(tmp_path):
    with Queuety(tmp_path / "real.db") as app:
        app.schedule("sync", Tidy(), every=300)
        Clock(app).advance(400)  # as when a long suite imported the app at its start
        with scratch_database(app):
            assert app.flush() == 0
            Clock(app).advance(300)
            assert app.flush() == 1

        assert app.flush() == 1


def test_a_scratch_database_lasts_for_its_block(tmp_path):
    with Queuety(tmp_path / "real.db", auto_migrate=False) as app:
        with scratch_database(app):
            Clock(app).advance(86400)
            Tidy.dispatch()
            assert app.flush() == 1
            with pytest.raises(OptionError, match="time zone"):
                Clock(app).move_to(datetime(2040, 1, 1))

        assert list(tmp_path.iterdir()) == []
        assert "real.db" in repr(app)
        assert Clock(app).now() <= datetime.now(UTC)
