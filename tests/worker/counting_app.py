"""An app that notes each query of its supervisor, with the rows that came back."""

from sqlalchemy import Select

from harness.diary import note
from queuety import Queuety
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import migrations

app = Queuety()
send_query = Transaction.send_query


def send_and_note(tx, statement, *arguments, **values):
    result = send_query(tx, statement, *arguments, **values)
    # The list of migrations is read at start-up, and grows with releases rather than with jobs.
    is_migrations = isinstance(statement, Select) and migrations in statement.columns_clause_froms
    note("query", rows=0 if is_migrations else len(result.rows))
    return result


Transaction.send_query = send_and_note
