"""The database's clock decides, whatever the workers' clocks and the sessions' time zones say."""

import time
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from harness.databases import run_sql
from harness.waiting import wait_until
from queuety import Queuety
from tests.store.store_jobs import Echo, Hold

pytestmark = pytest.mark.databases("postgresql", "mysql")

STALE_TIMEOUT = 4


def in_zone(kind, url, offset):
    if kind == "postgresql":
        return f"{url}?options={quote(f'-c timezone=UTC{offset}')}"
    return f"{url}?init_command=" + quote(f"SET time_zone = '{offset}'")


def test_wrong_clocks_run_nothing_early_and_steal_nothing(
    database_kind, database_url, start_worker, diary, monkeypatch
):
    def start(skew, offset):
        monkeypatch.setenv("TEST_CLOCK_SKEW", str(skew))
        url = in_zone(database_kind, database_url, offset)
        start_worker("tests.databases.skewed_clock", database_url=url, stale_timeout=STALE_TIMEOUT)

    def shortest_life():
        query = "SELECT COUNT(*), MIN(seen_at - started_at) FROM queuety_workers"
        [(workers, seconds)] = run_sql(database_url, query)
        return seconds if workers == 2 else 0

    with Queuety(in_zone(database_kind, database_url, "+05:30")) as app:
        start(-600, "-09:00")
        held = app.dispatch(Hold())
        diary.wait_for("holding")
        later = [
            app.dispatch(Echo("early"), delay=300),
            app.dispatch(Echo("early"), delay=datetime.now(UTC) + timedelta(seconds=300)),
        ]
        start(+600, "+09:00")

        assert app.dispatch(Echo("soon"), delay=0.2).result(timeout=60) == "soon"
        wait_until(lambda: shortest_life() > 1.5 * STALE_TIMEOUT)
        diary.signal("go")

        assert held.result(timeout=60) == "xx"
        assert app.job(held).attempts == 1
        assert [job.status() for job in later] == ["pending", "pending"]
        assert app.job(held).finished_at.timestamp() == pytest.approx(time.time(), abs=120)
