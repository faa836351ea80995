"""Queue names are compared exactly, whatever the server's default collation."""

import pytest

from queuety.store.jobs.due_work import find_due_work


@pytest.mark.parametrize("served", [["mail", "Mail"], ["Mail", "mail"]])
def test_queues_that_differ_only_in_case_are_kept_apart(app, served):
    app.dispatch("send", queue="Mail")

    assert app._core.store.read(find_due_work, served).ready == ["Mail"]
