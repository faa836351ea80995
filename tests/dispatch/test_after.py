import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from harness.databases import connect
from harness.waiting import wait_until
from queuety import Job, JobNotFound, Priority, current_job
from tests.jobs.samples import Echo, Mendable, Note, job_count, statuses


class Adopt(Job):
    def handle(self):
        return Note.pending("child").after(current_job()).id()


class Crash(Job):
    tries = 1

    def handle(self):
        os._exit(1)


def test_a_child_waits_for_all_its_parents(app, diary):
    first, second = Note.dispatch("first"), app.dispatch(Note("second"), queue="slow")
    child = (
        Note.pending("child").with_priority(Priority.URGENT).after(first).after([second.id]).id()
    )
    assert app.flush("default") == 1
    assert app.job(child).waiting_for.startswith(f"job {second.id} (pending) to complete")
    app.flush()
    assert diary.events() == ["first", "second", "child"]


def test_a_parent_that_has_completed_holds_nobody_up(app):
    parent = Echo.dispatch()
    app.flush()
    app.dispatch(Echo(), after=parent)
    assert app.flush() == 1


def test_a_job_can_give_itself_a_child(app, diary):
    Adopt.dispatch()
    assert (app.flush(), diary.events()) == (2, ["child"])


def test_a_child_still_waits_for_its_delay(app, advance):
    app.dispatch(Echo(), after=Echo.dispatch(), delay=600)
    assert app.flush() == 1
    advance(app, 600)
    assert app.flush() == 1


def test_a_parent_that_does_not_exist_is_refused(app):
    with pytest.raises(JobNotFound, match="no job 404"):
        app.dispatch(Echo(), after=[Echo.dispatch(), 404])
    assert job_count(app) == 1


def test_a_buried_parent_is_named_and_retrying_it_frees_the_child(app, diary):
    parent = Mendable.dispatch()
    child = app.dispatch(Note("child"), after=parent)
    app.flush()
    assert f"job {parent.id} (buried)" in app.job(child).waiting_for
    assert app.purge(0) == 0
    diary.signal("mended")
    app.retry(parent)
    app.flush()
    assert diary.events() == ["mended", "child"]


def test_a_parent_that_kills_its_process_is_named(app, start_worker):
    parent = Crash.dispatch()
    child = app.dispatch(Echo(), after=parent)
    start_worker(__name__)
    wait_until(lambda: f"job {parent.id} (buried)" in app.job(child).waiting_for)


@pytest.mark.parametrize(("action", "fate"), [("cancel", "cancelled"), ("delete", "deleted")])
def test_losing_an_unfinished_parent_cancels_its_descendants(app, action, fate):
    parent, bystander = Echo.dispatch(), Echo.dispatch()
    child = app.dispatch(Echo(), after=[parent, bystander])
    grandchild = app.dispatch(Echo(), after=child)
    getattr(app, action)(parent)
    app.flush()
    assert statuses(app, child, grandchild, bystander) == ["cancelled", "cancelled", "completed"]
    assert app.job(child).note == f"job {parent.id}, which it waited for, was {fate}"


def test_a_child_of_a_parent_cancelled_earlier_is_cancelled(app):
    parent = Echo.dispatch()
    parent.cancel()
    assert app.dispatch(Echo(), after=parent).status() == "cancelled"


def test_a_retried_child_waits_for_its_parent_again(app, diary):
    parent = Note.dispatch("parent")
    child = app.dispatch(Note("child"), after=parent, priority=Priority.URGENT)
    parent.cancel()
    app.retry(child)
    assert app.flush() == 0
    assert f"job {parent.id} (cancelled)" in app.job(child).waiting_for
    app.retry(parent)
    app.flush()
    assert diary.events() == ["parent", "child"]


def test_a_new_child_of_a_cancelled_parent_leaves_a_retried_one_waiting(app):
    parent = Echo.dispatch()
    retried = app.dispatch(Echo(), after=parent)
    parent.cancel()
    app.retry(retried)
    late = app.dispatch(Echo(), after=parent)
    assert [app.job(job).status for job in (retried, late)] == ["pending", "cancelled"]


def test_purging_or_deleting_a_completed_parent_strands_no_child(app):
    purged, deleted, slow = Echo.dispatch(), Echo.dispatch(), app.dispatch(Echo(), queue="slow")
    child = app.dispatch(Echo(), after=[purged, deleted, slow])
    app.flush("default")
    app.delete(deleted)
    assert app.purge(0) == 1
    app.flush()
    assert child.status() == "completed"


@pytest.mark.databases("postgresql", "mysql")
@pytest.mark.parametrize("purged", [False, True])
def test_a_parent_that_completes_before_its_child_is_committed(app, database_url, purged):
    parent = Echo.dispatch()
    with closing(connect(database_url)) as connection:
        child = app.dispatch(Echo(), after=parent, connection=connection)
        assert app.flush() == 1
        if purged:
            app.purge(0)
        connection.commit()
        app.flush()
        # Once the parent is gone, nothing says whether it completed.
        assert child.status() == ("cancelled" if purged else "completed")


def test_no_child_is_stranded_while_parents_finish_vanish_and_are_cancelled(app, start_worker):
    start_worker("tests.jobs.samples", "--concurrency", 2)
    Echo.dispatch().result(60)

    def breed(seed):
        chance = random.Random(seed)
        for _ in range(20):
            parents = app.batch([Echo(), Echo()])
            with suppress(JobNotFound):
                app.dispatch(Echo(), after=parents)
                if chance.random() < 0.3:
                    app.cancel(parents[0])
            if chance.random() < 0.2:
                app.purge(0)

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(breed, range(3)))
    wait_until(lambda: not app.jobs("pending") and not app.jobs("processing"))
    assert app.stats()["buried"] == 0
