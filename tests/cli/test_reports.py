import csv
import io
from datetime import datetime

import pytest

on_sqlite = pytest.mark.databases("sqlite")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_status_counts_each_queue(cli, app, buried):
    buried(queue="mail")
    app.batch([{"handler": "send"}] * 2)
    app.pause("mail")
    table = [line.split() for line in cli("status").output.splitlines()]
    assert table[1:4] == [
        ["default", "2", "0", "0", "0", "0", "no", "worker"],
        ["mail", "0", "0", "0", "1", "0", "paused"],
        ["(all)", "2", "0", "0", "1", "0", "-"],
    ]
    [mail] = cli("status", "--queue=mail", "--format=json").json
    assert (mail["queue"], mail["buried"], mail["paused"]) == ("mail", 1, True)
    assert [row["pending"] for row in rows(cli("status", "--format=csv").output)] == ["2", "0"]


def test_list_filters(cli, app, buried):
    failed = buried()
    mail, other = app.dispatch("send", queue="mail").id, app.dispatch("other").id

    def listed(*flags):
        return [job["id"] for job in cli("list", "--format=json", *flags).json]

    assert listed() == [other, mail, failed]
    assert listed("--status=BURIED") == [failed]
    assert listed("--queue=mail") == [mail]
    assert listed("--handler=other") == [other]


@on_sqlite
def test_list_says_how_to_see_the_rest(cli, app):
    ids = app.batch([{"handler": "send"}] * 4)
    assert f"--before {ids[2]}" in cli("list", "--limit=2").err
    rest = cli("list", "--limit=2", f"--before={ids[2]}", "--format=json")
    assert [job["id"] for job in rest.json] == [ids[1], ids[0]]
    assert rest.err == ""


@on_sqlite
def test_list_says_why(cli, app, buried):
    buried("the disk is full")
    app.dispatch("send", delay=60)
    _, delayed, failed = cli("list").output.splitlines()
    assert "waiting for its delay" in delayed
    assert failed.endswith("ValueError: the disk is full")


def test_inspect_shows_the_payload_and_the_traceback(cli, buried):
    job_id = buried()
    shown = cli("inspect", job_id).output
    assert '{"message": "no luck"}' in shown
    assert "Attempt 1 failed" in shown
    assert 'raise ValueError(payload["message"])' in shown
    record = cli("inspect", job_id, "--format=json").json
    assert (record["status"], record["errors"][0]["message"]) == ("buried", "no luck")
    assert datetime.fromisoformat(record["created_at"]).tzinfo
    [row] = rows(cli("inspect", job_id, "--format=csv").output)
    assert row["payload"] == '{"message": "no luck"}'


@on_sqlite
def test_limits_shows_a_hold_until_it_is_released(cli):
    assert cli("hold", "api", "60").output == "Holding api for at least 60 s.\n"
    [limit] = cli("limits", "--format=json").json
    assert (limit["kind"], limit["key"], limit["until"][:2]) == ("hold", "api", "20")
    assert "UNTIL" in cli("limits").output
    assert cli("release-hold", "api").output == "Released api.\n"
    assert cli("release-hold", "api").output == "api was not held.\n"


def test_limits_shows_a_window_in_use(cli, app):
    assert cli("limits").output == "No limits are in use.\n"
    app.limiter("api", 10, 3600).acquire(cost=3)
    [limit] = cli("limits", "--format=json").json
    assert (limit["key"], limit["used"], limit["window"]) == ("api", 3, 3600)


@on_sqlite
@pytest.mark.parametrize("command", ["status", "list", "limits"])
def test_an_empty_report_is_still_json_or_csv(cli, command):
    assert cli(command, "--format=json").json == []
    assert len(cli(command, "--format=csv").output.splitlines()) == 1


@on_sqlite
@pytest.mark.parametrize("output_format", ["table", "json", "csv"])
def test_a_terminal_is_sent_no_controls(cli, buried, output_format):
    job_id = buried("[bold]a\x1b[2J\rb\x9b\u202ec")
    for command in (["list"], ["inspect", job_id]):
        shown = cli(*command, "--format", output_format).output
        assert "[bold]a" in shown
        assert shown.replace("\n", "").isprintable()


def test_text_that_the_locale_cannot_spell_is_escaped(shell):
    assert shell("dispatch", "żuraw", "--app=jobs").status == 0
    assert r"\u017curaw" in shell("list", "--format=csv", PYTHONIOENCODING="ascii").output


@on_sqlite
@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_a_spreadsheet_is_sent_no_formula(cli, app, name):
    app.dispatch(name, {"text": 'a,"b"\nc'}, queue=name)
    [row] = rows(cli("list", "--format=csv").output)
    assert row["handler"] == row["queue"] == f"'{name}"
    assert row["payload"] == r'{"text": "a,\"b\"\nc"}'
