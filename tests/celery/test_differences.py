"""What the move adds, refuses, or does in its own way. Celery itself would not pass these."""

import logging
import subprocess
import sys
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from harness.waiting import wait_until
from queuety import (
    ConfigurationError,
    DatabaseUnavailable,
    OptionError,
    PayloadError,
    Priority,
    tagged,
)
from queuety.celery import Celery, chord, group, shared_task, signals
from queuety.celery.exceptions import Ignore, Reject, TaskRevokedError, WorkerLostError
from queuety.celery.result import AsyncResult
from queuety.celery.schedules import crontab
from queuety.testing import scratch_database
from tests.celery import worker_tasks

pytestmark = pytest.mark.slow

on_sqlite = pytest.mark.databases("sqlite")
broken = set()


@shared_task
def add(x, y=0):
    if x in broken:
        raise ValueError(x)
    return x + y


@shared_task
def total(numbers):
    return sum(numbers)


@shared_task(rate_limit="2/m", ignore_result=True)
def notify():
    return "sent"


@shared_task(bind=True, max_retries=1)
def retry_elsewhere(self):
    if not self.request.retries:
        raise self.retry(queue="slow")


@shared_task
def stop(how):
    raise {"ignore": Ignore, "reject": Reject}[how]


@shared_task
def spawn():
    return add.delay(1).id


@shared_task(time_limit=0.5)
def hang():
    while broken:
        time.sleep(0.01)


@shared_task(bind=True, time_limit=60)
def second_time(self):
    if not self.request.retries:
        raise self.retry(countdown=0)


@shared_task
def report(task_id):
    return task_id


class Refused(Exception):
    def __init__(self, *, status):
        self.status, self.socket = status, object()

    def __str__(self):
        return f"status {self.status}"


@shared_task
def refuse():
    raise Refused(status=404)


@pytest.fixture(autouse=True)
def celery():
    broken.clear()
    return Celery("test")


def test_celery_is_not_imported():
    script = "import sys, queuety.celery; print({'celery', 'kombu', 'django'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_with_no_database_a_dispatch_raises(tmp_path):
    script = "from queuety.celery import Celery; Celery().send_task('add')"
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)

    assert b"set QUEUETY_DATABASE_URL" in ran.stderr
    assert not list(tmp_path.iterdir())


@on_sqlite
def test_a_task_is_a_job_with_no_time_limit_or_tags(app, advance):
    result = add.apply_async((1, 2), headers={"tenant": 7})

    [job] = app.jobs()
    assert (job.handler, job.queue, job.payload["args"], job.tags) == (
        add.name,
        "default",
        [1, 2],
        {},
    )
    assert app.flush() == 1
    assert AsyncResult(result.id).get(0) == 3
    assert AsyncResult("0" * 8 + result.id[8:]).state == "PENDING"


@on_sqlite
def test_a_fake_records_tasks(app):
    with app.fake() as fake:
        add.delay(1)

    fake.assert_dispatched(add.name)


@on_sqlite
def test_a_child_inherits_tags_but_not_its_parents_id(app):
    with tagged(tenant=7):
        spawn.apply_async(task_id="mine")
    app.flush()

    assert [job.tags for job in app.jobs()] == [{"tenant": 7}, {"tenant": 7, "celery_id": "mine"}]


def test_a_retry_waits_and_spends_no_attempt_of_the_job(make_app, advance):
    with make_app(max_attempts=1).activate() as app:
        result = retry_elsewhere.delay()
        app.flush()
        assert (result.state, app.jobs()[0].queue) == ("RETRY", "slow")
        advance(app, 179)
        assert app.flush() == 0
        advance(app, 2)
        app.flush()
        assert result.successful()


@on_sqlite
def test_a_rate_limit_is_shared_and_an_ignored_result_is_not_stored(app):
    results = [notify.delay() for _ in range(3)]

    assert app.flush() == 2
    assert [result.result for result in results] == [None] * 3


