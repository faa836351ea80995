import pytest

from harness.waiting import wait_until


def test_a_job_is_buried_retried_cancelled_and_deleted(cli, app):
    job = app.dispatch("send")
    for command, status in [("bury", "buried"), ("retry", "pending"), ("cancel", "cancelled")]:
        assert cli(command, job.id).output == f"Job {job.id} is {status}.\n"
        assert job.status() == status
    assert "deleted" in cli("delete", job.id).output
    assert app.jobs() == []


@pytest.mark.databases("sqlite")
def test_several_ids_are_done_in_turn_up_to_the_first_mistake(cli, app):
    first, last = app.dispatch("send"), app.dispatch("send")
    outcome = cli("cancel", first.id, 999, last.id)
    assert "no job 999" in outcome.mistake
    assert outcome.out == f"Job {first.id} is cancelled.\n"
    assert last.status() == "pending"


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("command", ["retry", "cancel", "bury"])
def test_a_completed_job_is_left_alone(cli, app, command):
    app.register("send", lambda payload: None)
    job = app.dispatch("send")
    app.flush()
    assert f"job {job.id} is completed" in cli(command, job.id).mistake
    assert job.status() == "completed"


def test_retry_buried_keeps_to_its_queue(cli, app, buried):
    here, elsewhere = buried(queue="a"), buried(queue="b")
    assert cli("retry-buried", "--queue=a").output == "Retried 1 buried job.\n"
    assert (app.job(here).status, app.job(elsewhere).status) == ("pending", "buried")


def test_purge_spares_recent_and_buried_jobs(cli, app, buried):
    kept = buried()
    app.dispatch("send").cancel()
    assert cli("purge").output == "Purged 0 jobs.\n"
    assert "--older-than" in cli("purge", "--older-than=-1").mistake
    assert cli("purge", "--older-than=0").output == "Purged 1 job.\n"
    assert [job.id for job in app.jobs()] == [kept]


def test_a_paused_queue_runs_nothing_until_it_is_resumed(cli, app):
    app.register("send", lambda payload: None)
    app.dispatch("send", queue="mail")
    assert cli("pause", "mail").output == "Paused mail, with 1 job pending.\n"
    assert "Paused queues: mail" in cli("resume", "mial").output
    assert app.flush() == 0
    assert cli("resume", "mail").output == "Resumed mail.\n"
    assert app.flush() == 1


@pytest.mark.databases("sqlite")
def test_the_jobs_of_a_killed_worker_are_recovered(cli, app, start_worker, diary):
    job = app.dispatch("tests.cli.held_job.Held", max_attempts=5)
    worker = start_worker("tests.cli.held_job", stale_timeout=3)
    diary.wait_for("started")
    wait_until(lambda: f":{worker.pid} " in cli("status").output)
    assert "cancel it first" in cli("delete", job.id).mistake
    worker.kill()
    wait_until(lambda: cli("recover").output == "Recovered 1 job.\n")
    assert job.status() == "pending"
