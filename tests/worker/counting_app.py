"""An app that notes each query of its supervisor, with the rows that came back."""

from harness.diary import note
from queuety import Queuety
from queuety.store.transaction import Transaction

app = Queuety()
fetch = Transaction.rows


def fetch_and_note(*arguments, **values):
    rows = fetch(*arguments, **values)
    note("query", rows=len(rows))
    return rows


Transaction.rows = fetch_and_note
