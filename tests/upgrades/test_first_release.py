"""The code of 0.1.0, from this repository's history, on a database that today's code migrated."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import pairwise

import pytest
from cryptography.fernet import Fernet

from benchmarks.sources import FIRST_RELEASE_COMMIT, checked_out
from chaos import checker, guarantees
from chaos.cluster import Cluster, Conditions
from chaos.gathering import gather
from chaos.storm import calm
from chaos.upgrade import Upgrade
from harness.databases import connect, run_sql
from harness.waiting import wait_until
from harness.worker_process import ROOT
from queuety import SchemaError
from queuety.store.cluster import releases
from queuety.support.release import RELEASE
from tests.upgrades import gated_program, program, secret_program
from tests.upgrades.gated_program import STARTS, WINDOW, Grouped, Locked, Metered
from tests.upgrades.program import Work

pytestmark = pytest.mark.slow

PROGRAM = "-c", f"from {program.__name__} import main; main()"
EVERYTHING = {"plain", "retried", "unique", "grouped", "member", "callback", "scheduled"}


@pytest.fixture(scope="module")
def old_source(unavailable):
    with ExitStack() as stack:
        try:
            source = stack.enter_context(checked_out(FIRST_RELEASE_COMMIT))
        except (OSError, subprocess.CalledProcessError):
            unavailable("0.1.0 is missing: run the tests in a git clone with its whole history")
        yield str(source.path)


@pytest.fixture
def run_old(old_source, database_url):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": old_source, "QUEUETY_DATABASE_URL": database_url}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, env=environment, cwd=ROOT, text=True, timeout=90)

    return run


@pytest.fixture
def start_old_worker(start_worker, old_source, monkeypatch):
    def start(module=program, *flags):
        with monkeypatch.context() as patch:
            patch.setenv("PYTHONPATH", old_source)
            return start_worker(module, *flags, worker_sleep=0.05)

    return start


@pytest.fixture
def ran(diary, old_source):
    """The names of the jobs that the old code, or else today's, has run."""
    return lambda *, old: {
        entry.name for entry in diary.entries("ran") if entry.package.startswith(old_source) == old
    }


@pytest.mark.usefixtures("next_release")
def test_its_worker_runs_through_a_migration_and_it_all_restarts_afterwards(
    run_old, start_old_worker, make_app, diary, ran, migrate
):
    worker, app = start_old_worker(), make_app(auto_migrate=False)
    wait_until(lambda: "version 1 of" in migrate("--check").output)
    # Often enough for the server to have prepared the worker's statements.
    for _ in range(8):
        assert app.dispatch(Work("before")).result(timeout=60) == "before"

    assert migrate().exit_code == 0

    state = program.wait_until_finished(app, program.dispatch_everything(app))
    assert state["squares"] == [1, 4, 9]
    assert ran(old=True) == EVERYTHING | {"before"}
    assert worker.stop() == 0
    assert "Waiting for the database" not in worker.log

    diary.path.write_text("")
    start_old_worker()
    assert json.loads(run_old(*PROGRAM)) == {"state": state, "workers": 1}
    assert ran(old=True) == EVERYTHING
    assert "was already at" in run_old("-m", "queuety", "migrate")
    assert migrate("--check").exit_code == 0


def test_its_program_is_served_by_todays_worker(run_old, start_worker, make_app, ran):
    make_app().migrate()
    start_worker(program, worker_sleep=0.05)

    assert json.loads(run_old(*PROGRAM))["state"]["squares"] == [1, 4, 9]
    assert ran(old=False) == EVERYTHING


def test_its_worker_shares_limits_and_locks_with_todays(
    start_old_worker, start_worker, make_app, diary, old_source
):
    app = make_app()
    app.migrate()
    start_old_worker(gated_program, "--concurrency=4")
    start_worker(gated_program, "--concurrency=4", worker_sleep=0.05)
    wait_until(lambda: len(app.workers()) == 2)

    for number in range(30):
        grouped = app.pending(Grouped("group")).concurrency_group("group", 1)
        locked = [Locked(f"lock {(number + offset) % 10}") for offset in (0, 0, 1)]
        app.batch([grouped, *locked, *[Metered("window")] * 6])
    wait_until(lambda: app.stats()["completed"] == 300)

    spans = sorted(diary.entries("span"), key=lambda span: span.since)
    assert len(spans) == 300
    assert {span.package.startswith(old_source) for span in spans} == {True, False}
    for gate in {span.gate for span in spans} - {"window"}:
        in_turn = [span for span in spans if span.gate == gate]
        assert all(earlier.at <= later.since for earlier, later in pairwise(in_turn))
    starts = [span.since for span in spans if span.gate == "window"]
    assert min(b - a for a, b in zip(starts, starts[STARTS:], strict=False)) >= WINDOW
    wait_until(lambda: not any(limit.used for limit in app.limits()))