@on_sqlite
@pytest.mark.parametrize(
    ("broker", "levels"),
    [("redis://broker", ["URGENT", "HIGH", "LOW"]), ("amqp://broker", ["LOW", "HIGH", "URGENT"])],
)
def test_priorities_keep_their_brokers_order(app, celery, broker, levels):
    celery.conf.broker_url = broker
    for priority in (9, 5, 0):
        add.apply_async([1], priority=priority)

    assert [job.priority for job in app.jobs()] == [Priority[level] for level in levels]


@on_sqlite
def test_routes(app, celery):
    celery.conf.task_queues = [SimpleNamespace(name="sums", routing_key="maths.sum"), "odd"]
    by_key = [("*.total", {"routing_key": "maths.sum"})]
    celery.conf.task_routes = (lambda name, args, *_, **__: args == [13] and "odd", by_key)
    add.delay(13), add.delay(1), total.delay([])

    assert [job.queue for job in app.jobs()] == ["sums", "default", "odd"]
    with pytest.raises(OptionError, match="routing key 'other'"):
        add.apply_async([1], routing_key="other")


@on_sqlite
def test_expiry_counts_from_the_dispatch(app, advance):
    result = add.apply_async([1], countdown=50, expires=60)
    advance(app, 61)

    assert app.flush() == 0
    assert result.state == "REVOKED"


def test_retrying_a_buried_link_resumes_its_chain(app):
    broken.add(3)
    result = (add.s(1, 2) | add.s(10) | add.s(100))()
    app.flush()
    assert AsyncResult(result.id).state == "FAILURE"

    broken.clear()
    assert app.retry_jobs(handler=add.name) == 1
    app.flush()
    assert AsyncResult(result.id).get(0) == 113


@on_sqlite
def test_revoking_a_later_link_cancels_its_canvas(app):
    result = (add.s(1, 2) | add.s(10))()
    AsyncResult(result.id).revoke()
    app.flush()

    with pytest.raises(TaskRevokedError):
        result.get(0)


@on_sqlite
def test_a_canvas_counts_its_times_from_the_dispatch(app, advance):
    stale = add.apply_async([1], expires=60, link=add.s(1))
    due = (add.s(1).set(countdown=50, expires=120) | add.s(1).set(expires=50))()
    advance(app, 61)
    app.flush()

    assert (stale.state, due.state) == ("REVOKED", "SUCCESS")


@on_sqlite
def test_a_canvas_is_as_urgent_as_its_most_urgent_task(app):
    add.apply_async([2], priority=0, link=add.si(3))

    assert app.jobs()[0].priority == Priority.URGENT
    app.flush()
    assert [job.priority for job in app.jobs()] == [Priority.NORMAL, Priority.URGENT]


@on_sqlite
def test_a_chain_fails_with_the_error_that_stopped_it(app):
    broken.update({1, 5})
    failed = (add.s(2).set(link=add.si(1)) | add.si(5) | add.s(1))()
    revoked = (add.s(2).set(countdown=60) | add.s(1)).on_error(add.si(1))()
    app.flush()
    revoked.parent.revoke()
    app.flush()

    assert (failed.result.args, revoked.state) == ((5,), "REVOKED")


@on_sqlite
def test_a_chain_is_found_by_the_id_that_it_was_given(app):
    broken.add(1)
    (add.s(1) | add.s(1)).apply_async(task_id="fails")
    (add.s(2) | add.s(1)).apply_async(task_id="unwanted")
    (spawn.s() | add.si(3)).apply_async(task_id="spawns")
    AsyncResult("unwanted").revoke()
    app.flush()

    states = [AsyncResult(each).state for each in ("fails", "unwanted", "spawns")]
    assert states == ["FAILURE", "REVOKED", "SUCCESS"]
    assert [job.tags for job in app.jobs() if job.workflow_id is None] == [{}]


