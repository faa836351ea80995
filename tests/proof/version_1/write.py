"""Writes the SQL files beside it: `python -m tests.proof.version_1.write`.

They stand for users' databases. Once version 1 is released, a change needs a migration instead.
"""

import logging
import os
import re
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.databases import connect, scratch_database
from queuety import Queuety
from queuety.store import migrations, tables
from queuety.testing import Clock
from tests.conftest import SERVERS
from tests.proof.actors import DAY, Puppet
from tests.proof.version_1 import jobs
from tests.proof.version_1.jobs import FailOnce, Say, Skipped


def populate(app):
    Clock(app).move_to(jobs.WRITTEN_AT)
    app.dispatch(Say("completed"), unique="webhook", unique_for=30 * DAY)
    app.dispatch(Skipped("skipped"))
    app.dispatch(Say("cancelled")).cancel()
    app.dispatch(Say("delayed"), delay=DAY)
    app.dispatch(FailOnce("in backoff"), backoff=DAY)
    app.chain([FailOnce("buried"), Say("waiting")]).max_attempts(1).dispatch()
    for text in ("within its limit", "held"):
        app.dispatch(Say(text), rate_limit=(1, DAY))
    members = [Say("member, done"), app.pending(Say("member, delayed")).delay(DAY)]
    app.create_batch(members).name("import").then(Say("after the batch")).dispatch()
    (
        app.workflow("sums")
        .then(jobs.plan)
        .for_each("numbers", jobs.square, "squares")
        .wait_for_signal("approval", "approval")
        .then(jobs.add_up)
        .dispatch()
    )
    app.flush()

    app.add_schedule("nightly", Say("scheduled"), cron="30 2 * * *", timezone="Europe/Warsaw")
    app.dispatch(Say("processing"), concurrency_group="reports", concurrency_limit=1)
    Puppet(app, "default")
    app.dispatch(Say("ready: it's \\ zażółć 🐘"), unique=True)
    app.bury(app.chain([Say("hooks owed")]).catch(jobs.catch).dispatch())
    app.pause("mail")
    app.dispatch(Say("paused"), queue="mail")


def statements(kind, url):
    with Queuety(url) as app, closing(connect(url)) as connection:
        populate(app)
        yield from migrations.statements_since(app._core.store.dialect, 0)
        cursor = connection.cursor()
        for table in tables.metadata.sorted_tables:
            if table is not tables.schema:
                yield from inserts(kind, cursor, table)


def inserts(kind, cursor, table):
    cursor.execute(f"SELECT * FROM {table.name} ORDER BY 1")
    rows, names = cursor.fetchall(), [column[0] for column in cursor.description]
    for row in rows:
        values = (literal(kind, anonymous(*each)) for each in zip(names, row, strict=True))
        yield f"INSERT INTO {table.name} VALUES ({', '.join(values)})"
    if rows and kind == "postgresql" and table.autoincrement_column is not None:
        yield f"SELECT setval('{table.name}_id_seq', {rows[-1][0]})"


def anonymous(column, value):
    """Without the name or the folders of the machine that wrote it."""
    if column == "host":
        return "worker.example"
    return re.sub(r'(File \\?")[^"]*/', r"\1", value) if isinstance(value, str) else value


def literal(kind, value):
    if not isinstance(value, str):
        return "NULL" if value is None else repr(value)
    escaped = value.replace("\\", "\\\\") if kind == "mysql" else value
    return "'" + escaped.replace("'", "''") + "'"


def empty_database(kind, stack):
    if kind == "sqlite":
        return f"sqlite:///{stack.enter_context(TemporaryDirectory())}/queue.db"
    server, variable = SERVERS[kind]
    url = os.environ.get(variable) or stack.enter_context(server(durable=False)).url
    return stack.enter_context(scratch_database(url))


def main():
    if migrations.VERSION != 1:
        raise SystemExit("This Queuety no longer writes version 1, so the files stay as they are.")
    logging.disable()  # some of the jobs fail on purpose
    for kind in ("sqlite", *SERVERS):
        with ExitStack() as stack:
            text = "".join(f"{sql};\n" for sql in statements(kind, empty_database(kind, stack)))
        path = Path(__file__).with_name(f"{kind}.sql")
        path.write_text(re.sub(r" +\n", "\n", text), encoding="utf-8")
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
