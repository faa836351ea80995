"""Which app a class-level call uses."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from queuety import ConfigurationError, Job, Queuety
from tests.jobs.samples import Echo, job_count


class Spawn(Job):
    def handle(self):
        Echo.dispatch()


@pytest.fixture(autouse=True)
def _no_app_is_open(_no_other_apps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_only_open_app():
    Queuety("closed.db").close()
    with Queuety("open.db") as app:
        Echo.dispatch()
        assert job_count(app) == 1


def test_two_open_apps_are_refused_until_one_is_activated():
    with Queuety("a.db") as first, Queuety("b.db") as second:
        with first.activate():
            with second.activate():
                Echo.dispatch()
                Echo.dispatch()
            Echo.dispatch()
        with pytest.raises(ConfigurationError, match="activate"):
            Echo.dispatch()
        assert (job_count(first), job_count(second)) == (1, 2)


def test_the_app_that_runs_a_job_beats_the_activated_one():
    with Queuety("a.db") as running, Queuety("b.db") as activated, activated.activate():
        running.dispatch(Spawn())
        running.flush()
        running.dispatch_sync(Spawn())
        assert (job_count(running), job_count(activated)) == (3, 0)


def test_with_no_app_nothing_lands_in_a_stray_file(tmp_path):
    with pytest.raises(ConfigurationError, match="QUEUETY_DATABASE_URL"):
        Echo.dispatch()
    assert list(tmp_path.iterdir()) == []


def test_the_environments_database_serves_without_counting_as_an_open_app(tmp_path, monkeypatch):
    monkeypatch.setenv("QUEUETY_DATABASE_URL", str(tmp_path / "fallback.db"))
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(Echo.dispatch, range(8)))
    with Queuety("opened.db") as opened:
        Echo.dispatch()
        assert job_count(opened) == 1
    with Queuety() as fallback:
        assert job_count(fallback) == 8


def test_threads_share_an_app(make_app):
    app = make_app()
    with ThreadPoolExecutor(8) as threads:
        handles = list(threads.map(Echo.dispatch, range(40)))
    assert [app.job(handle).payload["value"] for handle in handles] == list(range(40))