@on_sqlite
def test_a_result_whose_canvas_was_purged_is_unknown(app, celery, start_worker):
    celery.conf.result_expires = timedelta(days=30)
    result = (add.s(1) | add.s(1))()
    app.flush()
    start_worker(worker_tasks, retention_days=1e-6)
    wait_until(lambda: not app.workflows())

    assert result.state == "PENDING"


@on_sqlite
def test_a_result_never_takes_another_job_for_its_own(app):
    with scratch_database(app):  # its id is free again afterwards, as after a rollback on SQLite
        unsent = add.delay(1)
    sent = add.delay(2)
    unsent.revoke()
    app.flush()

    assert (unsent.state, sent.state) == ("PENDING", "SUCCESS")


@on_sqlite
def test_a_task_that_timed_out_on_its_last_attempt_can_be_retried(make_app):
    with make_app(max_attempts=1).activate() as app:
        broken.add("hang")
        result = hang.delay()
        app.flush()
        broken.clear()
        assert app.retry_jobs(handler=hang.name) == 1
        app.flush()

        assert result.state == "SUCCESS"


@on_sqlite
def test_an_outage_does_not_fail_a_task_that_has_not_begun(app, advance, monkeypatch):
    def away(*_, **__):
        raise DatabaseUnavailable("it is away")

    broken.add(1)
    errback = report.s()
    results = [second_time.delay(), errback.freeze()]
    add.apply_async([1], link_error=errback)
    with monkeypatch.context() as outage:
        outage.setattr(type(app), "job", away)
        outage.setattr(type(app), "jobs", away)
        app.flush()
    advance(app, 2)
    app.flush()

    assert [result.state for result in results] == ["SUCCESS", "SUCCESS"]


@on_sqlite
def test_a_retry_that_expires_is_announced_as_revoked(app, advance):
    heard = []

    def hear(request, expired, terminated, **_):
        heard.append((request.id, expired, terminated))

    signals.task_revoked.connect(hear)
    try:
        result = retry_elsewhere.apply_async(expires=60)
        refuse.delay()
        app.flush()
        advance(app, 200)
        app.flush()
    finally:
        signals.task_revoked.disconnect(hear)

    assert (result.state, heard) == ("REVOKED", [(result.id, True, False)])


@on_sqlite
def test_an_immutable_group_or_header_takes_no_result(app):
    members = (add.s(100) | group(add.s(1), add.s(2)).set(immutable=True))()
    summed = (add.s(100) | chord([add.s(1), add.s(2)], total.s()).set(immutable=True))()
    app.flush()

    assert (members.get(0), summed.get(0)) == ([1, 2], 3)


@on_sqlite
def test_a_group_or_a_chain_stays_immutable_inside_another(app):
    deaf_group = group(add.s(1), add.s(2)).set(immutable=True)
    deaf_chain = (add.s(1) | add.s(2)).set(immutable=True)
    members = (add.s(100) | group(deaf_group, add.s(3)))()
    last = (add.s(100) | (deaf_chain | add.s(3)))()
    app.flush()

    assert (members.get(0), last.get(0)) == ([1, 2, 103], 6)


@on_sqlite
def test_ignore_ends_a_chain_and_reject_buries(app):
    ignored, rejected = (stop.si("ignore") | add.si(1))(), stop.delay("reject")
    app.flush()

    assert (ignored.state, ignored.parent.state, rejected.state) == (
        "PENDING",
        "PENDING",
        "FAILURE",
    )
    assert app.count_jobs(handler=add.name) == 0


@on_sqlite
def test_a_large_chord_and_a_plain_group(app):
    result = chord(add.s(number) for number in range(1200))(total.s())
    members = group(add.s(1), add.s(2))()
    app.flush()

    assert (result.get(0), members.get(0)) == (sum(range(1200)), [1, 2])
    assert len(app.workflows()) == 1


@on_sqlite
def test_a_crontab_needs_both_days_to_match(app, start_worker):
    start_worker(worker_tasks)

    [schedule] = wait_until(app.schedules)
    assert f"{schedule.next_run_at:%w %d}" == "5 13"


