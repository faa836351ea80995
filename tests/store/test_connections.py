"""What holds for every kind of connection that a caller may lend."""

from contextlib import ExitStack

import pytest

from queuety import JobNotFound, JobStateError
from tests.store.lenders import LENDERS
from tests.store.store_jobs import Echo

AWKWARD_TEXT = "100% 'sure' :name %(x)s $1 \\ 🙂"

pytestmark = pytest.mark.parametrize(
    ("database_kind", "lender_name"), [(kind, name) for kind in LENDERS for name in LENDERS[kind]]
)


@pytest.fixture
def lend(database_kind, lender_name, database_url, diary):
    with ExitStack() as stack:
        opening = LENDERS[database_kind][lender_name]
        yield lambda autocommit=False: stack.enter_context(opening(database_url, autocommit))


def write_one_of_each(app, caller):
    """Six jobs, in every way that there is to write one."""
    first = caller.dispatch(app, Echo(AWKWARD_TEXT))
    caller.dispatch(app, Echo("child"), after=first, unique=True)
    assert caller.dispatch(app, Echo("child"), unique=True).duplicate
    caller.batch(app, [Echo("batch"), Echo(AWKWARD_TEXT)])
    caller.send(app.chain([Echo("head"), Echo("tail")]))
    return first


def test_jobs_are_unseen_until_the_commit_and_gone_after_a_rollback(app, lend, diary):
    app.migrate()
    caller = lend()
    write_one_of_each(app, caller)
    caller.rollback()
    assert app.jobs() == []

    first = write_one_of_each(app, caller)
    assert app.jobs() == []
    caller.commit()

    assert app.flush() == 6
    assert first.result(timeout=0) == AWKWARD_TEXT
    expected = [AWKWARD_TEXT, AWKWARD_TEXT, "batch", "child", "head", "tail"]
    assert sorted(entry.text for entry in diary.entries()) == expected


def test_a_savepoint_rollback_takes_only_what_followed_it(app, lend):
    caller = lend()
    kept = caller.dispatch(app, Echo("kept"))
    caller.execute("SAVEPOINT mine")
    write_one_of_each(app, caller)
    caller.execute("ROLLBACK TO SAVEPOINT mine")
    caller.commit()

    assert [job.id for job in app.jobs()] == [kept.id]


def test_a_refused_chain_leaves_nothing_for_the_caller_to_commit(app, lend):
    caller = lend()
    kept = caller.dispatch(app, Echo("kept"))
    with pytest.raises(JobNotFound):
        caller.send(app.chain([Echo("head"), app.pending(Echo("tail")).after(404)]))
    caller.commit()

    assert [job.id for job in app.jobs()] == [kept.id]


@pytest.mark.empty_database
def test_result_raises_until_the_commit_even_if_the_tables_are_new(app, lend):
    caller = lend()
    handle = caller.dispatch(app, Echo("done"))

    with pytest.raises(JobStateError, match="before the transaction that dispatched it commits"):
        caller.call(handle, "result")
    assert caller.call(handle, "status") == "pending"

    caller.commit()
    app.flush()
    assert caller.call(handle, "result") == "done"


def test_with_autocommit_a_write_is_whole_and_committed_at_once(app, lend):
    caller = lend(autocommit=True)
    with pytest.raises(JobNotFound):
        caller.send(app.chain([Echo("head"), app.pending(Echo("tail")).after(404)]))
    write_one_of_each(app, caller)

    assert app.flush() == 6


def test_a_transaction_begun_by_hand_under_autocommit_is_joined(app, lend):
    app.migrate()
    caller = lend(autocommit=True)
    caller.execute("BEGIN")
    write_one_of_each(app, caller)
    caller.execute("ROLLBACK")

    assert app.jobs() == []
