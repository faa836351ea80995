"""Debounce, one call at a time. `test_debounce_races.py` has several at once."""

import asyncio
from dataclasses import dataclass

import pytest

from queuety import Job, JobStateError, OptionError, Priority, job
from tests.flow.keyed_jobs import Edit, started
from tests.proof.actors import Puppet

KEYED = {"debounce_for": 100, "debounce_key": "doc"}
AT_ONCE = {"debounce_for": 0, "debounce_key": "doc"}
on_sqlite = pytest.mark.databases("sqlite")


@dataclass
class Reindex(Job, debounce_for=100, debounce_key=lambda job: job.document):
    document: int
    text: str

    def handle(self):
        return self.text


@job(debounce_for=100, debounce_key=lambda document, text: document)
def reindex(document: int, text: str) -> str:
    return text


@dataclass
class Renamed(Job, aliases=["former"]):
    text: str

    def handle(self):
        return self.text


def step(state):
    return {}


def test_each_dispatch_replaces_the_payload_and_restarts_the_wait(app, advance, diary):
    first = app.dispatch(Edit(1), **KEYED)
    advance(app, 60)
    second = app.dispatch(Edit("two 🙂"), **KEYED, queue="other", priority="high")
    advance(app, 60)

    assert (first.duplicate, second.duplicate, second.id) == (False, True, first.id)
    assert app.flush() == 0
    record = app.job(first.id)
    assert (record.queue, record.priority) == ("other", Priority.HIGH)
    assert record.waiting_for.startswith("its debounce to end at ")
    advance(app, 41)
    assert app.flush() == 1
    assert first.result() == "two 🙂"
    assert not app.dispatch(Edit(3), **KEYED).duplicate


def test_debounce_max_caps_the_wait_from_the_first(app, advance, diary):
    for value in range(6):
        app.dispatch(Edit(value), **KEYED, debounce_max=200)
        advance(app, 70)
        app.flush()

    assert started(diary) == [2, 5]


def test_twins_share_a_payload_or_a_key_and_a_handler(app):
    ids = app.batch(
        [
            app.pending(Edit(1)).debounce_for(5),
            app.pending(Edit(2)).debounce_for(5),
            app.pending(Edit(1)).debounce_for(5),
            app.pending(Edit(1)).debounce_for(5).debounce_key(7),
            app.pending(Edit(3)).debounce_for(5).debounce_key("7").debounce_max(9),
            app.pending("other").debounce_for(5).debounce_key(7),
            app.pending(Edit(1)).unique(),
            app.pending(Edit(1)).unique(),
            Edit(1),
        ]
    )

    assert [ids.index(each) for each in ids] == [0, 1, 0, 3, 3, 5, 6, 6, 8]
    assert app.job(ids[3]).payload["value"] == 3


def test_a_batch_replaces_twins_across_its_chunks(app):
    earlier = app.dispatch(Reindex(0, "earlier"))

    ids = app.batch(Reindex(number % 3, str(number)) for number in range(2010))

    assert (ids[0], len(set(ids))) == (earlier.id, 3)
    assert [app.job(each).payload["text"] for each in ids[:3]] == ["2007", "2008", "2009"]


@on_sqlite
def test_a_class_a_function_and_a_handler_may_declare_it(app, advance):
    app.register("named", lambda payload: payload["text"], **KEYED)
    for text in "ab":
        handles = [
            asyncio.run(Reindex.adispatch(1, text)),
            reindex.dispatch(1, text),
            app.dispatch("named", {"text": text}),
        ]
    advance(app, 101)

    assert app.flush() == 3
    assert [handle.result() for handle in handles] == ["b"] * 3


@on_sqlite
def test_a_twin_under_an_earlier_name_of_the_class_is_replaced(app, make_app, advance):
    with pytest.MonkeyPatch.context() as patch:
        before = make_app()
        patch.setattr(before._core.registry, "find", lambda name: None)
        old = before.dispatch("former", {"text": "old"}, **KEYED)

    assert app.dispatch(Renamed("new"), **KEYED).id == old.id
    advance(app, 101)
    assert app.flush() == 1
    assert old.result() == "new"


def test_a_replacement_resets_the_attempts(app, diary):
    handle = app.dispatch(Edit(1, failures=1), **AT_ONCE, backoff=1000, max_attempts=2)
    app.flush()

    assert app.dispatch(Edit(2, failures=1), **AT_ONCE, backoff=0, max_attempts=2).duplicate
    assert app.job(handle.id).attempts == 0
    app.flush()
    assert (started(diary), handle.result()) == ([1, 2, 2], 2)


def test_a_claimed_twin_gets_one_successor_and_is_not_retried(app, diary):
    cancelled = []
    app.on("cancelled", lambda event: cancelled.append(event.id))
    old = app.dispatch(Edit(1), **AT_ONCE)
    worker = Puppet(app, "default")

    new, newer = app.dispatch(Edit(2), **AT_ONCE), app.dispatch(Edit(3), **AT_ONCE)

    assert (new.duplicate, newer.duplicate, newer.id) == (False, True, new.id)
    assert app.flush() == 0
    assert app.job(new.id).waiting_for.startswith("the run of its earlier twin to end")
    worker.report("fail")
    record = app.job(old.id)
    assert (record.status, record.note) == ("cancelled", f"superseded by job {new.id}")
    assert (len(record.errors), cancelled) == (1, [old.id])
    app.flush()
    assert started(diary) == [3]
    assert app.limits() == []


