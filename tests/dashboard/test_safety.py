"""Who gets in, what may change, and what happens when the database is gone."""

import html
import re

import pytest
from fastapi import FastAPI
from starlette.responses import RedirectResponse

from harness.proxy import Proxy
from queuety import ConfigurationError, Queuety
from queuety.dashboard import create_app

pytestmark = pytest.mark.databases("sqlite")

MARKUP = "\"'><img src=x onerror=alert(1)>{{7*7}}"


def anyone(request):
    return True


def test_an_authorisation_callback_is_required(app):
    with pytest.raises(ConfigurationError, match="authorize="):
        create_app(app)


@pytest.mark.parametrize("verdict", [False, None, "no", object()], ids=lambda v: type(v).__name__)
def test_only_true_lets_a_request_in(app, visit, verdict):
    async def authorize(request):
        return verdict

    for callback in (authorize, lambda request: verdict):
        visitor = visit(create_app(app, authorize=callback))
        for path in ("/", "/static/live.js", "/nowhere"):
            assert visitor.get(path).status_code == 403


def test_the_callback_may_send_its_own_response(app, visit):
    async def authorize(request):
        return request.headers.get("x-user") == "ada" or RedirectResponse("/login")

    visitor = visit(create_app(app, authorize=authorize))
    assert visitor.get("/", follow_redirects=False).headers["location"] == "/login"
    assert visitor.get("/", headers={"x-user": "ada"}).status_code == 200


def test_mounted_every_link_stays_under_its_path(app, visit, bury):
    job_id, site = bury(), FastAPI()
    site.mount("/ops/my queue", create_app(app, authorize=anyone))
    visitor, waiting, seen = visit(site), {"/ops/my%20queue/"}, set()
    while waiting:
        seen.add(path := waiting.pop())
        response = visitor.get(path)
        assert response.status_code == 200, path
        links = re.findall(r' (href|src|action)="([^"#]+)', html.unescape(response.text))
        assert all(link.startswith("/ops/my%20queue/") for _, link in links)
        # A filter leads to other filters without end, but a confirmation needs its own.
        pages = (
            link if "/confirm" in link else link.partition("?")[0]
            for kind, link in links
            if kind != "action"
        )
        waiting |= set(pages) - seen
    assert len(seen) > 15
    assert "will run again" in visitor.press(f"/ops/my%20queue/jobs/{job_id}", "/retry")


def test_the_host_header_is_checked(app, visit):
    hosts = ["Ops.Example.com", "*.example.net", "https://pasted.example.org:8443/"]
    visitor = visit(create_app(app, authorize=anyone, allowed_hosts=hosts))
    good = ["localhost:1", "127.0.0.1", "[::1]:80", "ops.example.com", "a.example.net"]
    for host in [*good, "pasted.example.org"]:
        assert visitor.get("/limits", headers={"host": host}).status_code == 200
    for host in ["example.org", "localhost.example.org", "ops.example.com.test", "[", ""]:
        assert "allowed_hosts" in visitor.words(visitor.get("/", headers={"host": host}), 400)


def test_a_change_needs_a_post_with_the_token_from_our_own_page(app, visitor):
    job = app.dispatch("any")
    cancel = f"/jobs/{job.id}/cancel"
    assert visitor.post(cancel, data={"token": ""}).status_code == 403
    token = {"token": visitor.cookies["queuety_csrf"]}
    assert visitor.get(cancel, params=token).status_code == 405
    for form, headers in [
        ({}, {}),
        ({"token": "ż" * 32}, {}),
        (token, {"origin": "http://localhost:9"}),
        (token, {"origin": "null"}),
        (token, {"sec-fetch-site": "same-site"}),
    ]:
        assert visitor.post(cancel, data=form, headers=headers).status_code == 403
    assert visitor.post(cancel, data={**token, "more": "x" * 2_000_000}).status_code == 413
    assert "the form has no queue" in visitor.words(visitor.post("/queues/pause", data=token), 400)
    assert job.status() == "pending"
    visitor.post(cancel, data=token, headers={"origin": "http://localhost"})
    assert job.status() == "cancelled"


