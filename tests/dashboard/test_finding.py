"""Every count leads to its jobs, and what the pages say of trouble is true."""

import re
from dataclasses import dataclass

import pytest
from cryptography.fernet import Fernet

from harness.waiting import wait_until
from queuety import Bury, Job, Secret, current_job, durable
from queuety.dashboard import create_app
from queuety.dashboard.views import limits

on_sqlite = pytest.mark.databases("sqlite")


def listed(visitor, address, **query):
    page = visitor.get(address, params=query or None)
    assert page.status_code == 200, page.text
    return sorted({int(n) for n in re.findall(r'name line" href="/jobs/(\d+)', page.text)})


def test_one_box_finds_an_id_a_tag_a_payload_or_a_handler(app, visitor, bury):
    email = app.dispatch("jobs.SendEmail", {"to": "ada@example.com"}).id
    tagged = app.dispatch("other", {"note": "a=b"}, tags={"tenant": "acme"}).id
    failed = bury(error=ValueError("no such card"))

    for text in ("sendemail", " ADA@example ", f"#{email}"):
        assert listed(visitor, "/jobs", q=text) == [email]
    for text in ("tenant=acme", "tenant = acme", '"a=b"'):
        assert listed(visitor, "/jobs", q=text) == [tagged]
    assert listed(visitor, "/find", id="SendEmail") == [email]
    assert listed(visitor, "/jobs", error="ValueError", message="CARD", since="2 h") == [failed]
    assert listed(visitor, "/jobs", error="ValueError", since="15m") == [failed]
    assert listed(visitor, "/jobs", until="2020-01-31 14:00") == []
    assert "ValueError no such card" in visitor.read("/jobs")
    assert " 1 job " in visitor.read("/jobs?q=sendemail")
    assert "an age such as" in visitor.read("/jobs?since=lately", 400)


def test_limits_are_sorted_searched_paged_and_linked(app, visitor, monkeypatch):
    monkeypatch.setattr(limits, "PAGE", 2)
    app.register("call", lambda payload: None)
    for key, count in [("a", 1), ("b", 1), ("y", 3), ("z", 5)]:
        app.batch([{"handler": "call", "rate_limit": (1, 3600, f"api {key}")}] * count)
    app.flush()

    def keys(address):
        return re.findall(r"api (\w) Rate limit", visitor.read(address))

    assert (keys("/limits"), keys(visitor.link("/limits", "Next page"))) == (["z", "y"], ["a", "b"])
    assert (keys("/limits?q=API+B"), keys("/limits?q=api+y")) == (["b"], ["y"])
    waiting = listed(visitor, visitor.link("/limits", ">4"))
    assert len(waiting) == 4
    assert keys(visitor.link(f"/jobs/{waiting[0]}", "api z")) == ["z"]


def test_a_hold_is_released(app, visitor):
    app.hold("model API", 600)

    assert "Released the hold on model API" in visitor.press("/limits", "/limits/release")
    assert app.limits() == []


@pytest.mark.databases("sqlite")
def test_a_hold_past_the_first_page_is_found(app, visitor):
    for number in range(52):
        app.hold(f"api {number:02}", 600)

    assert "api 51 Hold" in visitor.read("/limits?q=api+51")
    assert "There are no more" in visitor.read("/limits?page=3")


def test_a_held_sequence_names_what_holds_it(app, visitor, bury):
    bury()
    first, *rest = app.batch(
        [{"handler": "doomed", "sequence_key": "order 7", "max_attempts": 1}] * 3
    )
    app.dispatch("doomed", sequence_key="Order 7", delay=900)
    app.flush()

    assert f"order 7 job {first} doomed 2" in visitor.read("/limits")
    assert listed(visitor, visitor.link("/limits", ">2")) == rest


def test_each_fair_key_shows_its_backlog_and_wait(app, visitor, advance):
    big = app.batch([{"handler": "any", "fair_key": "big", "fair_weight": 2}] * 3)
    app.dispatch("any", fair_key="small"), app.dispatch("any")
    advance(app, 1200)

    assert "big default 2 3 20 min small default 1 1 20 min" in visitor.read("/fairness")
    assert listed(visitor, visitor.link("/fairness", ">3")) == big


def test_a_batch_leads_to_its_failures(app, visitor, bury):
    bury()
    batch = app.create_batch([{"handler": "doomed"}] * 2).allow_failures().dispatch()
    app.flush()
    page = f"/batches/{batch.id}"

    assert listed(visitor, page) == listed(visitor, visitor.link(page, "Failed")) != []
    assert "2 jobs will run again" in visitor.press(visitor.link(page, "Retry the failed"), "/bulk")


