from contextlib import closing

from harness.databases import connect


def test_migrate_creates_the_tables_once(run, database_url, make_app, monkeypatch):
    monkeypatch.setenv("QUEUETY_AUTO_MIGRATE", "false")
    assert "is now at schema version" in run("migrate", "--database", database_url).output
    assert "was already at" in run("migrate", "--database", database_url).output
    assert make_app().dispatch("send").status() == "pending"


def test_the_printed_sql_makes_a_working_database(run, database_url, make_app, tmp_path):
    script = run("migrate", "--sql", "--database", database_url).output
    assert list(tmp_path.iterdir()) == []
    with closing(connect(database_url)) as connection:
        for statement in script.split(";\n\n"):
            connection.cursor().execute(statement)
        connection.commit()
    app = make_app(auto_migrate=False)
    app.register("send", lambda payload: "sent")
    job = app.dispatch("send")
    app.flush()
    assert job.result() == "sent"


def test_discover_lists_what_the_app_knows(shell, project):
    found = shell("discover", "--app=jobs", "--format=json").json
    assert found == [
        {"name": "greet", "kind": "handler", "async": True, "defined_as": "jobs.greet"},
        {"name": "jobs.Add", "kind": "job class", "async": False, "defined_as": "jobs.Add"},
    ]
    assert not (project / "queuety.db").exists()


def test_discover_imports_a_whole_package(shell, project):
    (project / "shop").mkdir()
    (project / "shop" / "sums.py").write_text(
        "from queuety import Job\nclass Total(Job):\n    def handle(self): ..."
    )
    assert "shop.sums.Total" in shell("discover", "shop").output
    assert "cannot discover 'shpo'" in shell("discover", "shpo").mistake