def test_read_only_has_no_buttons_and_refuses_changes(app, visit, bury):
    job_id = bury()
    visitor = visit(create_app(app, authorize=anyone, read_only=True))
    for path in ("/", "/buried", f"/jobs/{job_id}"):
        assert 'method="post"' not in visitor.get(path).text
    refused = visitor.post(
        f"/jobs/{job_id}/delete", data={"token": visitor.cookies["queuety_csrf"]}
    )
    assert "this dashboard is read-only" in visitor.words(refused, 403)
    assert app.job(job_id).status == "buried"


def test_a_user_who_may_only_read_sees_no_buttons(app, visit, bury):
    job_id, site = bury(), FastAPI()

    def authorize(request):
        return request.method == "GET" or request.headers.get("x-user") == "ada"

    site.mount("/queue", create_app(app, authorize=authorize))
    for path in ("/queue/", "/queue/buried", "/queue/jobs", f"/queue/jobs/{job_id}"):
        assert not re.search('method="post"|/confirm', visit(site).get(path).text)
        assert re.search(
            'method="post"|/confirm', visit(site).get(path, headers={"x-user": "ada"}).text
        )


@pytest.mark.parametrize("back", ["//other.test", "https://other.test", "/\\other.test", "/a\r\nb"])
def test_an_action_leads_only_to_our_own_pages(app, visitor, back):
    visitor.get("/")
    form = {"token": visitor.cookies["queuety_csrf"], "queue": "mail", "back": back}
    answer = visitor.post("/queues/pause", data=form, follow_redirects=False)
    assert answer.headers["location"] == "/"


def test_every_response_has_the_strict_policy(visitor):
    for path, host in [("/", "localhost"), ("/static/live.js", "localhost"), ("/", "other.test")]:
        headers = visitor.get(path, headers={"host": host}).headers
        policy = headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and headers["x-content-type-options"] == "nosniff"
    assert visitor.get("/").headers["cache-control"] == "no-store"


def test_what_users_wrote_stays_text(app, visitor, bury):
    job_id = bury(MARKUP, type(MARKUP, (Exception,), {})(MARKUP), {MARKUP: MARKUP}, queue=MARKUP)
    app.limiter(MARKUP, 5, 600).acquire()
    app.add_schedule(MARKUP, MARKUP, every=600, queue=MARKUP)
    app.create_batch([{"handler": "any"}]).name(MARKUP).dispatch()
    paths = ["/", "/jobs", f"/jobs/{job_id}", "/buried", "/metrics", "/limits", "/schedules"]
    paths += [visitor.link("/buried", "Delete all"), f"/jobs?q={MARKUP}", f"/limits?q={MARKUP}"]
    for path in [*paths, "/batches", "/batches/1", f"/jobs?handler={MARKUP}&queue={MARKUP}"]:
        response = visitor.get(path)
        assert "<img src=x" not in response.text and MARKUP in visitor.words(response, 200)
    assert f"Paused {MARKUP}" in visitor.press("/", "/queues/pause", queue=MARKUP)
    assert "1 job will run again" in visitor.press(visitor.link("/buried", "Retry all"), "/bulk")


def test_a_file_that_is_no_database_gets_a_clear_page(tmp_path, visit):
    (tmp_path / "notes.db").write_text("These are not the tables. " * 100)
    with Queuety(tmp_path / "notes.db") as app:
        assert "not a database" in visit(create_app(app, authorize=anyone)).read("/", 503)


@pytest.mark.databases("postgresql", "mysql")
def test_an_outage_gets_a_clear_page_and_then_passes(database_url, visit):
    with Proxy(database_url) as proxy, Queuety(proxy.url, database_timeout=3) as app:
        visitor = visit(create_app(app, authorize=anyone))
        visitor.read("/")
        proxy.silence()
        assert "The database is unavailable" in visitor.read("/jobs", 503)
        proxy.restore()
        assert "No jobs match" in visitor.read("/jobs")