def test_a_feature_that_it_would_mishandle_is_refused_while_its_worker_is_live(
    start_old_worker, start_worker, make_app, database_url
):
    app = make_app()
    app.migrate()
    old, _ = start_old_worker(), start_worker(program)
    wait_until(lambda: sorted(worker.release for worker in app.workers()) == ["0.1.0", RELEASE])

    def use_feature(connection):
        guard = releases.require_upgraded_workers
        app._core.store.write_on(connection, guard, "holograms", "erase them")

    with closing(connect(database_url)) as caller:
        for connection in (None, caller):
            with pytest.raises(SchemaError, match=rf"holograms.*pid {old.pid} .*would erase them"):
                use_feature(connection)
    old.kill()
    run_sql(database_url, f"UPDATE queuety_workers SET expires_at = 0 WHERE pid = {old.pid}")
    use_feature(None)


def test_its_dispatcher_and_todays_agree_on_who_holds_a_key(run_old, make_app):
    app, keys = make_app(), range(150)
    app.migrate()
    script = (
        "from queuety import Queuety; app = Queuety(); "
        f"print([app.dispatch('race', unique=key + 1).id for key in {keys}])"
    )
    with ThreadPoolExecutor(1) as pool:
        old = pool.submit(run_old, "-c", script)
        wait_until(lambda: app.jobs(limit=1) or old.done())
        ids = [app.dispatch("race", unique=key + 1).id for key in reversed(keys)]

    assert json.loads(old.result()) == ids[::-1]
    assert app.stats()["pending"] == len(keys)


def test_its_program_lists_a_job_that_waits_for_its_turn_in_a_sequence(run_old, app):
    app.dispatch(Work("first"), sequence_key="account", delay=3600)
    app.dispatch(Work("second"), sequence_key="account")
    app.batch(app.pending(Work(name)).sequence_key("account") for name in ("third", "fourth"))
    assert app.flush() == 0

    script = "from queuety import Queuety; print(*(job.status for job in Queuety().jobs()))"
    assert run_old("-c", script) == "pending pending pending pending\n"


def test_the_next_dispatch_restarts_a_sequence_that_its_program_cancelled_in(run_old, app, diary):
    *cancelled, _ = app.batch(app.pending(Work(name)).sequence_key("a") for name in "123")
    run_old("-c", f"from queuety import Queuety; list(map(Queuety().cancel, {cancelled}))")

    app.dispatch(Work("4"), sequence_key="a")

    assert app.flush() == 2
    assert [entry.name for entry in diary.entries("ran")] == ["3", "4"]


@pytest.mark.parametrize("buried", ["1", "2", "12"])
@pytest.mark.parametrize("on_burial", ["continue", "hold"])
def test_a_job_that_its_program_buries_in_a_sequence_holds_the_rest_only_if_asked(
    run_old, app, diary, on_burial, buried
):
    options = {"sequence_key": "a", "sequence_on_burial": on_burial}
    ids = {name: app.dispatch(Work(name), delay=60 * (name == "1"), **options).id for name in "123"}
    assert app.flush() == 0  # which holds the others behind the first
    run_old(
        "-c", f"from queuety import Queuety; list(map(Queuety().bury, {[*map(ids.get, buried)]}))"
    )

    if "1" in buried:  # nobody is left to wake the rest
        app.dispatch(Work("4"), **options)
    else:
        app.run_now(ids["1"])
    app.flush()

    expected = {"1": "234", "2": "13", "12": "34"} if on_burial == "continue" else {"2": "1"}
    assert "".join(entry.name for entry in diary.entries("ran")) == expected.get(buried, "")


def test_a_step_that_its_program_starts_still_has_secrets(run_old, make_app, database_url):
    app = make_app(encryption_keys=[Fernet.generate_key()])
    flow = app.workflow("order").wait_for_signal("first").then(secret_program.reverse)
    flow = flow.wait_for_signal("second").for_each("sizes", secret_program.prefix, result_key="cut")
    run = flow.dispatch({"card": "4111-2222", "sizes": [6]})

    for signal in ("first", "second"):
        run_old("-c", f"from queuety import Queuety; Queuety().signal({run.id}, {signal!r})")
        app.flush()

    assert run.result(timeout=1) == {"card": "2222-1114", "sizes": [6], "cut": ["2222-1"]}
    assert "2222-1" not in str(run_sql(database_url, "SELECT result FROM queuety_jobs"))


@pytest.mark.timeout(600)
@pytest.mark.usefixtures("old_source")
def test_every_promise_holds_through_an_upgrade_in_a_storm(tmp_path):
    conditions = Conditions(upgrade=True)
    with (
        guarantees.only(guarantees.FIRST_RELEASE),
        Cluster("sqlite", tmp_path, conditions=conditions) as cluster,
    ):
        assert cluster.add_command("migrate", "--check").process.wait() == 1
        Upgrade(cluster, seed=7, job_count=500, fault_count=3).rage()
        wait_until(lambda: {each.release for each in cluster.app.workers()} == {"0.1.0", RELEASE})
        calm(cluster)
        evidence = gather(cluster.log, cluster.url, cluster.leftover_processes())
        assert checker.check(evidence) == {}
        assert cluster.add_command("migrate", "--check").process.wait() == 0
    assert len(evidence.runs) >= 500
