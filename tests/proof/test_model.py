"""Random calls on an app and on a model of one, which must agree after every call.

QUEUETY_TEST_MODEL_EXAMPLES=2000 makes a longer search; add `--timeout=0`.
"""

import os
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import queuety
from harness.databases import run_sql
from tests.proof import actors
from tests.proof.actors import DAY, Puppet, Scripted
from tests.proof.model import Model, Order, Refused

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("QUEUETY_TEST_MODEL_EXAMPLES", 40))
TABLES = ("jobs", "errors", "edges", "unique_keys", "permits", "gates", "controls", "workers")
TABLES += ("sequence_members", "sequence_heads")
TABLES += ("expiry_timers",)

days = st.integers(0, 2)
queues = st.sampled_from(["a", "a", "b"])
queues_or_all = st.none() | queues
picks = st.integers(0, 5)  # one of the latest jobs, which may be gone by now
orders = st.builds(
    Order,
    script=st.lists(st.sampled_from(["fail", "bury", "defer", "skip"]), max_size=3).map(tuple),
    queue=queues,
    priority=st.integers(0, 3),
    delay=st.sampled_from([0, 0, 0, 1, 2]),
    max_attempts=st.integers(1, 3),
    backoff=st.integers(0, 1),
    unique=st.sampled_from([False, False, True, "key"]),
    unique_for=days,
    after=st.just(()) | st.lists(picks, max_size=2).map(tuple),
    is_exclusive=st.booleans(),
    fair_key=st.sampled_from([None, None, "x", "y"]),
    on_burial=st.sampled_from([None, None, None, "hold", "continue"]),
    expires_after=st.sampled_from([0, 0, 0, 1, 2]),
)
debounced_orders = st.builds(
    replace,
    orders,
    unique=st.sampled_from([False] * 9 + [True]),
    after=st.just(()),
    on_burial=st.sampled_from([None] * 9 + ["hold"]),
    debounce_for=days,
    debounce_max=st.none() | st.integers(1, 3),
)
several_orders = st.lists(orders, min_size=1, max_size=4)


def options_of(order):
    options = {
        "queue": order.queue,
        "priority": order.priority,
        "delay": order.delay * DAY,
        "max_attempts": order.max_attempts,
        "backoff": order.backoff * DAY,
        "after": list(order.after),
        "unique": order.unique,
        "fair_key": order.fair_key,
    }
    if order.unique_for:
        options["unique_for"] = order.unique_for * DAY
    if order.expires_after:
        options["expires_after"] = order.expires_after * DAY
    if order.is_exclusive:
        options |= {"concurrency_group": "exclusive", "concurrency_limit": 1}
    if order.is_debounced:
        options |= {"debounce_for": order.debounce_for * DAY, "debounce_key": "key"}
        options["debounce_max"] = order.debounce_max and order.debounce_max * DAY
    if order.on_burial:
        options |= {"sequence_key": "key", "sequence_on_burial": order.on_burial}
    return options


def item_of(order):
    name = f"{Scripted.__module__}.{Scripted.__name__}"
    return {"handler": name, "payload": {"script": list(order.script)}, **options_of(order)}


