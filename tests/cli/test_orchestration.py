import pytest

from tests.workflows.steps import first, second


@pytest.fixture
def waiting(app):
    flow = app.workflow("review").then(first).wait_for_signal("approval", "approval")
    run = flow.then(second).max_cost_units(1).dispatch()
    app.flush()
    return run.id


def test_a_run_can_be_seen(cli, waiting):
    assert "the signal 'approval'" in cli("workflow", "list", "--status", "waiting").output
    assert cli("workflow", "list", "--status", "failed", "--format", "json").json == []
    table = " ".join(cli("workflow", "status", waiting).output.split())
    assert "approval wait_for_signal waiting" in table
    assert "cost_units 1 1" in table
    assert cli("workflow", "status", waiting, "--format", "json").json["state"]["first"] == 1
    assert "step_completed,first" in cli("workflow", "timeline", waiting, "--format", "csv").output


def test_a_run_can_be_steered(app, cli, waiting):
    assert cli("workflow", "pause", waiting).output == f"Run {waiting} is paused.\n"
    assert "waiting for the signal" in cli("workflow", "resume", waiting).output
    signalled = cli("workflow", "signal", waiting, "approval", "--data", '{"by": "Zoë"}')
    assert "has failed: step 'second': max_cost_units is 1" in signalled.output
    assert "is running" in cli("workflow", "retry", waiting, "--max-cost-units", 2).output
    assert "is cancelled" in cli("workflow", "cancel", waiting).output
    assert app.workflow_status(waiting).state["approval"] == {"by": "Zoë"}


def test_batches(app, cli):
    batch = app.create_batch([{"handler": "a"}, {"handler": "b"}]).name("import").dispatch()

    assert "import" in cli("batch", "list").output
    assert cli("batch", "cancel", batch.id).output == f"Batch {batch.id} is cancelled.\n"
    assert cli("batch", "status", batch.id, "--format", "json").json["cancelled"] == 2
    assert "too late" in cli("batch", "cancel", app.create_batch([]).dispatch().id).mistake


def test_schedules(app, cli):
    flags = ["--cron", "30 2 * * *", "--timezone", "Europe/Warsaw", "--priority", "3"]
    assert "next run is at" in cli("schedule", "add", "nightly", "cleanup", *flags).output
    assert cli("schedule", "list", "--format", "json").json[0]["cron"] == "30 2 * * *"
    assert "Dispatched job" in cli("schedule", "run", "nightly").output
    assert [(job.handler, job.priority) for job in app.jobs()] == [("cleanup", 3)]
    assert cli("schedule", "remove", "nightly").output == "Removed nightly.\n"
    assert cli("schedule", "list").output == "No schedules.\n"


def test_running_a_schedule_says_when_its_unique_job_has_a_twin(app, cli):
    app.add_schedule("nightly", "cleanup", every=3600, unique=True)
    twin = app.run_schedule("nightly")

    assert f"job {twin.id} is its twin" in cli("schedule", "run", "nightly").output


def test_a_mistake_gets_one_line(cli, waiting):
    mistakes = {
        "no workflow run 99": ("workflow", "status", 99),
        "only a failed run": ("workflow", "retry", waiting),
        "--data is not JSON": ("workflow", "signal", waiting, "approval", "--data", "{by: 1}"),
        "no batch 99": ("batch", "status", 99),
        "no schedule 'x'": ("schedule", "remove", "x"),
        "bad hour": ("schedule", "add", "x", "y", "--cron", "0 25 * * *"),
        "either cron or every": ("schedule", "add", "x", "y"),
        "--payload": ("schedule", "add", "x", "y", "--every", 5, "--payload", "[1]"),
    }
    for message, command in mistakes.items():
        assert message in cli(*command).mistake
