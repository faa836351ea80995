from dataclasses import dataclass, field
from decimal import Decimal

import pytest

from queuety import Job, Priority, Queuety, job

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
def test_a_job_is_given_a_fair_key(app, cli):
    cli("dispatch", "send", "--fair-key=acme", "--fair-weight=2")
    assert app.job(1).waiting_for.endswith("the turn of its fair key 'acme'")


@on_sqlite
def test_a_debounced_twin_is_replaced(app, cli):
    command = ["dispatch", "send", "--debounce-for=9", "--debounce-key=k", "--debounce-max=99"]
    cli(*command)
    assert "Replaced the payload of job 1" in cli(*command, '--payload={"a": 2}').output
    assert [job.payload for job in app.jobs()] == [{"a": 2}]


@on_sqlite
def test_chunk_options_replace_the_handlers(app, cli):
    sizes = []
    app.register("index", lambda payloads: sizes.append(len(payloads)), chunk_size=9, chunk_wait=0)
    for key in "aab":
        cli("dispatch", "index", "--chunk-size=2", "--chunk-wait=600", f"--chunk-key={key}")
    app.flush()
    assert (sizes, app.job(3).status) == ([2], "pending")


@on_sqlite
def test_a_job_is_given_its_retention(app, cli):
    cli("dispatch", "send", "--keep-for=90")
    assert app.job(1).keep_for == 90


@on_sqlite
def test_a_sequence_is_joined(app, cli):
    cli("dispatch", "send", "--sequence-key=k", "--sequence-on-burial=continue")
    cli("dispatch", "send", "--sequence-key=k")
    assert "its turn in the sequence 'k'" in app.job(2).waiting_for
    app.bury(1)
    assert "sequence" not in app.job(2).waiting_for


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


@dataclass
class Line:
    price: Decimal


@dataclass
class Refund(Job):
    amount: Decimal
    lines: list[Line] = field(default_factory=list)
    dry_run: bool = False

    def handle(self):
        return [self.amount, *(line.price for line in self.lines)]


@on_sqlite
@pytest.mark.parametrize("with_app", [True, False])
def test_a_decimal_keeps_every_digit(cli, app, with_app):
    payload = '{"amount": 12345678901234567.89, "lines": [{"price": 1.10}]}'
    flags = ["--app", __name__] if with_app else []
    said = cli("dispatch", f"{__name__}.Refund", "--payload", payload, "--format=json", *flags)
    app.flush()
    assert app.job(said.json["id"]).result == ["12345678901234567.89", "1.10"]


@on_sqlite
@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        ('{"amount": "1", "dryrun": true}', "unknown key 'dryrun'; did you mean 'dry_run'?"),
        ('{"amount": "1", "lines": [{"price": 1, "vat": 2}]}', "[0]: unknown key 'vat'"),
    ],
)
def test_a_misspelt_key_is_refused(cli, app, tmp_path, payload, cause):
    (tmp_path / "in").write_text(payload)
    for source in (["--payload", payload], ["--from=in"]):
        assert cause in cli("dispatch", f"{__name__}.Refund", "--app", __name__, *source).mistake
    assert app.jobs() == []


@job(name="remind")
def remind(order: int, amount: Decimal, *, note="") -> str:
    return repr((order, amount, note))


@on_sqlite
def test_a_function_takes_its_arguments_by_name(cli, app):
    said = cli("dispatch", "remind", "--payload", '{"order": 1, "amount": 1.10}', "--format=json")
    app.flush()

    assert app.job(said.json["id"]).result == remind(1, Decimal("1.10"))
    misspelt = '{"order": 1, "amount": 1, "nite": ""}'
    refused = cli("dispatch", "remind", "--app", __name__, "--payload", misspelt)
    assert "did you mean 'note'" in refused.mistake