class Machine(RuleBasedStateMachine):
    def __init__(self, app, database_url, advance):
        super().__init__()
        run_sql(database_url, *(f"DELETE FROM queuety_{table}" for table in TABLES))
        actors.runs.clear()
        self.app, self.database_url, self.move_clock = app, database_url, advance
        self.model = Model()
        self.ids = []
        self.holders = {}  # each puppet that holds a job, and the day of its claim
        self.ghosts = []  # puppets that have been taken for dead

    def pick(self, index):
        return self.ids[-1 - index % len(self.ids)]

    def resolve(self, order):
        after = tuple(map(self.pick, order.after)) if self.ids else ()
        return replace(order, after=after, unique_for=order.unique_for * bool(order.unique))

    def both(self, modelled, real):
        """Both results, or None if the model refuses, and the app does so in the same way."""
        try:
            expected = modelled()
        except Refused as refusal:
            with pytest.raises(getattr(queuety, str(refusal))):
                real()
            return None
        return expected, real()

    def adopt(self, entries, ids):
        for entry, job_id in zip(entries, ids, strict=True):
            if not entry.id:
                assert job_id > max(self.ids, default=0)
                entry.id = job_id
                self.ids.append(job_id)
            assert entry.id == job_id

    @initialize(batch=several_orders)
    def begin(self, batch):
        self.batch(batch)

    @rule(order=orders)
    def dispatch(self, order):
        order = self.resolve(order)
        if results := self.both(
            lambda: self.model.dispatch([order]),
            lambda: self.app.dispatch(Scripted(order.script), **options_of(order)),
        ):
            [entry], handle = results
            assert handle.duplicate == bool(entry.id)
            self.adopt([entry], [handle.id])

    @rule(order=debounced_orders)
    def debounce(self, order):
        self.dispatch(order)

    @rule(batch=st.lists(orders | debounced_orders, min_size=1, max_size=4))
    def batch(self, batch):
        batch = [self.resolve(order) for order in batch]
        if results := self.both(
            lambda: self.model.dispatch(batch), lambda: self.app.batch(map(item_of, batch))
        ):
            self.adopt(*results)

    @rule(head=orders, rest=several_orders)
    def chain(self, head, rest):
        links = [head, *(replace(link, unique=False, after=()) for link in rest)]
        links = [self.resolve(link) for link in links]
        if results := self.both(
            lambda: self.model.dispatch(links, chained=True),
            lambda: self.app.chain(map(item_of, links)).dispatch(),
        ):
            entries, handle = results
            newest = [] if handle.duplicate else self.app.jobs(limit=len(rest))
            self.adopt(entries, [handle.id, *(job.id for job in reversed(newest))])

    @rule(queue=queues_or_all)
    def flush(self, queue):
        self.model.expire()
        due = [job for job in self.model.claimable(queue) if not job.order.is_limited]
        runs, hooks = self.model.flush(queue)
        earlier = len(actors.runs)
        actors.hooks.clear()

        assert self.app.flush(queue) == runs.total()

        ran = actors.runs[earlier:]
        assert (Counter(ran), Counter(actors.hooks)) == (runs, hooks)
        for name in "ab":
            line = [job for job in due if job.order.queue == name]
            for job, later in combinations(line, 2):
                assert not job.must_precede(later) or ran.index(job.id) < ran.index(later.id)
        turns = [(job.turn, job.id) for job in map(self.model.find, ran) if job.order.on_burial]
        assert turns == sorted(turns)

    @rule(by=st.integers(1, 2))
    def advance(self, by):
        self.model.today += by
        self.move_clock(self.app, by * DAY)

    @rule(index=picks)
    def retry(self, index):
        self.manage("retry", index)

    @rule(index=picks, call=st.sampled_from(["cancel", "bury", "delete"]))
    def manage(self, call, index):
        job_id = self.pick(index)
        modelled, real = getattr(self.model, call), getattr(self.app, call)
        if results := self.both(lambda: modelled(job_id), lambda: real(job_id)):
            assert results[0] == results[1]

    @rule(queue=queues_or_all)
    def retry_buried(self, queue):
        count = self.app.retry_buried(queue)
        # Of two buried twins either may be retried, so the model tries the app's choice first.
        left = {job.id for job in self.app.jobs("buried", limit=1000)}
        buried = [job for job in self.model.jobs if job.status == "buried"]
        for job in sorted(buried, key=lambda job: (job.id in left, job.order.queue)):
            if queue in (None, job.order.queue) and self.model.can_retry(job):
                self.model.retry(job.id)
                count -= 1
        assert count == 0

    @rule(age=days)
    def purge(self, age):
        assert self.app.purge(age) == self.model.purge(age)

    @rule(queue=queues)
    def pause_or_resume(self, queue):
        self.model.paused ^= {queue}
        (self.app.pause if queue in self.model.paused else self.app.resume)(queue)

    @rule(length=st.none() | days)
    def hold_or_release(self, length):
        model = self.model
        if length is None:
            assert self.app.release_hold("exclusive") == (model.held_until > model.today)
            model.held_until = 0
        else:
            self.app.hold("exclusive", length * DAY)
            model.held_until = max(model.held_until, model.today + length)

    @rule(queue=queues)
    def a_worker_claims(self, queue):
        self.model.expire()
        due, puppet = self.model.claimable(queue), Puppet(self.app, queue)
        if not puppet.job:
            assert not due
            return
        job = self.model.find(puppet.job.id)
        assert job in due
        assert not any(other.must_precede(job) for other in due[: due.index(job)])
        self.model.start(job)
        self.holders[puppet] = self.model.today

    @precondition(lambda self: self.holders)
    @rule(ending=st.sampled_from(["succeed", "fail"]))
    def a_worker_reports(self, ending):
        puppet = next(iter(self.holders))
        del self.holders[puppet]
        puppet.report(ending)
        self.model.finish(self.model.find(puppet.job.id), ending)

    @precondition(lambda self: self.holders)
    @rule(silent_for=st.integers(0, 1))
    def recover(self, silent_for):
        self.advance(silent_for)
        lost = [puppet for puppet, day in self.holders.items() if day < self.model.today]
        assert self.app.recover() == len(lost)
        for puppet in lost:
            del self.holders[puppet]
            self.model.finish(self.model.find(puppet.job.id), "lost")
        self.ghosts += lost

    @precondition(lambda self: self.ghosts)
    @rule(ending=st.sampled_from(["succeed", "fail"]))
    def a_lost_worker_reports_too_late(self, ending):
        for ghost in self.ghosts:
            ghost.report(ending)

    @rule(queue=queues, ending=st.sampled_from(["succeed", "fail"]))
    def a_worker_is_lost_and_replaced(self, queue, ending):
        """The steps above in one, since chance seldom puts them in this order."""
        self.a_worker_claims(queue)
        self.recover(silent_for=1)
        self.a_worker_claims(queue)
        self.a_lost_worker_reports_too_late(ending)

    @precondition(lambda self: self.holders)
    @rule(call=st.sampled_from(["cancel", "bury"]))
    def a_running_job_is_stopped_and_dispatched_again(self, call):
        job = self.model.find(next(iter(self.holders)).job.id)
        self.manage(call, self.ids[::-1].index(job.id))
        self.dispatch(replace(job.order, after=()))

    @rule(first=debounced_orders, second=debounced_orders)
    def a_debounced_job_is_dispatched_again_as_it_runs(self, first, second):
        self.dispatch(replace(first, debounce_for=0, delay=0))
        self.a_worker_claims(first.queue)
        self.dispatch(second)

    @invariant()
    def the_jobs_are_as_modelled(self):
        real = {
            job.id: (
                job.status,
                job.skipped,
                job.attempts,
                [(e.attempt, e.type) for e in job.errors],
            )
            for job in self.app.jobs(limit=1000)
        }
        assert real == {j.id: (j.status, j.skipped, j.attempts, j.errors) for j in self.model.jobs}
        assert Counter(self.app.stats()) == Counter(job.status for job in self.model.jobs)


def test_the_app_does_what_the_model_does(make_app, database_url, advance):
    app = make_app(durability="normal", stale_timeout=DAY / 2)
    app.migrate()
    run_state_machine_as_test(
        lambda: Machine(app, database_url, advance),
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=40,
            derandomize=True,
            database=None,
            deadline=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )
