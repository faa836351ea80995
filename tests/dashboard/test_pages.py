"""What the pages say about jobs and queues, and what their buttons do."""

import html
import re

import pytest

from harness.waiting import wait_until
from queuety import current_job
from queuety.dashboard.exact_counts import ExactCounts
from queuety.dashboard.views import jobs, queues
from queuety.dashboard.wording import percent


def listed(response):
    return [int(found) for found in re.findall(r'name line" href="/jobs/(\d+)', response.text)]


def test_every_page_says_something_useful_when_there_is_nothing_to_show(visitor):
    for path, words in {
        "/": "No jobs yet",
        "/?minutes=1440": "24 h ago",
        "/jobs": "No jobs match",
        "/buried": "Nothing is buried",
        "/metrics": "No job has run in the last 1 h",
        "/workers": "No worker is running",
        "/limits": "No limit or lock is in use",
        "/fairness": "No fair key has jobs due",
        "/schedules": "No schedules",
        "/batches": "No batches",
        "/workflows": "No workflow runs",
    }.items():
        assert words in visitor.read(path)


def test_the_overview_shows_depth_age_and_state(app, visitor, advance):
    app.batch({"handler": "any", "queue": "mail", "delay": delay} for delay in (0, 0, 9000))
    advance(app, 1200)
    page = visitor.read("/")
    assert "No worker serves mail , which has 2 jobs due" in page
    assert "mail unserved 3 2 20 min 0 0" in page


def test_counts_past_the_cap_are_true(app, visitor, monkeypatch):
    monkeypatch.setattr(queues, "COUNT_UP_TO", 5)
    monkeypatch.setattr(jobs, "COUNT_UP_TO", 5)
    app.batch({"handler": "any", "queue": queue} for queue in "aaaaaaabb")
    page = wait_until(lambda: "counts are from" in (words := visitor.read("/")) and words)
    assert "Pending 9 " in page and "a unserved 7 7" in page and "b unserved 2 2" in page
    assert "Pending 7 " in visitor.read("/jobs?queue=a")


def test_counts_that_are_not_in_yet_say_where_they_stopped(app, visitor, monkeypatch):
    monkeypatch.setattr(queues, "COUNT_UP_TO", 5)
    monkeypatch.setattr(ExactCounts, "latest", lambda self: None)
    app.batch({"handler": "any", "queue": queue} for queue in "aaaaaaabb")
    page = visitor.read("/")
    assert "Pending 7+" in page and "a unserved 5+ 5+" in page and "b unserved 2 2" in page


def test_charts_and_metrics_count_attempts(app, visitor, bury):
    bury("mixed", ValueError("no"))
    app.register("fine", lambda payload: None)
    app.batch({"handler": "fine"} for _ in range(3))
    app.flush()
    for window in ("", "?minutes=360"):
        overview = visitor.read(f"/{window}")
        assert "Throughput 3 completed" in overview and "Failures 1 25% of attempts" in overview
    metrics = visitor.read("/metrics")
    assert "fine 3 0%" in metrics and "mixed 1 100%" in metrics


def test_pause_and_resume(app, visitor):
    job = app.dispatch("any", queue="a/b & c")
    assert "Paused a/b & c" in visitor.press("/", "/queues/pause")
    assert "the paused queue 'a/b & c' to be resumed" in visitor.read(f"/jobs/{job.id}")
    assert "Paused a/b" not in visitor.read("/")
    visitor.press("/", "/queues/resume")
    assert not app.queues()[0].paused


def test_filters_carry_over_to_the_next_page(app, visitor):
    ids = app.batch({"handler": handler, "queue": "q&a"} for handler in ["x y", "other"] * 60)
    app.dispatch("x y")
    first = visitor.get("/jobs", params={"status": "Pending", "queue": "q&a", "handler": " x y "})
    second = visitor.get(html.unescape(re.search(r'rel="next" href="([^"]+)', first.text)[1]))
    assert listed(first) + listed(second) == ids[::2]
    assert len(listed(first)) == 50 and 'rel="next"' not in second.text


def test_a_job_shows_payload_progress_attempts_and_result(app, visitor):
    @app.handler("flaky", backoff=0)
    def flaky(payload):
        current_job().progress(done=1, total=4)
        if current_job().attempt == 1:
            raise KeyError("first try")
        return {"pages": 7}

    job = app.dispatch("flaky", {"city": "Łódź"})
    app.flush()
    page = visitor.read(f"/jobs/{job.id}")
    assert '"city": "Łódź"' in page and '"pages": 7' in page and '"total": 4' in page
    assert "Attempt 2 completed" in page and "Attempt 1 KeyError 'first try'" in page
    assert 'raise KeyError("first try")' in page


def test_a_job_says_what_it_waits_for_and_links_to_its_relatives(app, visitor, bury):
    parent = bury()
    job = app.dispatch("middle", after=parent)
    child = app.dispatch("last", after=job)
    assert f"This job is waiting for job {parent} (buried)" in visitor.read(f"/jobs/{job.id}")
    assert listed(visitor.get(f"/jobs/{job.id}")) == [parent, child.id]


def test_a_huge_payload_is_cut_short(app, visitor):
    job = app.dispatch("any", {"text": "x" * 1_000_000})
    assert "more characters" in visitor.read(f"/jobs/{job.id}")
    assert len(visitor.get(f"/jobs/{job.id}").text) < 100_000 > len(visitor.get("/jobs").text)


def test_run_now_cancel_retry_and_delete(app, visitor):
    job = app.dispatch("any", delay=3600)
    page = f"/jobs/{job.id}"
    assert "its delay to end" not in visitor.press(page, "/run-now")
    visitor.press(page, "/cancel")
    assert job.status() == "cancelled"
    visitor.press(page, "/retry")
    assert job.status() == "pending"
    assert f"Deleted job {job.id}" in visitor.press(page, "/delete")
    assert app.jobs() == []


def test_a_change_that_no_longer_applies_says_why(app, visitor):
    job = app.dispatch("any")
    visitor.get("/")
    refused = visitor.post(f"/jobs/{job.id}/retry", data={"token": visitor.cookies["queuety_csrf"]})
    assert "only a buried or cancelled job can be retried" in visitor.words(refused, 409)


def test_a_buried_group_is_retried_or_deleted_alone(app, visitor, bury):
    keys = [bury("a", KeyError(n)) for n in range(2)]
    value, other = bury("a", ValueError("bad")), bury("b", KeyError("k"))
    assert "2 a KeyError 1" in visitor.read("/buried")
    assert "Deleted 1 job" in visitor.press(visitor.link("/buried", "Delete all a Value"), "/bulk")
    assert "2 jobs will run" in visitor.press(visitor.link("/buried", "Retry all a Key"), "/bulk")
    statuses = {job.id: job.status for job in app.jobs()}
    assert value not in statuses
    assert statuses == {**dict.fromkeys(keys, "pending"), other: "buried"}


def test_a_running_job_shows_under_its_worker_and_its_limit(app, visitor):
    seen = {}

    @app.handler("looking", concurrency_group="lookouts", concurrency_limit=1)
    def look(payload):
        for path in ("/workers", "/limits", f"/jobs/{current_job().id}"):
            seen.setdefault(path, visitor.read(path))

    first, _ = app.batch([{"handler": "looking"}] * 2)
    app.flush()
    assert "Holding 1 job" in seen["/workers"] and f"{first} looking" in seen["/workers"]
    assert "lookouts Concurrency group 1 of 1" in seen["/limits"]
    assert "Attempt 1 processing" in seen[f"/jobs/{first}"]


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("typed", ["1", " 1 ", "#1"])
def test_going_to_a_job_by_its_id(app, visitor, typed):
    app.dispatch("any")
    assert visitor.get("/find", params={"id": typed}).url.path == "/jobs/1"


def test_bad_addresses_get_a_clear_4xx(visitor):
    for path, status, words in [
        ("/jobs/404", 404, "there is no job 404"),
        ("/jobs/abc", 400, "an id is a whole number, not 'abc'"),
        ("/jobs/" + "9" * 5000, 400, "an id is a whole number"),
        ("/jobs/²", 400, "an id is a whole number"),
        ("/find", 400, "an id is a whole number"),
        ("/jobs?status=lost", 400, "status must be one of pending"),
        ("/jobs?queue=a,b", 400, "queue must be"),
        ("/jobs?handler=a%00b", 400, "handler must be"),
        ("/jobs?cursor=x", 400, "cursor must be"),
        ("/metrics?minutes=-1", 400, "minutes must be one of 15, 60"),
        ("/batches/7", 404, "there is no batch 7"),
        ("/batches?before=x", 400, "an id is a whole number"),
        ("/workflows/7", 404, "there is no workflow"),
        ("/workflows?status=lost", 400, "status must be one of"),
        ("/nowhere", 404, "there is no such page"),
        ("/static/missing.css", 404, "there is no such page"),
    ]:
        assert words in visitor.read(path, status)


def test_intervals_and_windows_are_shown_as_they_were_set(app, visitor):
    app.add_schedule("drifting", "any", every=25 * 3600)
    app.limiter("api", 5, 100.5).acquire()
    assert "every 1 d 1 h" in visitor.read("/schedules")
    assert "per 1 min 40.5 s" in visitor.read("/limits")


def test_a_rate_that_is_nearly_none_or_all_says_so():
    shown = [percent(share) for share in (0, 0.0001, 0.25, 0.9999, 1)]
    assert shown == ["0%", "<0.1%", "25%", ">99.9%", "100%"]
