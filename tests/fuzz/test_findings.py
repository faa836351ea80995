"""What fuzzing has found, kept as plain tests."""

from datetime import datetime
from urllib.parse import quote
from zoneinfo import ZoneInfo

import pytest

from queuety import ConfigurationError, DatabaseError, OptionError, PayloadError, Queuety
from queuety.celery import Celery
from queuety.jobs.policy import decode_policy
from tests.fuzz.test_codec import job_class

HUGE = 10**5000  # Python refuses to print it
NESTED = "[" * 100_000


@pytest.mark.parametrize(
    "call",
    [
        lambda app: app.dispatch("mirror", priority=HUGE),
        lambda app: app.dispatch("mirror", unique=HUGE),
        lambda app: app.jobs(search=HUGE),
        lambda app: app.add_schedule("name", "mirror", cron="@daily", timezone=HUGE),
    ],
)
def test_a_number_too_long_to_print_is_refused(queue, call):
    with pytest.raises(OptionError, match=r"must be .* digits"):
        call(queue)


def test_a_celery_argument_with_such_a_key_is_refused(queue):
    with pytest.raises(PayloadError, match="cannot be stored"):
        Celery(set_as_current=False).send_task("mirror", [{HUGE: 1}])


def test_a_celery_queue_must_be_text(queue):
    with pytest.raises(OptionError, match="queue"):
        Celery(set_as_current=False).send_task("mirror", queue=5)


def test_a_variable_nested_too_deeply_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("QUEUETY_RETRY_BACKOFF", NESTED)
    with pytest.raises(ConfigurationError, match="retry_backoff"):
        Queuety()


def test_a_stored_policy_nested_too_deeply_counts_as_damaged():
    assert decode_policy(f'{{"newer":{NESTED}').damage


def test_a_mysql_scheme_must_be_a_name():
    with pytest.raises(ConfigurationError, match="has the scheme"):
        Queuety("mysql+a.b://localhost/db")


def test_a_mysql_password_outside_latin_1_is_sent_as_utf_8(passwords):
    url = f"mysql://ann:{quote('hasło')}@localhost/db"
    with Queuety(url) as app, pytest.raises(DatabaseError, match="Access denied"):
        app.stats()
    assert passwords.pop() == "hasło".encode()


def test_a_fold_is_kept_where_the_clock_does_not_repeat(queue):
    moment = datetime(2030, 1, 1, fold=1, tzinfo=ZoneInfo("Europe/Warsaw"))
    assert queue.dispatch_sync(job_class(datetime)(moment)).field.fold == 1
