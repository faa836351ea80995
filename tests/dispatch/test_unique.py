from concurrent.futures import ThreadPoolExecutor

import pytest

from queuety import Job, JobStateError
from tests.jobs.samples import Broken, Echo, job_count, statuses


class Again(Job):
    unique = True

    def handle(self):
        return Again.dispatch().duplicate


def test_twins_share_a_handler_and_a_payload_in_any_order(app):
    first = app.dispatch("sync", {"a": 1, "b": {"x": 1, "y": 2}}, unique=True)
    twin = app.pending("sync", {"b": {"y": 2, "x": 1}, "a": 1}).on_queue("b").unique().dispatch()
    assert (twin.id, twin.duplicate, first.duplicate) == (first.id, True, False)
    app.dispatch("sync", {"a": 2}, unique=True)
    app.dispatch("other", app.job(first).payload, unique=True)
    app.dispatch("sync", app.job(first).payload)
    assert job_count(app) == 4


def test_keys_count_per_handler_and_letter_for_letter(app):
    keys = ["key", "Key", "kéy", "key ", "🔑", "🗝", 0]
    firsts = [app.dispatch(Echo("first"), unique=key) for key in keys]
    assert [app.dispatch(Echo("second"), unique=key) for key in keys] == firsts
    app.dispatch(Broken(), unique="key")
    assert job_count(app) == len(keys) + 1


def test_a_running_job_holds_its_key_and_a_dispatch_can_opt_out(app):
    handle = Again.dispatch()
    app.flush()
    assert handle.result(0) is True
    assert not Again.dispatch().duplicate
    assert not app.dispatch(Again(), unique=False).duplicate


def test_a_job_in_backoff_holds_its_key(app):
    first = app.dispatch(Broken(), unique=True, backoff=600)
    app.flush()
    assert app.dispatch(Broken(), unique=True) == first


def test_ending_badly_frees_the_key(app):
    for end in (app.cancel, app.bury, app.delete, app.job):
        handle = app.dispatch(Echo(), unique=True, unique_for=600)
        assert not handle.duplicate
        end(handle)


def test_unique_for_keeps_the_key_after_completion_and_through_a_purge(app, advance):
    first = Echo.pending().unique("event-1", unique_for=600).dispatch()
    advance(app, 1000)
    app.flush()
    advance(app, 500)
    app.purge(0)
    assert app.dispatch(Echo(), unique="event-1") == first
    advance(app, 101)
    assert not app.dispatch(Echo(), unique="event-1").duplicate


def test_purging_a_former_holder_leaves_the_key_with_its_successor(app):
    app.dispatch(Echo(), unique=True).cancel()
    successor = app.dispatch(Echo(), unique=True)
    assert app.purge(0) == 1
    assert app.dispatch(Echo(), unique=True) == successor


def test_twins_within_a_batch(app):
    live = app.dispatch(Echo("live"), unique=True)
    ids = app.batch(Echo.pending(value).unique() for value in ["new", "live", "new", "other"])
    assert (ids[1], ids[2], job_count(app)) == (live.id, ids[0], 3)


def test_racing_dispatches_write_one_job(make_app):
    apps = [make_app() for _ in range(6)]

    def dispatch_all(app):
        return [app.dispatch(Echo(number), unique=True) for number in range(10)]

    with ThreadPoolExecutor(len(apps)) as threads:
        for twins in zip(*threads.map(dispatch_all, apps), strict=True):
            assert len(set(twins)) == sum(not twin.duplicate for twin in twins) == 1
    assert job_count(apps[0]) == 10


def test_a_retry_never_makes_a_second_live_twin(app):
    buried = []
    for _ in range(2):
        buried.append(app.dispatch(Echo(), unique=True))
        app.bury(buried[-1])
    live = app.dispatch(Echo(), unique=True)
    with pytest.raises(JobStateError, match=f"job {live.id}, is live"):
        app.retry(buried[0])
    assert app.retry_buried() == 0
    live.cancel()
    assert app.retry_buried() == 1
    assert statuses(app, *buried) == ["pending", "buried"]
    assert app.dispatch(Echo(), unique=True) == buried[0]


class Renamed(Job, aliases=["before.Renaming"]):
    def handle(self): ...


@pytest.mark.parametrize("unique", [True, "key"])
def test_twins_are_recognised_across_aliases(app, monkeypatch, unique):
    def as_the_old_code():
        with monkeypatch.context() as patch:
            patch.setattr(app._core.registry, "find", lambda name: None)
            return app.dispatch("before.Renaming", unique=unique)

    old = as_the_old_code()
    assert app.job(old).handler == "before.Renaming"
    assert app.dispatch(Renamed(), unique=unique) == old
    assert app.batch([Renamed.pending().unique(None if unique is True else unique)]) == [old.id]
    old.cancel()
    new = app.dispatch(Renamed(), unique=unique)
    assert not new.duplicate and as_the_old_code() == new
    with pytest.raises(JobStateError, match="twin"):
        app.retry(old)
