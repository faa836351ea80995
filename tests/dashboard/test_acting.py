"""An action does exactly what was shown, once."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from starlette.testclient import TestClient

from queuety import Bury, durable
from queuety.dashboard import create_app
from queuety.store.queries import pages
from queuety.testing import Clock

on_sqlite = pytest.mark.databases("sqlite")


def bury_many(app, messages):
    def fail(payload):
        raise RuntimeError(payload["message"])

    app.register("collect", fail, max_attempts=1)
    ids = app.batch({"handler": "collect", "payload": {"message": text}} for text in messages)
    app.flush()
    return ids


def test_groups_go_by_message_but_not_by_its_numbers_and_ids(app, visitor):
    timeouts = [f"gateway timed out after {n}.5 s: ch_{n}x9, {uuid4()}" for n in range(30)]
    bury_many(app, [*timeouts, *["card was declined"] * 10])

    assert [group.count for group in app.buried_groups()] == [40]
    assert [group.count for group in app.buried_groups(2, by_message=True)] == [30, 10]
    assert "30 jobs" in visitor.read(visitor.link("/buried", "30"))
    confirm = visitor.link("/buried", "Delete all collect RuntimeError card")
    assert "Delete 10 jobs?" in visitor.read(confirm)
    assert "Deleted 10 jobs" in visitor.press(confirm, "/bulk")
    assert app.count_jobs(message="gateway") == app.count_jobs() == 30


def test_groups_count_each_job_once_over_slices_and_queues(app, monkeypatch):
    monkeypatch.setattr(pages, "ROWS_SEARCHED", 2)
    bury_many(app, ["card was declined"] * 5)
    app.batch([{"handler": "collect", "payload": {"message": "gone"}, "queue": "other"}] * 3)
    app.flush()

    assert [group.count for group in app.buried_groups(by_message=True)] == [5, 3]


def test_jobs_buried_after_the_count_are_left(app, visitor):
    late = app.dispatch("collect", {"message": "no"}, queue="late", max_attempts=1)
    app.pause("late")
    bury_many(app, ["no"])
    send = visitor.form(visitor.link("/buried", "Delete all"), "/bulk")
    app.resume("late")
    app.flush()

    assert "Deleted 1 job." in send()
    assert [job.id for job in app.jobs("buried")] == [late.id]


def test_a_job_that_comes_to_match_does_not_take_a_counted_ones_place(app, visitor, bury):
    uncounted = bury()
    gone, _ = app.dispatch("doomed"), app.dispatch("doomed")
    send = visitor.form("/confirm?action=delete&status=pending", "/bulk")
    gone.cancel()
    app.retry(uncounted)

    assert "Deleted 1 job. The other 1 had changed meanwhile" in send()
    assert {job.id for job in app.jobs()} == {uncounted, gone.id}


@on_sqlite
def test_a_damaged_list_of_jobs_is_refused(app, visitor):
    app.dispatch("any")
    visitor.get("/")
    form = {"token": visitor.cookies["queuety_csrf"], "action": "delete", "handler": "any"}
    form |= {"as_of": app.now().isoformat(), "counted": "eJwz"}

    assert "cannot be read" in visitor.words(visitor.post("/bulk", data=form), 400)
    assert app.count_jobs() == 1


@on_sqlite
def test_the_way_back_stays_on_the_dashboard(visitor):
    assert visitor.link("/confirm?action=delete&q=x&back=//1", "Go back") == "/jobs"


@on_sqlite
def test_a_name_with_a_space_at_its_end_is_not_taken_for_another(app, visitor, bury):
    bury("mail ")
    kept = bury("mail")

    assert "1 job" in visitor.read("/jobs?handler=+mail+")
    visitor.press(visitor.link("/buried", "Delete all mail  "), "/bulk")
    assert [job.id for job in app.jobs()] == [kept]


@on_sqlite
def test_cancelling_many_does_not_call_a_running_job_cancelled(app, visitor, start_worker, diary):
    app.dispatch("hold"), app.dispatch("hold", queue="unheard")
    worker = start_worker("tests.worker.service_app")
    diary.wait_for("held")
    worker.kill()  # so that the job stays as it is

    page = visitor.press("/confirm?action=cancel&handler=hold", "/bulk")
    assert "Cancelled 1 job. Asked 1 running job to stop." in page


def test_side_effects_are_stated_first(app, visitor, bury):
    parent = bury()
    app.dispatch("grandchild", after=app.dispatch("child", after=parent))
    batch = app.create_batch([{"handler": "doomed"}, {"handler": "doomed", "delay": 900}])
    batch = batch.allow_failures().dispatch()
    app.flush()
    batch.cancel()

    deleting = visitor.read("/confirm?action=delete&handler=doomed&status=buried")
    assert "2 more, which wait for these, will be cancelled" in deleting
    retrying = visitor.read(f"/confirm?action=retry&batch={batch.id}&status=cancelled")
    assert "1 belongs to a batch that was cancelled, and will run all the same" in retrying


def test_what_cannot_be_retried_has_a_reason_and_no_button(app, visitor):
    first = app.dispatch("any", unique=True)
    first.cancel()
    twin = app.dispatch("any", unique=True)

    page = visitor.read("/confirm?action=retry&status=cancelled")
    assert "Nothing to retry" in page and "it is unique and has a live twin" in page
    assert f"its twin, job {twin.id}, is live" in visitor.read(f"/jobs/{first.id}")
    assert "/retry" not in visitor.get(f"/jobs/{first.id}").text


def test_a_selection_and_all_that_match_are_moved_and_cancelled(app, visitor):
    ids = app.batch({"handler": "any", "tags": {"tenant": n % 2}} for n in range(6))
    selected = f"/confirm?action=move&scope=selected&id={ids[0]}&id={ids[1]}"

    assert "Moved 2 jobs" in visitor.press(selected, "/bulk", to=" slow ")
    assert sorted(job.id for job in app.jobs(queue="slow")) == ids[:2]
    assert "Cancelled 3 jobs" in visitor.press("/confirm?action=cancel&q=tenant%3D1", "/bulk")
    assert sorted(job.id for job in app.jobs("cancelled")) == ids[1::2]
    assert "No job was selected" in visitor.read("/confirm?action=delete&scope=selected&q=any")
    assert "give a filter" in visitor.read("/confirm?action=delete", 400)


def test_behind_a_proxy_that_strips_a_prefix(app, visit, bury):
    site = create_app(app, authorize=lambda request: True)

    async def proxy(scope, receive, send):
        assert scope["path"].startswith("/ops/")
        stripped = {**scope, "root_path": "/ops", "path": scope["path"].removeprefix("/ops")}
        await site(stripped, receive, send)

    bury()
    visitor = visit(proxy)
    done = visitor.press(visitor.link("/ops/buried", "Retry all"), "/bulk")
    assert "1 job will run again" in done and "Nothing is buried" in done
    assert "Pending 1" in visitor.read("/ops/jobs")


def test_a_form_sent_twice_acts_once_even_in_two_processes(app, visitor):
    app.add_schedule("sync", "inventory", every=7200)
    visitor.get("/")
    form = {"token": visitor.cookies["queuety_csrf"], "once": "a" * 32, "name": "sync"}

    def send(_):
        site = create_app(app, authorize=lambda request: True)
        other = TestClient(site, base_url="http://localhost", cookies=visitor.cookies)
        return other.post("/schedules/run", data=form).url.path

    with ThreadPoolExecutor(3) as threads:
        landings = set(threads.map(send, range(3)))
    [job] = app.jobs()
    assert landings == {f"/jobs/{job.id}"}

    delete = visitor.form(f"/jobs/{job.id}", "/delete")
    assert f"Deleted job {job.id}" in delete() and f"Deleted job {job.id}" in delete()
    visitor.press("/schedules", "/schedules/run")
    assert len(app.jobs()) == 1


@on_sqlite
def test_an_action_keeps_the_period(app, visitor):
    app.dispatch("any")

    assert "6 h ago" in visitor.press("/?minutes=360", "/queues/pause")


def step(state):
    return {}


def test_a_form_answers_only_the_wait_that_it_showed(app, visitor):
    flow = app.workflow("article").wait_for_signal("approval", name="first").then(step)
    run = flow.wait_for_signal("approval", name="second", timeout=60).dispatch({})
    page = f"/workflows/{run.id}"
    mine, theirs = visitor.form(page, "/signal"), visitor.form(page, "/signal")

    assert "Sent the signal" in mine() and "Sent the signal" in mine()
    app.flush()
    assert "Nothing was changed" in theirs(409)
    assert run.status().current_step == "second"

    late = visitor.form(page, "/signal")
    with Clock(app) as clock:
        clock.advance(61)
        assert "Nothing was changed" in late(409)


@on_sqlite
def test_bad_json_is_reported_in_the_form_with_what_was_typed(app, visitor):
    run = app.workflow("article").wait_for_signal("approval").dispatch({})

    page = visitor.press(f"/workflows/{run.id}", "/signal", 400, data="{by: editor}")
    assert "{by: editor} Nothing was sent: the data must be JSON" in page


@on_sqlite
def test_cancelling_a_running_job_says_that_it_was_asked(app, visitor, start_worker, diary):
    job, worker = app.dispatch("hold"), start_worker("tests.worker.service_app")
    diary.wait_for("held")
    worker.kill()  # so that the job stays as it is

    page = visitor.press(f"/jobs/{job.id}", "/cancel")
    assert "has been asked to stop" in page
    assert "Cancelled job" not in page and "Cancel job" not in page


@on_sqlite
def test_a_retry_says_if_the_run_failed_again_and_can_raise_its_budget(app, visitor):
    run = app.workflow("costly").then(step, name="a").then(step, name="b").max_cost_units(1)
    run = run.dispatch({})
    app.flush()
    page = f"/workflows/{run.id}"

    assert "The run has failed again" in visitor.press(page, "/retry")
    assert "The run goes on" in visitor.press(page, "/retry", max_cost_units="1,000")
    app.flush()
    assert run.status().status == "completed"


UNDO_FAILS = []


def undo(state):
    if UNDO_FAILS:
        raise UNDO_FAILS.pop()


def refuse(state):
    raise Bury("no")


@on_sqlite
def test_a_compensation_that_has_succeeded_no_longer_shows_as_failed(app, visitor):
    flow = app.workflow("trip").then(step).compensate_with(undo).then(refuse)
    run = flow.compensate_on_failure().dispatch({})
    UNDO_FAILS.append(Bury("not now"))
    app.flush()
    assert "the compensation of step" in run.status().error
    assert "/retry" not in visitor.get(f"/workflows/{run.id}").text

    visitor.press(f"/jobs/{app.jobs('buried')[0].id}", "/retry")
    app.flush()
    assert "the compensation of step" not in run.status().error


@durable
async def doomed_function(run):
    await run.step(refuse, {})


def test_a_job_is_offered_a_retry_only_if_its_run_would_take_it(app, visitor):
    undone = app.workflow("trip").then(step).compensate_with(undo).then(refuse)
    undone = undone.compensate_on_failure().dispatch({})
    failed = [app.workflow("trip").then(refuse).dispatch({}), doomed_function.dispatch()]
    cancelled = [app.workflow("trip").then(refuse).dispatch({}), doomed_function.dispatch()]
    app.flush()
    for run in cancelled:
        app.cancel_workflow(run.id)

    for run in (undone, *failed, *cancelled):
        [job] = app.jobs(workflow=run.id, error="Bury")
        assert ("/retry" in visitor.get(f"/jobs/{job.id}").text) == (run in failed)
    confirm = "/confirm?action=retry&status=buried"
    assert "Retry 2 jobs?" in (page := visitor.read(confirm))
    assert "it is one that its run no longer waits for" in page
    done = visitor.press(confirm, "/bulk")
    assert "2 jobs will run again" in done and "The other" not in done
    assert app.count_jobs(status="buried", workflow=undone.id) == 1


@on_sqlite
def test_a_schedule_is_paused_and_resumed(app, visitor):
    app.add_schedule("sync", "inventory", every=7200)

    assert "Paused sync" in visitor.press("/schedules", "/schedules/pause")
    assert app.schedules()[0].paused
    visitor.press("/schedules", "/schedules/resume")
    assert not app.schedules()[0].paused
