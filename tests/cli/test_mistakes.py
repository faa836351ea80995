import os
import subprocess
import sys

import pytest

from queuety import Queuety


def test_every_command_has_help(run):
    listing = run("--help").output.partition("Commands:\n")[2]
    assert "..." not in listing
    commands = [line.split()[0] for line in listing.splitlines()]
    assert {"work", "dispatch", "retry-buried", "migrate"} <= set(commands)
    for command in commands:
        assert run(command, "--help").output.startswith(f"Usage: queuety {command} ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("stauts", "did you mean 'status'?"),
        ("status --fromat=json", "--format"),
        ("list --status=done", "completed"),
        ("inspect", "ID"),
        ("inspect seven", "seven"),
        ("work", "--app"),
        ("flush", "--app"),
        ("discover", "--app"),
        ("work --app=jobs --workers=0", "--workers"),
        ("work --app=jobs --workers=2 --max-workers=3", "not both"),
        ("work --app=jobs --reload --burst", "--reload"),
        ("status --database=redis://localhost", "'redis'"),
        ("status", "no database at"),
        ("status --database=misspelt.db", "misspelt.db"),
        ("dispatch send", "no database at"),
        ("dispatch send --database=misspelt.db", "misspelt.db"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_file(run, tmp_path, arguments, cause):
    outcome = run(*arguments.split())
    assert cause in outcome.mistake
    assert outcome.out == ""
    assert list(tmp_path.iterdir()) == []


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("inspect 7", "there is no job 7"),
        ("inspect 99999999999999999999", "an id"),
        ("list --limit=0", "--limit"),
        ("pause a,b", "comma"),
        ("status --watch", "terminal"),
    ],
)
def test_a_mistake_on_a_real_database_gets_one_line(cli, arguments, cause):
    assert cause in cli(*arguments.split()).mistake


def test_a_bad_setting_is_named(run, monkeypatch):
    monkeypatch.setenv("QUEUETY_MAX_ATTEMPTS", "many")
    assert "max_attempts" in run("status").mistake.lower()


def test_a_file_that_is_no_database_is_left_as_it_was(run, tmp_path):
    (tmp_path / "notes.txt").write_text("milk\n" * 100)
    assert "not a database" in run("status", "--database=notes.txt").mistake
    assert (tmp_path / "notes.txt").read_text() == "milk\n" * 100


def test_an_app_that_cannot_be_found_is_named(shell):
    assert "'jbos'" in shell("work", "--app=jbos").mistake


def test_a_bug_in_the_app_keeps_its_traceback(shell, project):
    (project / "broken.py").write_text("1 / 0")
    outcome = shell("status", "--app=broken")
    assert outcome.status == 1
    assert 'broken.py", line 1' in outcome.err


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    with Queuety(tmp_path / "queue.db") as app:
        app.dispatch("send")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "queuety", "list", "--database", tmp_path / "queue.db"]
    assert subprocess.run(command, stdout=writer, stderr=subprocess.PIPE).stderr == b""
    os.close(writer)
