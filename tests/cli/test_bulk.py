"""The filter's flags, and the commands that act on all that match."""

import io

import pytest

pytestmark = pytest.mark.databases("sqlite")


@pytest.fixture
def answer(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


def test_list_takes_the_filter(app, cli, buried):
    wanted, _ = buried("Card declined"), buried("timed out")

    def listed(*flags):
        return [job["id"] for job in cli("list", "--format", "json", *flags).json]

    assert listed("--error", "ValueError", "--message", "card", "--since", "2h") == [wanted]
    assert listed("--search", "DECLINED", "--since", "2020-01-31 09:00:00 UTC") == [wanted]
    assert listed("--message", "card", "--since", "15 min") == [wanted]
    assert listed("--until", "2020-01-31") == listed("--batch", 1) == []
    assert "nor an age" in cli("list", "--since", "yesterday").mistake


def test_a_bulk_command_shows_the_count_and_asks(app, cli, answer):
    app.batch({"handler": "a", "queue": queue} for queue in "qqr")
    for reply, complaint in [("n\n", "nothing was changed"), ("", "give --yes")]:
        answer(reply)
        refused = cli("cancel", "--queue", "q")
        assert refused.status == 1 and "Cancel 2 jobs?" in refused.err and complaint in refused.err
    assert app.count_jobs(status="pending") == 3
    answer("y\n")
    assert cli("cancel", "--queue", "q").output.endswith("Cancelled 2 jobs.\n")
    assert cli("retry", "--queue", "q").output == "No jobs to retry.\n"
    assert cli("retry", "--status", "cancelled", "--yes").output == "Retried 2 jobs.\n"
    assert cli("delete", "--queue", "r", "-y").output == "Deleted 1 job.\n"


def test_jobs_that_arrive_during_the_question_are_left(app, cli, monkeypatch):
    app.dispatch("a")
    monkeypatch.setattr("click.confirm", lambda *args, **kwargs: app.dispatch("a"))
    assert cli("delete", "--handler", "a").output == "Deleted 1 job.\n"
    assert app.count_jobs() == 1


def test_a_command_takes_ids_or_a_filter(app, cli):
    job = app.dispatch("a")
    assert "or a filter" in cli("delete", "--yes").mistake
    assert "give a filter" in cli("delete", "--search", "", "--yes").mistake
    assert "not both" in cli("delete", job.id, "--queue", "other").mistake
    assert app.count_jobs() == 1


def test_tags_are_given_shown_and_found(app, cli):
    cli("dispatch", "a", "--tag", "tenant=7", "--tag", "query = x=1")
    app.dispatch("a", tags={"tenant": 7})
    assert "tenant=7, query=x=1" in cli("inspect", 1).output
    assert "not NAME=VALUE" in cli("cancel", "--tag", "tenant=", "-y").mistake
    assert "given twice" in cli("list", "--tag", "tenant=7", "--tag", "tenant=8").mistake
    both = cli("cancel", "--tag", "tenant=7", "--tag", "query=x=1", "-y")
    assert both.output == "Cancelled 1 job.\n"
    assert len(cli("list", "--tag", "tenant=7", "--format", "json").json) == 2