def speak(words: list[str]):
    for word in words:
        current_job().emit(word)


def refuse(number: int):
    raise Bury(f"item {number} is bad")


@durable
async def child(run):
    await run.wait_for_signal("go")


@durable
async def parent(run):
    await run.step(speak, ["Hel", "lo <b>"])
    await run.gather(*(run.step(refuse, number) for number in range(3)), return_exceptions=True)
    await run.call(child)


def test_a_run_leads_to_its_jobs_failures_children_and_stream(app, visitor):
    run = parent.dispatch()
    app.flush()
    page = f"/workflows/{run.id}"
    words = visitor.read(page)

    assert len(listed(visitor, page)) == 3
    assert set(listed(visitor, page)) <= set(listed(visitor, visitor.link(page, "Its jobs")))
    assert "[speak, attempt 1] Hello <b>" in words and "on an axis of" in words
    assert visitor.get(page).text.count('class="span"') == 5
    assert "Waiting 2" in visitor.read("/workflows")
    waiting = visitor.read("/workflows?signal=go")
    assert f"child of run {run.id}" in waiting and "finding.parent" not in waiting
    assert "finding.child" not in visitor.read(f"/workflows?name={run.status().name}")

    run.cancel()
    app.flush()
    assert "Forked from run" in visitor.press(page, "/fork", from_step="1")


@dataclass
class Charge(Job):
    card: Secret[str]

    def handle(self):
        raise Bury(f"{self.card} was declined")


@on_sqlite
def test_a_secret_is_masked_and_never_found(make_app, visit):
    app = make_app(encryption_keys=[Fernet.generate_key().decode()])
    job, visitor = app.dispatch(Charge("4111-9")), visit(create_app(app, authorize=lambda _: True))
    app.flush()

    for path in ("/jobs", f"/jobs/{job.id}", "/buried", "/confirm?action=retry&status=buried"):
        assert "4111-9" not in (words := visitor.read(path)) and "•••" in words
    assert listed(visitor, "/jobs", q="4111-9") == listed(visitor, "/jobs", q="gAAAA") == []


def test_a_killed_worker_leaves_a_trace(app, visitor, start_worker, diary, advance):
    job = app.dispatch("hold", max_attempts=1)
    worker = start_worker("tests.worker.service_app")
    diary.wait_for("held")
    worker.kill()

    advance(app, 12)
    assert f"Its worker, process {worker.pid} on" in visitor.read(f"/jobs/{job.id}")
    assert "silent" in visitor.read("/workers")
    advance(app, 30)
    assert app.recover() == 1
    assert f"process {worker.pid} on" in app.job(job).errors[0].message
    assert f"process {worker.pid}" in visitor.read("/workers").partition("Lost in the last")[2]
    assert listed(visitor, visitor.link("/workers", "Its jobs")) == [job.id]
    overview = visitor.read("/")
    assert "Failures 1 " in overview and "1 lost" in overview


@on_sqlite
def test_the_queue_in_trouble_comes_first_and_a_served_one_has_a_time_to_drain(
    app, visitor, start_worker, diary
):
    app.register("quick", lambda payload: None)
    app.dispatch("quick")
    app.flush()
    app.dispatch("hold"), app.dispatch("hold"), app.dispatch("any", queue="unheard")
    start_worker("tests.worker.service_app")
    diary.wait_for("held")

    page = wait_until(lambda: "default served" in (words := visitor.read("/")) and words)
    assert page.index("unheard unserved") < page.index("default served")
    assert re.search(r"default served .* 0 [\d.]+ min Pause", page)


@on_sqlite
def test_a_schedule_that_is_overdue_or_always_fails_says_so(app, visitor, bury, advance):
    bury()
    app.add_schedule("sync", "doomed", every=60)
    app.run_schedule("sync")
    app.flush()
    advance(app, 300)

    page = visitor.read("/schedules")
    assert "overdue" in page and "buried Every attempt in the last hour failed" in page


@on_sqlite
def test_metrics_count_failures_and_are_sorted(app, visitor, bury):
    app.register("fine", lambda payload: None)
    app.batch([{"handler": "fine"}] * 3)
    job_id = bury()
    app.retry(job_id)
    app.flush()

    assert re.search("fine 3 0% 0 .* doomed 2 100% 2 ", visitor.read("/metrics"))
    assert re.search("doomed .* fine ", visitor.read(visitor.link("/metrics", "Failures")))
    assert "Attempts 2 retried by hand" in visitor.read(f"/jobs/{job_id}")