@pytest.mark.parametrize("joins", [True, False])
def test_a_twin_that_waits_at_a_limit_starts_its_wait_again(app, caller, advance, diary, joins):
    limited = {"concurrency_group": "one", "concurrency_limit": 1}
    app.dispatch(Edit("running"), **limited)
    worker = Puppet(app, "default")
    app.dispatch(Edit(1), **AT_ONCE, **limited)
    app.flush()
    app.dispatch(Edit("behind"), **limited)
    app.flush()

    app.dispatch(Edit(2), **KEYED, **limited, connection=joins and caller)
    caller.commit()
    worker.report("succeed")

    app.flush()
    assert started(diary) == ["behind"]
    advance(app, 101)
    app.flush()
    assert started(diary) == ["behind", 2]


def test_a_caller_moves_a_twin_that_waits_at_no_limit(app, caller, diary):
    twin = app.dispatch(Edit(1), **AT_ONCE, queue="idle")

    app.dispatch(Edit(2), **AT_ONCE, queue="other", priority="high", connection=caller)
    caller.commit()

    record = app.job(twin.id)
    assert (record.queue, record.priority) == ("other", Priority.HIGH)
    app.flush("other")
    assert started(diary) == [2]


def test_an_older_payload_cannot_be_retried_by_hand_even_after_a_purge(app, diary):
    old = app.dispatch(Edit(1, failures=1), **AT_ONCE, max_attempts=1)
    app.flush()
    app.retry(old.id)
    app.bury(old.id)
    new = app.dispatch(Edit(2), **AT_ONCE)
    app.flush()

    with pytest.raises(JobStateError, match=f"superseded by job {new.id}"):
        app.retry(old.id)
    assert app.purge(0) == 1
    assert app.retry_buried() == 0


@pytest.mark.parametrize("commits", [True, False])
def test_a_replacement_stands_or_falls_with_the_callers_transaction(app, caller, diary, commits):
    first = app.dispatch(Edit(1), **AT_ONCE)

    for value in (2, 3):
        assert app.dispatch(Edit(value), **AT_ONCE, connection=caller).id == first.id
        app.dispatch(Edit(-value), debounce_for=0, debounce_key="new", connection=caller)
    caller.commit() if commits else caller.rollback()

    app.flush()
    assert started(diary) == ([3, -3] if commits else [1])


@on_sqlite
def test_a_schedule_debounces_like_any_dispatch(app, advance):
    app.schedule("often", Reindex(1, "scheduled"), every=1000)
    handle = app.dispatch(Reindex(1, "edited"), debounce_for=5000)
    advance(app, 1001)
    app.flush()
    advance(app, 101)

    assert app.flush() == 1
    assert handle.result() == "scheduled"


@on_sqlite
def test_a_fake_keeps_the_last_payload(app):
    with app.fake() as fake:
        first, second = Reindex.dispatch(1, "a"), Reindex.dispatch(1, "b")
        Reindex.dispatch(2, "c")

    assert (first.duplicate, second.duplicate, second.id) == (False, True, first.id)
    assert [(each.job.text, each.delay) for each in fake.jobs] == [("b", 100), ("c", 100)]


REFUSED = {
    "combined with unique": lambda app: app.dispatch(Reindex(1, ""), unique=True),
    "combined with after": lambda app: app.dispatch(Reindex(1, ""), after=1),
    "debounce_key needs debounce_for": lambda app: app.dispatch(Edit(1), debounce_key=1),
    "debounce_max needs debounce_for": lambda app: app.dispatch(Edit(1), debounce_max=1),
    "debounce_for must be": lambda app: app.dispatch(Edit(1), debounce_for=-1),
    "in a chain": lambda app: app.chain([Reindex(1, ""), Edit(1)]).dispatch(),
    "in a tracked batch": lambda app: app.create_batch([Edit(1), Reindex(1, "")]).dispatch(),
    "tracked batch": lambda app: app.create_batch([Edit(1)]).then(Reindex(1, "")).dispatch(),
    "in a workflow's step": lambda app: app.workflow("w").then(step, debounce_for=1).dispatch(),
}


@on_sqlite
@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_work_is_refused_by_name(app, message):
    with pytest.raises(OptionError, match=message):
        REFUSED[message](app)
    assert app.jobs() == []


@on_sqlite
def test_it_cannot_be_added_to_a_tracked_batch(app):
    batch = app.create_batch([Edit(1)]).dispatch()

    with pytest.raises(OptionError, match="debounce_for cannot be used in a tracked batch"):
        batch.add([Edit(2), Reindex(1, "")])

    assert len(app.jobs()) == 1
