"""Random calls on jobs that run in chunks. The model follows the app's choice of each chunk, and
checks that the manual allows it, and that nothing is left that should have run.
"""

from collections import Counter
from dataclasses import dataclass, replace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from harness.databases import run_sql
from queuety import Bury, Defer, Job
from tests.proof.actors import DAY
from tests.proof.model import Model, Order
from tests.proof.test_model import EXAMPLES, TABLES, Machine, options_of, picks, queues

pytestmark = pytest.mark.slow

SIZE = 3
calls = []  # the serial numbers of the jobs in each call


@dataclass
class Member(Job, chunk_size=SIZE):
    serial: int
    script: tuple[str, ...]

    @classmethod
    def handle_many(cls, jobs):
        runs = Counter(serial for call in calls for serial in call)
        calls.append([job.serial for job in jobs])
        entries = {"fail": RuntimeError("scripted"), "bury": Bury("scripted"), "defer": Defer(DAY)}
        return [entries.get(ending_of(job.script, runs[job.serial])) for job in jobs]


def ending_of(script, runs):
    return (*script[runs:], "succeed")[0]


orders = st.builds(
    Order,
    script=st.lists(st.sampled_from(["fail", "bury", "defer"]), max_size=2).map(tuple),
    priority=st.integers(0, 3),
    delay=st.sampled_from([0, 0, 0, 1]),
    max_attempts=st.integers(1, 3),
    backoff=st.integers(0, 1),
)


class ChunkMachine(RuleBasedStateMachine):
    pick, both, adopt = Machine.pick, Machine.both, Machine.adopt

    def __init__(self, app, database_url, advance):
        super().__init__()
        run_sql(database_url, *(f"DELETE FROM queuety_{table}" for table in TABLES))
        calls.clear()
        self.app, self.move_clock = app, advance
        self.model = Model()
        self.ids = []  # by serial number
        self.wait_of = {}

    def mates(self, job):
        """The due jobs that could share its chunk, first in line first."""
        due = self.model.claimable(job.order.queue)
        kind = self.wait_of[job.id], job.order.is_exclusive
        return [each for each in due if (self.wait_of[each.id], each.order.is_exclusive) == kind]

    def may_start(self, chunk):
        has_waited = any(job.due + self.wait_of[job.id] <= self.model.today for job in chunk)
        return len(chunk) >= SIZE or has_waited

    @initialize(batch=st.lists(orders, min_size=1, max_size=5))
    def begin(self, batch):
        self.dispatch(batch, "a", wait=1, is_exclusive=False, at_once=True)

    @rule(
        batch=st.lists(orders, min_size=1, max_size=5),
        queue=queues,
        wait=st.sampled_from([0, 1, 1, 1]),
        is_exclusive=st.booleans(),
        at_once=st.booleans(),
    )
    def dispatch(self, batch, queue, wait, is_exclusive, at_once):
        batch = [replace(order, queue=queue, is_exclusive=is_exclusive) for order in batch]
        items = [
            {
                "handler": f"{__name__}.Member",
                "payload": {"serial": serial, "script": list(order.script)},
                "chunk_wait": wait * DAY,
                **options_of(order),
            }
            for serial, order in enumerate(batch, len(self.ids))
        ]
        if at_once:
            ids = self.app.batch(items)
        else:
            ids = [self.app.dispatch(item.pop("handler"), **item).id for item in items]
        self.adopt(self.model.dispatch(batch), ids)
        self.wait_of |= dict.fromkeys(ids, wait)

    @rule(queue=st.none() | queues)
    def flush(self, queue):
        earlier = len(calls)

        assert self.app.flush(queue) == sum(map(len, calls[earlier:]))

        for call in calls[earlier:]:
            chunk = [self.model.find(self.ids[serial]) for serial in call]
            assert call == sorted(set(call))
            assert len(chunk) <= SIZE
            assert set(chunk) <= set(self.mates(chunk[0]))
            assert self.may_start(chunk)
            for job in chunk:
                self.model.start(job)
                self.model.finish(job, ending_of(job.order.script, job.runs))
                job.runs += 1
        assert not any(self.may_start(self.mates(job)) for job in self.model.claimable(queue))

    @rule()
    def advance(self):
        self.model.today += 1
        self.move_clock(self.app, DAY)

    @rule(index=picks, call=st.sampled_from(["cancel", "bury", "delete", "retry"]))
    def manage(self, call, index):
        Machine.manage(self, call, index)

    @rule(queue=queues)
    def pause_or_resume(self, queue):
        Machine.pause_or_resume(self, queue)

    @invariant()
    def the_jobs_are_as_modelled(self):
        Machine.the_jobs_are_as_modelled(self)


def test_chunks_are_as_the_model_allows(make_app, database_url, advance):
    app = make_app(durability="normal")
    app.migrate()
    run_state_machine_as_test(
        lambda: ChunkMachine(app, database_url, advance),
        settings=settings(
            max_examples=EXAMPLES // 2,
            stateful_step_count=30,
            derandomize=True,
            database=None,
            deadline=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )
