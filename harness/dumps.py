"""A database as a file of SQL, for the fixtures that stand for users' databases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from socket import gethostname
from typing import Any

from sqlalchemy import Table

from harness.databases import connect, run_sql
from queuety import Queuety
from queuety.store.schema import migrations, tables
from queuety.store.schema.ddl import ddl_for


def load_dump(folder: Path, kind: str, url: str) -> None:
    text = (folder / f"{kind}.sql").read_text(encoding="utf-8")
    if kind == "mysql":  # the two servers have different names for this collation
        [[version]] = run_sql(url, "SELECT VERSION()")
        names = "utf8mb4_0900_bin", "utf8mb4_nopad_bin"
        text = text.replace(*(names if "MariaDB" in version else reversed(names)))
    run_sql(url, *text.split(";\n")[:-1])


def write_dump(folder: Path, kind: str, url: str, app: Queuety) -> None:
    """Every migration, and then the rows of the app's database, which is at `url`."""
    statements = migrations.script(ddl_for(app._core.store.dialect), migrations.phases())
    with closing(connect(url)) as connection:
        for table in tables.metadata.sorted_tables:
            if table not in (tables.schema, tables.migrations):
                statements += _inserts(kind, connection.cursor(), table)
    text = "".join(f"{statement};\n" for statement in statements)
    (folder / f"{kind}.sql").write_text(re.sub(r" +\n", "\n", text), encoding="utf-8")


def _inserts(kind: str, cursor: Any, table: Table) -> Iterator[str]:
    cursor.execute(f"SELECT * FROM {table.name} ORDER BY 1")
    rows, names = cursor.fetchall(), [column[0] for column in cursor.description]
    for row in rows:
        values = (_literal(kind, _anonymous(*each)) for each in zip(names, row, strict=True))
        yield f"INSERT INTO {table.name} VALUES ({', '.join(values)})"
    if kind == "postgresql" and rows and table.autoincrement_column is not None:
        serial = f"pg_get_serial_sequence('{table.name}', '{table.autoincrement_column.name}')"
        yield f"SELECT setval({serial}, {rows[-1][0]})"


def _anonymous(column: str, value: object) -> object:
    """Without the name or the folders of the machine that wrote it."""
    if column == "host":
        return "worker.example"
    if not isinstance(value, str):
        return value
    value = value.replace(f" on {gethostname()},", " on worker.example,")
    return re.sub(r'(File \\*")[^"]*/', r"\1", value)


def _literal(kind: str, value: object) -> str:
    if not isinstance(value, str):
        return "NULL" if value is None else repr(value)
    escaped = value.replace("\\", "\\\\") if kind == "mysql" else value
    return "'" + escaped.replace("'", "''") + "'"
