"""What fuzzing has found, kept as plain tests."""

from datetime import datetime, time, timedelta, timezone
from decimal import Decimal
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

import pytest

from queuety import ConfigurationError, DatabaseError, OptionError, PayloadError, Queuety
from queuety.celery import Celery
from queuety.jobs.policy import decode_policy
from tests.fuzz.test_codec import job_class
from tests.jobs.test_payloads import Colour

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


@pytest.mark.parametrize(
    "moment",
    [time(1, fold=1), time(1, tzinfo=ZoneInfo("Europe/Warsaw")), datetime(2030, 1, 1, fold=1)],
    ids=repr,
)
def test_a_time_keeps_its_fold_and_zone_as_a_key_and_in_a_set(queue, moment):
    cls = type(moment)
    for annotation, value in [(dict[cls, int], {moment: 1, cls.max: 2}), (set[cls], {moment})]:
        assert repr(queue.dispatch_sync(job_class(annotation)(value)).field) == repr(value)


@pytest.mark.parametrize(
    ("naive", "minutes"), [(datetime(2030, 1, 1), 0), (time(0), 0), (time(0), 47)], ids=repr
)
def test_an_offset_that_would_lose_its_microseconds_is_refused(queue, naive, minutes):
    moment = naive.replace(tzinfo=timezone(timedelta(minutes=minutes, microseconds=1)))
    with pytest.raises(PayloadError, match="under a second"):
        queue.dispatch(job_class(type(naive))(moment))


def test_a_mysql_host_with_a_stray_bracket_is_named(passwords):
    with pytest.raises(ConfigurationError, match="bad host or port"):
        Queuety("mysql://p[::1]/db").stats()


def test_an_int_in_a_union_with_float_comes_back_as_that_float(queue):
    assert repr(queue.dispatch_sync(job_class(dict[str, Any] | float)(0)).field) == "0.0"


def test_a_huge_number_is_refused_beside_an_enum_in_a_union(queue):
    with pytest.raises(PayloadError):
        queue.dispatch(job_class(tuple[Colour, ...] | list[int])([HUGE]))


def test_a_url_must_be_utf_8():
    with pytest.raises(ConfigurationError, match="not UTF-8"):
        Queuety("postgresql://\udc80ann@localhost/db")


def test_a_path_must_be_one_that_the_system_can_spell():
    with pytest.raises(ConfigurationError, match="a path that cannot be followed"):
        Queuety("\ud800.db")


def test_a_percent_sign_that_spells_no_character_is_named(passwords):
    url = "postgresql://ann:50%db@localhost/db"
    with Queuety(url) as app, pytest.raises(DatabaseError, match="write a % as %25"):
        app.stats()


def test_a_cron_expression_with_a_huge_number_is_refused(queue):
    with pytest.raises(OptionError, match="is not a cron expression"):
        queue.add_schedule("name", "mirror", cron=f"{'9' * 5000} * * * *")


@pytest.mark.parametrize("value", [HUGE, [HUGE], Decimal("sNaN")], ids=["huge", "list", "NaN"])
def test_a_number_that_cannot_be_printed_or_compared_is_no_flag(value):
    with pytest.raises(ConfigurationError, match="auto_migrate"):
        Queuety(auto_migrate=value)


def test_a_chunk_key_may_have_bytes_that_are_not_utf_8(queue):
    chunks = []
    queue.register("gather", chunks.append, chunk_size=2)
    for number, key in enumerate(["\udc80", "\udc81"] * 2):
        queue.dispatch("gather", {"number": number}, chunk_key=key)

    queue.flush()

    assert [[each["number"] for each in chunk] for chunk in chunks] == [[0, 2], [1, 3]]
