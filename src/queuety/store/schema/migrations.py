"""Which migrations a database lacks, and their SQL.

The `schema` table says which code may run on the database. It stays at 1 while every migration
only adds, so older releases go on working. Later migrations are recorded in `migrations`, each in
two phases: its tables and columns, which are quick, and then its indexes, which may not be.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from sqlalchemy import func, select

from queuety.errors import SchemaError
from queuety.store.db.transaction import Transaction
from queuety.store.schema import tables, versions
from queuety.store.schema.ddl import Ddl
from queuety.store.schema.steps import AddIndex, RunSql, Step

BASE_VERSION = 1

_STORED_BASE = select(func.max(tables.schema.c.version))
_RECORDED = select(tables.migrations.c.name, tables.migrations.c.phase)


class _Version1(Step):
    def statements(self, ddl: Ddl) -> list[str]:
        return [ddl.with_table_options(each) for each in versions.version_1(ddl.kind)]

    def exists(self, ddl: Ddl, tx: Transaction) -> bool:
        return has_base(ddl, tx)


@dataclass(frozen=True)
class Phase:
    """Steps that are recorded together, once all of them are done."""

    version: int
    name: str
    steps: list[Step]
    is_indexes: bool = False

    @property
    def label(self) -> str:
        return "indexes" if self.is_indexes else "tables"

    def record(self, ddl: Ddl) -> Step:
        if self.version == BASE_VERSION:
            return RunSql()  # its own last statement records it
        row = f"{tables.migrations.name} (name, phase) VALUES ('{self.name}', '{self.label}')"
        return RunSql(**{ddl.kind: ddl.insert_if_absent(row)})


def phases() -> list[Phase]:
    found = [Phase(BASE_VERSION, "v001_first_release", [_Version1()])]
    for version, name, steps in versions.migrations():
        found.append(Phase(version, name, [s for s in steps if not isinstance(s, AddIndex)]))
        if indexes := [step for step in steps if isinstance(step, AddIndex)]:
            found.append(Phase(version, name, [*indexes], is_indexes=True))
    return found


def latest_version() -> int:
    return phases()[-1].version


def version_before(due: list[Phase]) -> int:
    """The version of a database that lacks these."""
    return due[0].version - 1 if due else latest_version()


def has_base(ddl: Ddl, tx: Transaction) -> bool:
    """Whether version 1's tables exist. Raises if this code is too old for the database."""
    if not ddl.has_table(tx, tables.schema.name):
        return False
    stored = int(tx.value(_STORED_BASE) or 0)
    if stored > BASE_VERSION:
        raise SchemaError(
            f"{tx.store.settings.database_url} has schema version {stored}, which is newer than "
            "this Queuety can use: upgrade Queuety"
        )
    return stored == BASE_VERSION


def unrecorded(ddl: Ddl, tx: Transaction) -> list[Phase]:
    """The phases that the database has no record of. Those of a newer release do not matter."""
    if not has_base(ddl, tx):
        return phases()
    has_record = ddl.has_table(tx, tables.migrations.name)
    recorded = set(map(tuple, tx.rows(_RECORDED))) if has_record else set()
    return [phase for phase in phases()[1:] if (phase.name, phase.label) not in recorded]


def due(ddl: Ddl, tx: Transaction) -> list[Phase]:
    """The steps that remain, by the catalog too: a script may have run on past an error."""
    if not has_base(ddl, tx):
        return phases()
    open_phases = {(phase.name, phase.label) for phase in unrecorded(ddl, tx)}
    found = []
    for phase in phases()[1:]:
        exists = {step: step.exists(ddl, tx) for step in phase.steps}
        if (phase.name, phase.label) in open_phases or False in exists.values():
            found.append(replace(phase, steps=[step for step in exists if not exists[step]]))
    return found


def script(ddl: Ddl, wanted: list[Phase]) -> list[str]:
    """The statements of these phases, for somebody else to run."""
    is_in_use = version_before(wanted) >= BASE_VERSION
    statements: list[str] = []
    for phase in wanted:
        for step in phase.steps:
            if is_in_use and isinstance(step, AddIndex):
                statements += ddl.create_index_online(step.index)
            elif plain := step.statements(ddl):
                statements += ddl.with_lock_timeout(plain) if is_in_use else plain
        statements += phase.record(ddl).statements(ddl)
    return [ddl.rename(statement) for statement in statements]
