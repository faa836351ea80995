"""Metrics come from sums that workers keep, and outlive the jobs they describe."""

import csv
import json
import random
import time
from contextlib import closing

import pytest

from harness.databases import connect, run_sql
from harness.waiting import wait_until
from queuety import DatabaseUnavailable, Defer, OptionError
from queuety.cli import main
from queuety.jobs.metrics import AttemptStats
from queuety.store.db.database import Database
from queuety.store.queries import metrics


@pytest.fixture
def app(app):
    @app.handler("nap", max_attempts=1)
    def nap(payload):
        time.sleep(payload.get("seconds", 0))
        if payload.get("fail"):
            raise ValueError("as asked")

    return app


def naps(app, count, queue="default", **payload):
    app.batch({"handler": "nap", "payload": payload, "queue": queue} for _ in range(count))


def test_counts_and_failure_rates_by_handler_and_queue(app):
    app.register("other", lambda payload: None)
    naps(app, 5)
    naps(app, 1, "mail")
    naps(app, 2, "mail", fail=True)
    app.dispatch("other")
    app.flush()
    rows = [(m.handler, m.count, m.failed, m.failure_rate) for m in app.metrics()]
    assert rows == [("nap", 8, 2, 0.25), ("other", 1, 0, 0)]
    assert [(m.count, m.failed) for m in app.metrics(queue="mail")] == [(3, 2)]
    minutes = app.activity(10, queue="mail")
    assert len(minutes) == 11
    assert (sum(m.completed for m in minutes), sum(m.failed for m in minutes)) == (1, 2)


def test_durations_and_waits(app, advance):
    naps(app, 8)
    naps(app, 2, seconds=0.05)
    advance(app, 300)
    app.flush()
    [nap] = app.metrics()
    assert nap.median < nap.p95 <= nap.slowest and nap.p95 > 0.047
    assert nap.total_seconds >= 0.1 and 300 <= nap.mean_wait < 360
    assert all(300 <= m.mean_wait < 360 for m in app.activity() if m.completed)
    assert app.activity()[0].mean_wait is None


def test_percentiles_are_within_five_percent_however_tallies_are_merged():
    chance, total = random.Random(8), AttemptStats()
    seconds = [chance.lognormvariate(-3, 2) for _ in range(2000)]
    for start in range(0, 2000, 37):
        part = AttemptStats()
        part.add_attempts(seconds[start : start + 37], 0, failed=False)
        total.add(part)
    for percent in (1, 50, 95, 100):
        exact = sorted(seconds)[20 * percent - 1]
        assert total.percentile(percent) == pytest.approx(exact, rel=0.05)


def test_a_deferral_is_not_an_attempt(app):
    @app.handler("later")
    def later(payload):
        raise Defer(100)

    app.dispatch("later")
    app.flush()
    assert app.metrics() == []


def test_flushes_add_up_outlive_a_purge_and_leave_the_window(app, advance):
    for _ in range(2):
        naps(app, 3)
        app.flush()
        advance(app, 600)
    app.purge(0)
    assert [[m.count for m in app.metrics(minutes)] for minutes in (60, 15, 5)] == [[6], [3], []]


def test_old_sums_go_after_the_retention(app, advance):
    for days, total in [(0, 1), (6, 2), (2, 2)]:
        advance(app, days * 86400)
        naps(app, 1)
        app.flush()
        assert app.metrics(minutes=30 * 1440)[0].count == total


@pytest.mark.databases("postgresql", "mysql")
def test_purging_old_sums_waits_for_no_other_worker(app, database_url):
    def row(minute, source):
        values = f"{minute}, {source}, 'default', 'nap', 1, 0, 0, 0, 0, '{{}}'"
        return f"INSERT INTO queuety_rollups VALUES ({values})"

    app.migrate()
    run_sql(database_url, row(1, 1), row(1, 2))
    naps(app, 3)
    with closing(connect(database_url)) as frozen:
        frozen.cursor().execute(row(int(time.time() // 60), 3))
        app.flush()
        assert [m.count for m in app.metrics()] == [3]
        assert run_sql(database_url, "SELECT COUNT(*) FROM queuety_rollups WHERE minute = 1") == [
            (0,)
        ]


def test_a_save_whose_commit_went_unheard_is_not_counted_twice(app, monkeypatch):
    write, save, saves, unheard = Database.write, metrics.save, [], []

    def write_and_hang_up(store, change, *args, **kwargs):
        result = write(store, change, *args, **kwargs)
        if saves and not unheard and change.__name__ == "_write":
            unheard.append(True)
            raise DatabaseUnavailable("the connection broke during COMMIT")
        return result

    monkeypatch.setattr(metrics, "save", lambda *args: saves.append(save(*args)))
    monkeypatch.setattr(Database, "write", write_and_hang_up)
    app.register("wait", lambda payload: wait_until(lambda: len(saves) > 1))
    naps(app, 3)
    app.dispatch("wait")
    app.flush()
    assert unheard
    assert [(m.handler, m.count) for m in app.metrics()] == [("nap", 3), ("wait", 1)]


@pytest.mark.parametrize("minutes", [0, -1, 1.5, "60", 10**7])
def test_bad_minutes_are_refused(app, minutes):
    with pytest.raises(OptionError, match="minutes"):
        app.metrics(minutes)


def test_the_command(app, database_url, capsys):
    def run(*flags):
        main(["metrics", "--database", database_url, *flags])
        return capsys.readouterr().out

    app.register("=SUM(A1)", lambda payload: None)
    app.dispatch("=SUM(A1)")
    naps(app, 3)
    naps(app, 1, fail=True)
    assert run("--minutes", "5") == "No job has run in the last 5 minutes.\n"
    app.flush()
    assert run().splitlines()[1].split()[:4] == ["nap", "4", "1", "25%"]
    assert json.loads(run("--format", "json"))[0]["failure_rate"] == 0.25
    assert run("--format", "csv").splitlines()[2].startswith("'=SUM(A1),1,0,")


def test_the_command_does_not_round_small_figures_to_nothing(app, database_url, capsys):
    stats = AttemptStats()
    stats.add_attempts([0.0002] * 2999, 0, failed=False)
    stats.add_attempts([0.0002], 0, failed=True)
    app._core.store.write(
        lambda tx: metrics.save(tx, 1, {(metrics.this_minute(tx), "default", "nap"): stats})
    )
    main(["metrics", "--database", database_url])
    assert "nap 3000 1 <0.1% <1 ms <1 ms 0 ms" in " ".join(capsys.readouterr().out.split())
    main(["metrics", "--database", database_url, "--format", "csv"])
    [row] = csv.DictReader(capsys.readouterr().out.splitlines())
    assert float(row["failure_rate"]) == 1 / 3000
    assert float(row["median"]) == pytest.approx(0.0002, rel=0.05)
