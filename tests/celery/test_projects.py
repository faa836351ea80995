import json

import pytest

from harness.waiting import wait_until
from tests.integrations.conftest import django_database

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
INTEGRATION = "queuety.integrations.django"
CASES = "pytest -q --tb=short -p no:django -p no:queuety -o python_files=*.py"


def test_the_cases_pass_under_celery(project, redis_url):
    plain = project("plain", is_moved=False, BROKER=redis_url, C_FORCE_ROOT="1")
    plain.start("celery --app proj.celery worker --concurrency 2 --queues celery,mail --beat")

    assert "skipped" not in plain.run(f"{CASES} cases")


def test_the_cases_pass_under_queuety(project, database_url):
    plain = project("plain", BROKER="redis://unused", QUEUETY_DATABASE_URL=database_url)
    plain.start("queuety work --app proj.celery --workers 2 --queue celery,mail")

    assert "skipped" not in plain.run(f"{CASES} cases")
    listed, later = [line for line in plain.log.read_text().splitlines() if "no effect" in line]
    assert listed.endswith("acks_late, broker_url, result_backend, worker_prefetch_multiplier")
    assert later.endswith("retry(priority=...), retry(retry_backoff=...)")


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_flask_factory(project, is_moved):
    assert "2 passed" in project("flask_site", is_moved).run(f"{CASES} cases.py")


@pytest.mark.parametrize(
    ("is_moved", "more_apps"), [(False, INTEGRATION), (True, ""), (True, INTEGRATION)]
)
def test_a_django_projects_own_tests(project, is_moved, more_apps, tmp_path):
    database = json.dumps(django_database(f"sqlite:///{tmp_path}/real.db"))
    site = project("django_site", is_moved, DATABASE=database, MORE_APPS=more_apps)

    assert "Ran 5 " in site.run("manage test shop.cases")
    assert not (tmp_path / "real.db").exists()


@pytest.mark.empty_database
def test_what_a_django_project_gains(project, database_url, app):
    site = project("django_site", DATABASE=json.dumps(django_database(database_url)))
    assert "Ran 7 " in site.run("manage test shop.moved_cases --noinput")

    site.run("manage migrate --run-syncdb")
    order = app.dispatch("shop.tasks.place", {"args": ["tea"]}, queue="orders")
    site.start("queuety work --app site_config.celery")

    assert order.result(60) == 1
    [nightly] = wait_until(app.schedules)
    assert (nightly.cron, nightly.timezone) == ("30 2 * * *", "Europe/Warsaw")
