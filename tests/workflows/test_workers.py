import random
from collections import Counter

import pytest

from harness.waiting import wait_until
from tests.workflows import crash_app
from tests.workflows.crash_app import Callback, Member, execute, left, plan, right, tally

RUNS = 12
BATCHES = 6
KILLS = 6


@pytest.mark.slow
def test_killed_workers_neither_lose_nor_repeat_anything(make_app, start_worker, diary):
    app, chance = make_app(max_attempts=50, retry_backoff="fixed"), random.Random(7)
    flow = app.workflow("crashing").then(plan).for_each("items", execute, "results")
    flow.parallel([left, right]).start_workflows("items", app.workflow("child").then(tally), "ids")
    flow.wait_for_workflows("ids", "kids").then(tally).repeat_until("tally", "count", 2)
    runs = [flow.dispatch() for _ in range(RUNS)]
    batches = [
        app.create_batch([Member(fails=n % 5 == 0, sticks=(turn, n) == (0, 1)) for n in range(12)])
        .allow_failures()
        .then(Callback())
        .catch(Callback())
        .finally_(Callback())
        .dispatch()
        for turn in range(BATCHES)
    ]

    def start():
        return start_worker(crash_app, "--concurrency", 2, stale_timeout=3)

    workers = [start(), start()]
    for kill in range(KILLS):
        diary.wait_for("work", 40 * kill + chance.randint(5, 35))
        victim = chance.randrange(2)
        workers[victim].kill()
        workers[victim] = start()
    diary.wait_for("stuck")  # any of those kills may have fallen between two jobs; this cannot
    for worker in workers:
        worker.kill()
    diary.signal("go on")
    workers = [start(), start()]
    wait_until(lambda: app.stats()["pending"] + app.stats()["processing"] == 0, timeout=120)

    jobs = app.jobs(limit=10_000)
    assert any(job.attempts > 1 for job in jobs)
    assert Counter(job.handler.rpartition(".")[2] for job in jobs) == {
        **dict.fromkeys(("plan", "left", "right"), RUNS),
        "execute": 6 * RUNS,
        "tally": 8 * RUNS,
        "Member": 12 * BATCHES,
        "Callback": 3 * BATCHES,
    }
    last_attempts = {job.id: job.attempts for job in jobs}
    for run in runs:
        state = run.status().state
        outputs = [state[key] for key in ("plan", "left", "right", "tally")] + state["results"]
        outputs += [kid["tally"] for kid in state["kids"]]
        assert len(dict(outputs)) == 16
        assert dict(outputs).items() <= last_attempts.items()
        joins = [event for event in app.workflow_timeline(run) if event.type == "step_completed"]
        assert (run.status().status, len(joins), state["count"]) == ("completed", 9, 2)
    for batch in batches:
        assert (batch.status().completed, batch.status().failed) == (9, 3)


def test_a_worker_keeps_time_stops_a_cancelled_step_and_tidies_up(app, start_worker, diary):
    flow = app.workflow("held").then(plan).compensate_with(crash_app.release)
    run = flow.delay(0.2).then(crash_app.hold).dispatch()
    start_worker(crash_app, retention_days=1e-6)

    assert diary.wait_for("holding")[0].run == run.id
    run.cancel()
    wait_until(lambda: not app.workflows())
    assert diary.events() == ["work", "holding", "released"]
