import pytest

from queuety import Priority, Queuety

on_sqlite = pytest.mark.databases("sqlite")


def payloads(app):
    return [job.payload for job in reversed(app.jobs())]


def test_a_job_is_written_with_its_options(cli, app):
    flags = ["--queue=mail", "--priority=High", "--delay=60", "--max-attempts=7"]
    said = cli("dispatch", "send", "--payload", '{"to": "Zoë"}', *flags).output
    [job] = app.jobs()
    assert said == f"Dispatched job {job.id}.\n"
    assert (job.handler, job.payload, job.queue) == ("send", {"to": "Zoë"}, "mail")
    assert (job.priority, job.max_attempts) == (Priority.HIGH, 7)
    assert (job.available_at - job.created_at).total_seconds() == pytest.approx(60, abs=1)


@on_sqlite
def test_a_priority_may_be_a_number(cli, app):
    job_id = cli("dispatch", "send", "--priority=0", "--format=json").json["id"]
    assert app.job(job_id).priority == Priority.LOW


@on_sqlite
def test_a_duplicate_is_reported(cli):
    first = cli("dispatch", "send", "--unique", "--format=json").json
    assert cli("dispatch", "send", "--unique", "--format=json").json == {**first, "duplicate": True}
    assert "Nothing was added" in cli("dispatch", "send", "--unique").output


@on_sqlite
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--payload", "{'a': 1}"], "--payload: it is not JSON"),
        (["--payload", ""], "--payload: it is not JSON"),
        (["--payload", "[1]"], "must be a JSON object"),
        (["--payload", '{"a": NaN}'], "nan"),
        (["--priority", "highest"], "low, normal, high, urgent"),
        (["--delay", "-1"], "delay"),
        (["--delay", "soon"], "--delay"),
        (["--queue", "a,b"], "comma"),
        (["--from", "absent.jsonl"], "absent.jsonl"),
        (["--from", "."], "directory"),
        (["--from", __file__, "--payload", "{}"], "not both"),
    ],
)
def test_a_mistake_writes_nothing(cli, app, flags, cause):
    assert cause in cli("dispatch", "send", *flags).mistake
    assert app.jobs() == []


def test_a_file_gives_a_job_for_each_line(cli, app, tmp_path):
    (tmp_path / "in").write_text("".join(f'{{"n": {n}}}\n' for n in range(2500)))
    assert cli("dispatch", "send", "--from=in", "--queue=bulk").output == "Dispatched 2500 jobs.\n"
    assert app.stats("bulk")["pending"] == 2500
    assert app.jobs(limit=1)[0].payload == {"n": 2499}


@on_sqlite
@pytest.mark.parametrize(
    "form",
    ["{0}\n{1}", "{0}\r\n{1}\r\n", "{0}\r{1}\r", "\ufeff{0}\n{1}\n", "\n {0} \n \t\n\n{1}\n\n"],
)
def test_a_file_is_read_however_it_was_saved(cli, app, tmp_path, form):
    (tmp_path / "in").write_bytes(form.format('{"a": "Łódź"}', '{"a": "x\u2028y"}').encode())
    assert len(cli("dispatch", "send", "--from=in", "--format=json").json) == 2
    assert payloads(app) == [{"a": "Łódź"}, {"a": "x\u2028y"}]


BAD_LINES = {
    "not JSON": b'{"a": 1',
    "JSON object": b"42",
    "one whole JSON object": b"[",
    "not UTF-8": '{"a": "café"}'.encode("latin-1"),
    "inf": b'{"a": 1e999}',
    "nested": b"[" * 100_000,
    "digits": b'{"a": %s}' % (b"9" * 5000),
    "over max_payload_bytes": b'{"a": "%s"}' % (b"x" * 30_000),
    "longer than max_payload_bytes": b"x" * 1_000_000,
}


@on_sqlite
@pytest.mark.parametrize("cause", BAD_LINES)
def test_a_bad_line_is_named_and_nothing_is_written(cli, app, tmp_path, monkeypatch, cause):
    monkeypatch.setenv("QUEUETY_MAX_PAYLOAD_BYTES", "20000")
    (tmp_path / "in").write_bytes(b"{}\n\n%s\n{}\n" % BAD_LINES[cause])
    mistake = cli("dispatch", "send", "--from=in").mistake
    assert mistake.startswith("queuety: line 3: ")
    assert cause in mistake
    assert "item" not in mistake
    assert app.jobs() == []


@on_sqlite
def test_a_bad_flag_is_not_blamed_on_a_line(cli, tmp_path):
    (tmp_path / "in").write_text("{}\n")
    assert "line" not in cli("dispatch", "send", "--from=in", "--priority=9").mistake


@on_sqlite
def test_duplicates_in_a_file_are_counted_apart(cli, tmp_path):
    (tmp_path / "in").write_text('{"a": 1}\n{"a": 2}\n{"a": 1}\n')
    said = cli("dispatch", "send", "--from=in", "--unique").output
    assert said == "Dispatched 2 jobs; left out 1 duplicate.\n"


def test_with_the_app_a_class_checks_its_payloads_and_gives_its_options(shell, project):
    command = ["dispatch", "jobs.Add", "--app=jobs", "--from", "-"]
    assert "line 2: Add.a" in shell(*command, input='{"a": 1}\n{"a": "one"}\n').mistake
    assert shell(*command, input='{"a": 1}\n').output == "Dispatched 1 job.\n"
    with Queuety(project / "queuety.db") as app:
        assert [job.queue for job in app.jobs()] == ["sums"]


def test_a_name_that_the_app_lacks_is_dispatched_with_a_warning(shell):
    outcome = shell("dispatch", "gret", QUEUETY_APP="jobs")
    assert outcome.output == "Dispatched job 1.\n"
    assert "did you mean 'greet'?" in outcome.err
