import logging
from pathlib import Path

import pytest

from queuety import ConfigurationError, DatabaseError, Queuety
from tests.jobs.samples import Echo, job_count


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.mark.parametrize(
    ("url", "file"),
    [
        (None, "queuety.db"),
        ("a.db", "a.db"),
        (Path("a.db"), "a.db"),
        ("~/a.db", "a.db"),
        (" sqlite:///a.db\n", "a.db"),
        ("SQLite+aiosqlite:///a.db", "a.db"),
        ("sqlite:///{folder}/a.db", "a.db"),
        ("my jobs #1 100% ż.db", "my jobs #1 100% ż.db"),
    ],
)
def test_the_file_is_created_on_first_use_and_its_path_logged(url, file, tmp_path, caplog):
    caplog.set_level(logging.INFO, "queuety")
    with Queuety(url.format(folder=tmp_path) if isinstance(url, str) else url) as app:
        assert list(tmp_path.iterdir()) == []
        handle = app.dispatch(Echo(1))
        app.flush()
        assert handle.result() == 1
    assert (tmp_path / file).exists()
    assert str(tmp_path / file) in caplog.text


def test_changing_folder_does_not_move_the_queue(tmp_path, monkeypatch):
    with Queuety("a.db") as app:
        (tmp_path / "elsewhere").mkdir()
        monkeypatch.chdir("elsewhere")
        app.dispatch(Echo())
    assert (tmp_path / "a.db").exists()


@pytest.mark.databases("postgresql", "mysql")
def test_other_spellings_of_a_servers_url(app, database_kind, database_url):
    schemes = {
        "postgresql": ["postgres", "postgresql+psycopg2", "postgresql+asyncpg"],
        "mysql": ["mariadb", "mysql+pymysql", "mysql+aiomysql"],
    }[database_kind]
    for scheme in schemes:
        with Queuety(scheme + database_url.removeprefix(database_kind)) as other:
            other.dispatch(Echo())
    assert job_count(app) == len(schemes)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("", "URL or a path"),
        (b"a.db", "URL or a path"),
        (":memory:", "must name a file"),
        ("sqlite:///:memory:", "must name a file"),
        ("sqlite://a.db", "sqlite:///relative.db"),
        ("sqlite:a.db", "lacks the ://"),
        ("~nobody-of-this-name/a.db", "cannot be followed"),
        ("redis://ann:secret@db.invalid", "scheme 'redis'"),
        ("postgresql:/ann:secret@db.invalid/jobs", "lacks the ://"),
        ("postgresql://ann:secret@db.invalid:port/jobs", "host or port"),
        ("postgresql://ann:a@secret@db.invalid/jobs", "percent-encode"),
        ("postgresql://ann:12/secret@db.invalid/jobs", "percent-encode"),
        ("postgresql://ann:12#secret@db.invalid/jobs", "percent-encode"),
        ("postgresql://ann:12?secret@db.invalid/jobs", "percent-encode"),
        ("host=db.invalid password=secret dbname=jobs", "libpq"),
        ("mysql://ann:secret@db.invalid", "must name a database"),
        ("mysql://ann:secret@a.invalid:1,b.invalid:2/jobs", "several hosts"),
        ("postgresql://ann:secret@a.invalid:1,b.invalid:port/jobs", "host or port"),
    ],
)
def test_a_bad_url_is_refused_without_showing_its_password(url, cause):
    with pytest.raises(ConfigurationError, match=f"database_url.*{cause}") as refusal:
        Queuety(url)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("url", ["mysql://ann:secret@/jobs", "postgres:///jobs?password=secret"])
def test_an_app_is_shown_without_its_password(url):
    with Queuety(url) as app:
        assert "***" in repr(app) and "secret" not in repr(app)


@pytest.mark.parametrize("path", ["missing/a.db", "folder", "letter.txt"])
def test_a_path_that_cannot_be_a_database_is_named_and_left_alone(path, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "letter.txt").write_text("Dear Ann,\n" * 100)
    with Queuety(path) as app, pytest.raises((ConfigurationError, DatabaseError)) as refusal:
        app.dispatch(Echo())
    assert str(tmp_path / path.partition("/")[0]) in str(refusal.value)
    assert (tmp_path / "letter.txt").read_text() == "Dear Ann,\n" * 100