@on_sqlite
def test_a_lost_workers_task_runs_again_a_few_times(app, start_worker, diary):
    mended, hopeless = worker_tasks.die.delay(1), worker_tasks.die.delay(99)
    start_worker(worker_tasks)

    assert mended.get(60) == "lived"
    with pytest.raises(WorkerLostError):
        hopeless.get(60)
    assert [entry.times for entry in diary.entries("started")].count(99) == 3


@on_sqlite
def test_a_soft_limit_reaches_a_thread(app, start_worker):
    result = worker_tasks.spin.delay()
    worker = start_worker(worker_tasks, "--concurrency", 2)

    assert result.get(60) == "partial"
    assert wait_until(lambda: "processes: 2" in worker.log)


@on_sqlite
def test_an_executor_is_set_up_and_replaced(app, start_worker, diary):
    results = [worker_tasks.process.delay() for _ in range(3)]
    start_worker(worker_tasks, "--workers", 1)

    pids, has_imported = zip(*(result.get(60) for result in results), strict=True)
    assert pids[0] == pids[1] != pids[2]
    assert all(has_imported)  # before any time limit could break into that
    assert diary.entries("after_setup_logger")[0].name == "root"


@on_sqlite
def test_an_error_keeps_its_attributes(app):
    result = refuse.delay()
    app.flush()

    with pytest.raises(Refused, match="status 404"):
        result.get(0)


@on_sqlite
def test_a_result_tells_of_its_call_and_expires(app, celery):
    celery.conf.result_expires = timedelta(hours=1)
    result = add.delay(1, y=2)
    assert (result.name, result.args, result.kwargs) == (add.name, [1], {"y": 2})
    assert result.date_done is None

    app.flush()
    [job] = app.jobs()
    assert (result.date_done, job.keep_for) == (job.finished_at, 3600)


def test_a_long_call_gives_a_name_that_a_schedule_can_have(celery):
    names = {celery.add_periodic_task(60, add.s("x" * 300 + end)) for end in "ab"}

    assert [len(name) <= 191 for name in names] == [True, True]


@on_sqlite
def test_an_unused_option_is_listed_once(app, caplog):
    caplog.set_level(logging.INFO)
    for _ in range(2):
        add.apply_async([1], retry_policy={"max_retries": 3})

    assert caplog.text.count("retry_policy") == 1


@on_sqlite
@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: Celery(task_serializer="pickle"), ConfigurationError, "stored as JSON"),
        (lambda: Celery(CELERY_RESULT_SERIALIZER="yaml"), ConfigurationError, "stored as JSON"),
        (lambda: Celery(beat_scheduler="my:Scheduler"), ConfigurationError, "add_schedule"),
        (lambda: Celery(loader="my:Loader"), OptionError, "config_from_object"),
        (lambda: Celery(enable_utc=False).now(), ConfigurationError, "set timezone"),
        (lambda: Celery(task_rotes={}), ConfigurationError, "task_routes"),
        (lambda: Celery(config_source="absent").conf.timezone, ConfigurationError, "absent"),
        (lambda: shared_task(serializer="pickle")(print), OptionError, "stored as JSON"),
        (lambda: shared_task(rate_limit="5/day")(print), OptionError, "such as '100/m'"),
        (lambda: signals.worker_ready, ConfigurationError, "use worker_process_init"),
        (lambda: crontab(day_of_week="someday"), OptionError, "day_of_week takes 0 to 6"),
        (lambda: add.apply_async([1], contdown=5), OptionError, "countdown"),
        (lambda: add.apply_async([1], eta="soon"), OptionError, "eta must be a datetime"),
        (lambda: add.apply_async(1), TypeError, "list or a tuple"),
        (lambda: add.delay({1}), PayloadError, "arguments of tests.celery"),
        (lambda: add.s(1) | 2, TypeError, "expected a signature"),
    ],
)
def test_what_cannot_be_kept_is_refused(app, mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()

    assert app.jobs() == []
