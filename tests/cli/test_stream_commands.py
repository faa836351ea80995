import json

import pytest

from tests.streams.emitting_jobs import chorus, say

pytestmark = pytest.mark.databases("sqlite")


def test_a_stream_is_printed_as_json_lines(app, cli):
    job, run = say.dispatch("skipped", "\x1b[2J\n"), chorus.dispatch(1, 2)
    app.flush()

    printed = cli("stream", job.id, "--after", 1).output
    item = {"id": 2, "step": None, "attempt": 1, "data": "\x1b[2J\n", "job_id": job.id}
    assert (json.loads(printed), "\x1b" in printed) == (item, False)
    items = map(json.loads, cli("workflow", "stream", run.id).output.splitlines())
    assert [(each["step"], each["data"]) for each in items] == [("count_async", n) for n in (0, 1)]


def test_mistakes_are_named(cli):
    assert "no job 7" in cli("stream", 7).mistake
    assert "no workflow run 7" in cli("workflow", "stream", 7).mistake
    assert "after must be" in cli("stream", 7, "--after", -1).mistake
