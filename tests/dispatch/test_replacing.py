"""A unique job that is being stopped has given up its key, but not yet its turn to run."""

import pytest

from tests.proof.actors import DAY, Puppet, Scripted, runs


@pytest.fixture
def dispatch(app):
    runs.clear()
    return lambda **options: app.dispatch(Scripted(()), unique="report", **options)


@pytest.mark.parametrize("stop", ["cancel", "bury"])
@pytest.mark.parametrize("ending", ["succeed", "fail"])
def test_a_replacement_starts_once_the_old_attempt_has_stopped(app, dispatch, stop, ending):
    old, worker = dispatch(unique_for=600), Puppet(app, "default")
    getattr(app, stop)(old)
    new = dispatch()

    assert (new.duplicate, dispatch()) == (False, new)
    assert app.flush() == 0
    assert "its twin to stop" in app.job(new).waiting_for

    worker.report(ending)
    app.flush()
    assert (runs, app.limits()) == ([new.id], [])


def test_a_replacement_outlives_the_worker_of_the_old_attempt(app, dispatch, advance):
    old, _ = dispatch(), Puppet(app, "default")
    old.cancel()
    new = dispatch()
    app.flush()
    advance(app, DAY)
    app.recover()
    app.flush()

    assert (old.status(), runs) == ("cancelled", [new.id])


@pytest.mark.parametrize("drop", ["cancel", "delete"])
def test_the_replacement_of_a_replacement_waits_too(app, dispatch, drop):
    old, worker = dispatch(), Puppet(app, "default")
    old.cancel()
    getattr(app, drop)(dispatch())
    last = dispatch()
    assert app.flush() == 0

    worker.report("fail")
    app.flush()
    assert runs == [last.id]


def test_a_running_replacement_holds_the_key_until_it_is_cancelled(app, dispatch):
    old, worker = dispatch(), Puppet(app, "default")
    old.cancel()
    new = dispatch()
    worker.report("fail")
    assert Puppet(app, "default").job.id == new.id
    assert dispatch() == new

    new.cancel()
    assert not dispatch().duplicate
    assert app.flush() == 0


def test_a_retried_twin_waits_like_a_replacement(app, dispatch):
    app.bury(buried := dispatch())
    running, worker = dispatch(), Puppet(app, "default")
    running.cancel()
    app.retry(buried)
    assert app.flush() == 0

    worker.report("fail")
    app.flush()
    assert runs == [buried.id]


def test_a_batch_replaces_the_member_of_a_cancelled_batch(app):
    def create():
        return app.create_batch([Scripted.pending(()).unique()]).dispatch()

    old, worker = create(), Puppet(app, "default")
    old.cancel()
    new = create()
    assert app.flush() == 0

    worker.report("fail")
    app.flush()
    assert new.status().completed == 1
