import pytest

from tests.workflows.durable.crash_app import summing
from tests.workflows.steps import double, first, second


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


def test_a_durable_run_can_be_seen_and_forked(app, cli):
    run = summing.dispatch(2).id
    app.flush()
    assert "3 add step completed" in " ".join(cli("workflow", "status", run).output.split())
    assert cli("workflow", "status", run, "--format", "json").json["result"] == 1
    assert "has no step 'sum'" in cli("workflow", "fork", run, "--from-step", "sum").mistake
    assert "Run 2 is running" in cli("workflow", "fork", run, "--from-step", 3).output
    assert len(app.workflow_status(2).steps) == 3


def test_a_signal_takes_a_key_and_a_wait(app, cli):
    run = app.workflow("twice").wait_for_signal("go").wait_for_signal("go").dispatch().id
    wait = cli("workflow", "status", run, "--format", "json").json["wait_id"]
    for _ in range(2):
        assert "waiting" in cli("workflow", "signal", run, "go", "--wait", wait, "--key", 1).output
    assert "no longer at the wait" in cli("workflow", "signal", run, "go", "--wait", wait).mistake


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
    assert cli("schedule", "pause", "nightly").output == "Paused nightly.\n"
    assert "It is paused" in cli("schedule", "add", "nightly", "cleanup", *flags).output
    assert "next run is at" in cli("schedule", "resume", "nightly").output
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


@pytest.mark.databases("sqlite")
def test_runs_can_be_found_corrected_and_exported(app, cli, waiting):
    child = app.workflow("child").for_each("items", double, "out")
    run = app.workflow("parent", version=2).run_workflow(child).tags(tenant=7).dispatch().id

    def found(*flags):
        return [each["id"] for each in cli("workflow", "list", "--format", "json", *flags).json]

    assert found("--signal", "approval") == [waiting]
    assert found("--name", "parent", "--version", 2) == [run]
    assert found("--tag", "tenant=7", "--parent", run) == [run + 1]
    assert "--state is not JSON" in cli("workflow", "retry", run, "--state", "{items").mistake
    cli("workflow", "retry", run, "--state", '{"items": [4]}')
    app.flush()

    exported = cli("workflow", "export", run).json
    assert (exported["state"]["out"], exported["timeline"][-1]["type"]) == ([8], "completed")
    assert [(each["name"], each["children"]) for each in exported["children"]] == [("child", [])]
    function = summing.dispatch(2).id
    app.flush()
    assert cli("workflow", "export", function).json["result"] == 1
    assert "no workflow run 99" in cli("workflow", "export", 99).mistake
