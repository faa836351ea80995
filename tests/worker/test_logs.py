import json
import re

import pytest

from tests.worker import sample_jobs
from tests.worker.sample_jobs import Held, Misbehave, Nothing, Quick

HANDLER = "tests.worker.sample_jobs.Misbehave"


@pytest.mark.databases("sqlite")
def test_the_text_log_tells_what_happened(app, start_worker, diary):
    chatty = Misbehave.dispatch("chatter")
    broken = app.dispatch(Misbehave("break_down"), max_attempts=1)
    app.dispatch(Quick(), queue="forgotten")
    app.batch([Nothing()] * 1000 + [Held("last")])
    worker = start_worker(sample_jobs)
    diary.wait_for("started", 3)
    worker.wait_for_log("more jobs completed")
    worker.kill()

    for line in [
        "INFO    Working on default in",
        "WARNING Jobs are waiting on the queue 'forgotten', which no worker serves",
        "INFO    two\nlines",
        f"INFO    Job {chatty.id} ({HANDLER}, attempt 1 of 3) completed in",
        f"ERROR   Job {broken.id} ({HANDLER}, attempt 1 of 1) failed\nTraceback",
        f"WARNING Job {broken.id} ({HANDLER}) is buried: ValueError: no such customer",
    ]:
        assert re.search(rf"(?m)^[\d-]+ [\d:]+ {re.escape(line)}", worker.log), line
    assert "printed\n" in worker.log
    assert "executor/" not in worker.log  # a traceback starts at the job's own code
    assert worker.log.count("\n") < 500


@pytest.mark.databases("sqlite")
def test_the_json_log_has_an_object_to_a_line_that_names_its_job(app, start_worker):
    chatty = Misbehave.dispatch("chatter")
    broken = app.dispatch(Misbehave("break_down"), max_attempts=1)
    worker = start_worker(sample_jobs, "--burst", "--log-format", "json")
    assert worker.wait() == 0

    entries = [json.loads(line) for line in worker.log.replace("printed\n", "").splitlines()]

    [own] = [entry for entry in entries if entry["logger"] == "shop"]
    assert (own["message"], own["job_id"], own["queue"]) == ("two\nlines", chatty.id, "default")
    [failure] = [entry for entry in entries if entry["level"] == "error"]
    assert (failure["job_id"], failure["handler"], failure["attempt"]) == (broken.id, HANDLER, 1)
    assert failure["exception"].endswith("ValueError: no such customer")


@pytest.mark.databases("sqlite")
def test_dict_config_does_not_silence_the_worker(app, start_worker):
    app.dispatch(Misbehave("break_down"), max_attempts=1)
    worker = start_worker("tests.worker.logging_app", "--burst")
    assert worker.wait() == 0

    for text in "Working on default", "failed\nTraceback", "is buried: ValueError":
        assert text in worker.log


@pytest.mark.databases("sqlite")
def test_the_json_log_keeps_extra_fields(app, start_worker):
    app.dispatch(Misbehave("log_awkwardly"), max_attempts=1)
    worker = start_worker(sample_jobs, "--burst", "--log-format", "json")
    assert worker.wait() == 0

    [own] = [entry for entry in map(json.loads, worker.log.splitlines()) if "order" in entry]
    assert (own["order"], own["ratio"], own["by"]) == (7, "nan", "{(1, 2): 3}")
    assert own["level"] == "warning"


@pytest.mark.databases("sqlite")
def test_the_text_log_escapes_control_characters(app, start_worker):
    app.dispatch(Misbehave("log_awkwardly"), max_attempts=1)
    worker = start_worker(sample_jobs, "--burst")
    assert worker.wait() == 0

    assert "\x1b" not in worker.log
    assert "is buried: ValueError: no such order \\x1b[2J" in worker.log
