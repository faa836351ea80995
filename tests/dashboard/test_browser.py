"""The dashboard in a real Chromium, which also enforces the content security policy."""

import re
import shutil
import socket
import threading
import time

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from starlette.responses import HTMLResponse, RedirectResponse

from queuety import DatabaseUnavailable, durable
from queuety.dashboard import create_app
from queuety.store.queries import pages as page_queries

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser(unavailable):
    if not (chromium := shutil.which("chromium")):
        unavailable("no Chromium: install Debian's chromium package")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def session():
    return {"is_open": True}


@pytest.fixture
def address(app, session):
    def authorize(request):
        time.sleep(session.get("latency", 0))
        if gate := session.get("gate"):
            gate.wait()
        if request.url.path == "/login":
            return HTMLResponse("<main>Please sign in</main>")
        return session["is_open"] or RedirectResponse("/login")

    site = create_app(app, authorize=authorize)
    server = uvicorn.Server(uvicorn.Config(site, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def page(browser, address):
    """Fails the test if a script breaks, or the policy has to block anything."""
    complaints = []
    with browser.new_context(base_url=address, color_scheme="light") as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: "503" in line.text or complaints.append(line.text))
        yield page
    assert complaints == []


def test_the_overview_updates_in_place_and_rides_out_an_outage(app, page, monkeypatch):
    def down(*args, **kwargs):
        raise DatabaseUnavailable("the server has gone away")

    app.dispatch("any", queue="mail")
    page.goto("/")
    pause = page.get_by_role("button", name="Pause mail")
    pause.focus()
    with monkeypatch.context() as outage:
        outage.setattr(app, "queues", down)
        expect(page.get_by_role("alert")).to_contain_text("out of date: the server has gone away")
    app.dispatch("any", queue="mail")
    expect(page.get_by_text("which has 2 jobs due")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(pause).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Paused mail")
    assert app.queues()[0].paused


def test_the_focus_stays_with_its_queue_as_others_come_and_go(app, page):
    app.dispatch("any", queue="mail")
    page.goto("/")
    page.get_by_role("button", name="Pause mail").focus()
    for queues_shown, change in [(2, app.pause), (1, app.resume)]:
        change("billing")
        expect(page.locator("tbody tr")).to_have_count(queues_shown)
        assert page.evaluate("document.activeElement.ariaLabel") == "Pause mail"


def test_a_login_page_is_not_taken_for_an_update(page, session):
    page.goto("/", wait_until="networkidle")
    session["is_open"] = False
    expect(page.get_by_role("alert")).to_contain_text("sign in again")
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()


def test_a_job_is_found_and_deleted_by_keyboard_alone(app, page, bury):
    job_id = bury(error=ValueError("<script>alert(1)</script>"))
    page.goto("/")
    page.keyboard.type(f"/{job_id}\n")
    expect(page.locator("details pre")).to_contain_text("ValueError: <script>alert(1)</script>")
    page.get_by_role("button", name="Delete…").press("Enter")
    expect(page.get_by_role("button", name="Go back")).to_be_focused()
    assert len(app.jobs()) == 1
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(f"Deleted job {job_id}")
    assert app.jobs() == []


def test_a_search_goes_on_by_itself_to_the_end_of_the_table(app, page, monkeypatch):
    monkeypatch.setattr(page_queries, "ROWS_SEARCHED", 60)
    app.batch({"handler": "hay" if number % 150 else "needle"} for number in range(250))
    page.goto("/jobs")
    page.get_by_label("Search").fill("NEED")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No more jobs match")).to_be_visible()
    expect(page.locator("tbody a")).to_have_text(["needle", "needle"])


def test_the_theme_follows_the_system_until_one_is_chosen(page):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    page.goto("/limits")
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    assert not is_dark()


def test_long_names_overflow_no_page_on_a_phone(app, page, bury):
    job_id = bury("h" * 190, ValueError("e" * 500), {"text": "t" * 500}, queue="q" * 190)
    app.add_schedule("s" * 190, "h" * 190, every=600)
    page.set_viewport_size({"width": 360, "height": 740})
    overflowing = """[document.documentElement, ...document.querySelectorAll(".card")]
        .filter((box) => box.scrollWidth > box.clientWidth).length"""
    too_small = """[...document.querySelectorAll("button, .button, nav a, select, summary")]
        .map((each) => [each.textContent, each.getBoundingClientRect()])
        .filter(([, { width, height, right }]) =>
            width && (Math.min(width, height) < 44 || right > 360))"""
    for path in (
        "/",
        "/jobs",
        f"/jobs/{job_id}",
        "/buried",
        "/metrics",
        "/schedules",
        "/workflows",
        "/limits",
        "/confirm?action=delete&status=buried",
    ):
        page.goto(path)
        assert page.evaluate(overflowing) == 0, path
        assert page.evaluate(too_small) == [], path


def test_a_double_click_with_latency_acts_once(app, page, session):
    app.add_schedule("sync", "inventory", every=7200)
    page.goto("/schedules")
    session["latency"] = 0.15
    page.get_by_role("button", name="Run now sync").dblclick(delay=60)
    expect(page.get_by_role("status")).to_contain_text("Dispatched job")
    assert len(app.jobs()) == 1


@durable
async def approve_twice(run):
    return [(await run.wait_for_signal("approval")).data for _ in range(2)]


def test_typed_text_does_not_carry_over_to_the_next_wait(app, page):
    run = approve_twice.dispatch()
    app.flush()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"/workflows/{run.id}")
    data = page.get_by_label("Its data as JSON")
    expect(data).to_be_in_viewport()
    data.fill('"for the first draft"')
    app.signal(run, "approval", "from elsewhere")
    app.flush()
    expect(data).to_have_value("")
    data.fill('"for the second"')
    page.get_by_role("button", name="Send").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Sent the signal")
    app.flush()
    assert run.result(0) == ["from elsewhere", "for the second"]


def test_the_page_says_how_old_it_is_when_it_is_not_live(page, session):
    page.goto("/", wait_until="networkidle")
    live = page.locator("#live")
    expect(live).to_contain_text("Live")
    page.get_by_role("heading", name="Overview").select_text()
    expect(live).to_contain_text("s old")
    page.evaluate("getSelection().empty()")
    expect(live).to_contain_text("Live")
    session["gate"] = threading.Event()
    try:
        expect(live).to_contain_text("s old")
        expect(page.get_by_role("alert")).to_contain_text("the server does not answer")
    finally:
        session["gate"].set()
    expect(live).to_contain_text("Live")


def test_updates_go_on_with_credentials_in_the_address(app, page, address):
    page.goto(address.replace("//", "//ada:secret@"))
    app.dispatch("any", queue="mail")
    expect(page.get_by_text("which has 1 job due")).to_be_visible()


def test_a_selection_is_cancelled_and_the_page_keeps_its_place(app, page):
    ids = app.batch({"handler": "any", "queue": "mail"} for _ in range(45))
    page.goto("/jobs?queue=mail")
    for job_id in ids[-2:]:
        page.get_by_role("checkbox", name=str(job_id), exact=True).check()
    page.evaluate("scrollTo(0, 60)")
    page.get_by_role("button", name="Cancel…").click()
    page.get_by_role("button", name="Cancel 2 jobs").click()
    expect(page.get_by_role("status")).to_contain_text("Cancelled 2 jobs")
    expect(page).to_have_url(re.compile(r"/jobs\?queue=mail$"))
    assert page.evaluate("scrollY") == 60
    assert sorted(job.id for job in app.jobs("cancelled")) == ids[-2:]
    expect(page.get_by_role("status")).to_be_hidden()
