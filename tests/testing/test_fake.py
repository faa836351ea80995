import asyncio
from datetime import date

import pytest

from queuety import JobStateError, OptionError, PayloadError, Priority, Queuety
from tests.testing.mail_jobs import SendEmail, Tidy, plan


@pytest.fixture
def app(tmp_path):
    with Queuety(tmp_path / "queue.db") as app:
        yield app


@pytest.fixture
def fake(app, tmp_path):
    with app.fake() as fake:
        yield fake
    assert list(tmp_path.iterdir()) == []


def failure_of(assertion, *arguments, **keywords):
    with pytest.raises(AssertionError) as failure:
        assertion(*arguments, **keywords)
    return str(failure.value)


def test_jobs_are_found_by_class_name_instance_and_condition(app, fake):
    SendEmail.dispatch("ada@example.com", date(2030, 1, 2))
    SendEmail.dispatch("bob@example.com")
    app.dispatch("resize", {"width": 80})
    Tidy.dispatch(deep=True)

    fake.assert_dispatched(SendEmail, times=2, queue="emails")
    fake.assert_dispatched(SendEmail, lambda job: job.on == date(2030, 1, 2), times=1)
    fake.assert_dispatched(SendEmail("bob@example.com"))
    fake.assert_dispatched("tests.testing.mail_jobs.SendEmail")
    fake.assert_dispatched("resize", where=lambda payload: payload["width"] == 80)
    fake.assert_dispatched(Tidy(deep=True))
    fake.assert_not_dispatched(Tidy(deep=False))
    fake.assert_not_dispatched(SendEmail, queue="default")


def test_a_failure_shows_what_was_dispatched(fake):
    fake.assert_nothing_dispatched()
    assert failure_of(fake.assert_dispatched, Tidy).endswith("Dispatched:\n  nothing")
    SendEmail.pending("ada@example.com").delay(5).dispatch()
    line = "tests.testing.mail_jobs.SendEmail(to='ada@example.com', on=None) on 'emails' in 5 s"

    assert failure_of(fake.assert_dispatched, SendEmail, times=2) == (
        "Expected SendEmail to be dispatched 2 times, but it was dispatched once.\n"
        f"Dispatched:\n  {line}"
    )
    assert line in failure_of(fake.assert_dispatched, SendEmail, lambda job: job.to == "bob")
    assert line in failure_of(fake.assert_not_dispatched, SendEmail)
    assert line in failure_of(fake.assert_nothing_dispatched)
    assert line in failure_of(fake.assert_chained, [SendEmail])
    assert line in failure_of(fake.assert_batched)


def test_a_long_report_is_cut(app, fake):
    app.batch(Tidy() for _ in range(500))

    assert failure_of(fake.assert_nothing_dispatched).endswith("and 480 more")


def test_options_are_recorded(app, fake):
    first = Tidy.dispatch()
    app.dispatch(SendEmail("ada"), priority="high", delay=60, after=first, max_attempts=9)

    [job] = fake.dispatched(SendEmail)
    assert (job.priority, job.delay, job.max_attempts) == (Priority.HIGH, 60, 9)
    assert job.after == (first.id,)


def test_payloads_and_options_are_still_checked(app, fake):
    with pytest.raises(PayloadError, match="to"):
        SendEmail.dispatch(42)
    with pytest.raises(OptionError):
        app.dispatch(Tidy(), priority=9)
    with pytest.raises(PayloadError):
        app.batch([Tidy(), SendEmail(42)])

    fake.assert_nothing_dispatched()


def test_a_mistaken_assertion_never_passes(fake):
    for mistake in (
        lambda: fake.assert_not_dispatched(print),
        lambda: fake.assert_not_dispatched(Tidy, {"deep": True}),
        lambda: fake.assert_chained("resize", times=0),
    ):
        with pytest.raises(OptionError):
            mistake()


def test_a_unique_job_is_recorded_once(app, fake):
    first, second = (app.dispatch(Tidy(), unique=True) for _ in range(2))

    assert (second.id, second.duplicate, first.duplicate) == (first.id, True, False)
    fake.assert_dispatched(Tidy, times=1)


def test_chains(fake):
    SendEmail.with_chain([Tidy()]).dispatch("ada")

    fake.assert_chained([SendEmail("ada"), Tidy], times=1)
    assert " -> " in failure_of(fake.assert_chained, [Tidy, SendEmail])
    failure_of(fake.assert_chained, [SendEmail])


def test_batches(app, fake):
    assert len(set(app.batch([Tidy(), {"handler": "resize"}]))) == 2
    app.create_batch([SendEmail("ada"), SendEmail("bob")]).name("news").then(Tidy()).dispatch()

    fake.assert_batched(times=2)
    fake.assert_batched([Tidy, "resize"])
    fake.assert_batched([SendEmail, SendEmail("bob")], name="news")
    fake.assert_batched(where=lambda batch: batch.jobs[0].queue == "emails", times=1)
    assert "the batch 'news' of" in failure_of(fake.assert_batched, name="other")


def test_handles_touch_no_database(fake):
    handle = Tidy.dispatch()

    assert handle.status() == "pending"
    with pytest.raises(JobStateError, match="never runs"):
        handle.result()
    assert (handle.cancel(), handle.cancel(), handle.status()) == (True, False, "cancelled")


def test_async_dispatches(app, fake):
    async def dispatch():
        await Tidy.adispatch()
        await app.abatch([Tidy()], connection=object())

    asyncio.run(dispatch())

    fake.assert_dispatched(Tidy, times=2)


def test_the_app_is_real_again_afterwards(app):
    with pytest.raises(ZeroDivisionError), app.fake():
        Tidy.dispatch()
        raise ZeroDivisionError
    app.dispatch(Tidy())

    assert app.stats()["pending"] == 1


def test_workflows_and_signals(app, fake):
    run = app.workflow("research").then(plan).wait_for_signal("approval").dispatch({"brief": 42})
    app.signal(run.id, "approval", {"by": "ada"})

    fake.assert_workflow_dispatched("research", lambda state: state == {"brief": 42}, times=1)
    fake.assert_signalled(run.id, "approval", lambda data: data == {"by": "ada"})
    assert "'research' with {'brief': 42}" in failure_of(fake.assert_nothing_dispatched)
    assert "the signal 'approval'" in failure_of(fake.assert_signalled, run.id, "refusal")
    failure_of(fake.assert_workflow_dispatched, "other")


def test_a_schedule_run_by_hand_is_recorded(app):
    app.schedule("hourly", "report", {"full": True}, every=3600)
    with app.fake() as fake:
        app.run_schedule("hourly")

    fake.assert_dispatched("report", where=lambda payload: payload["full"], times=1)
    assert app.jobs() == []


def test_a_class_is_not_overlooked_under_its_bare_name(app):
    with app.fake() as fake:
        SendEmail.dispatch("ada@example.com")

    fake.assert_dispatched(cls_or_name=SendEmail)
    with pytest.raises(OptionError, match=r"is 'tests.testing.mail_jobs.SendEmail'"):
        fake.assert_not_dispatched("SendEmail")
