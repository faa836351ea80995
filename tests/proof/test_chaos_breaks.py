"""Each break of `make chaos`, on a little of its guarantee's work, is seen by the rule for it."""

from unittest.mock import patch

import pytest

from chaos import checker, guarantees, sabotage
from chaos.cluster import Cluster
from chaos.gathering import gather
from chaos.log import Reader
from chaos.producer import Producer
from chaos.storm import calm
from harness.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]

# Each break, with the units that show it and the rule that must fail.
BREAKS = {
    "budgets": (["group-budget", "queue-budget"], "cost budgets hold"),
    "run-budgets": (["overspending"], "a run stops at its budget"),
    "unique": (["unique"] * 3, "a unique job has no live twin"),
    "cancellation": (["cancel-retried"], "a cancelled job stops"),
    "ticks": ([], "each tick makes one job"),
    "skipping": ([], "a schedule skips while its job is live"),
    "bulk": (["bulk-delete"], "a bulk action changes what it counts"),
    "poison": (["poisoned"], "a poisonous job is buried alone"),
    "debounce": (["debounced"], "the last debounced payload runs"),
    "sequences": (["sequenced"] * 5, "a sequence runs in order"),
    "expiry": (["expiring"], "nothing starts once it has expired"),
    "holds": (["refused"], "a hold keeps jobs from starting"),
    "chunk-results": (["chunked"], "each job of a chunk has its own outcome"),
    "chunk-terms": (["chunked"], "a chunk keeps to its terms"),
    "fairness": (["fair", "fair-limited"], "fair keys take turns"),
    "streams": (["streamed"], "a stream has each item once"),
    "recording": (["durable"], "each result is recorded once"),
    "answers": (["durable"], "a durable function gives the right answer"),
}
TESTED_WITH_THE_STORM = {"fence", "limits"}


def test_every_break_is_tested():
    assert set(sabotage.PARTS) == {*BREAKS, *TESTED_WITH_THE_STORM}


@pytest.mark.parametrize("part", BREAKS)
def test_the_checker_sees_a_break(part, database_kind, tmp_path, request):
    units, rule = BREAKS[part]
    [name] = (name for name in guarantees.ALL if part in guarantees.named(name).breaks)
    request.addfinalizer(patch.stopall)
    sabotage.PARTS[part]()  # since this process is the producer
    with (
        guarantees.only([name]),
        Cluster(database_kind, tmp_path, part) as cluster,
        cluster.app.activate(),
    ):
        producer = Producer(cluster.app)
        for unit in units:
            producer.offer(unit, guarantees.kinds()[unit])
        if part != "streams":  # whose producer reads until the job has ended
            producer.finish()
        cluster.add_worker("--concurrency", "4")
        producer.finish()
        if not units:  # the work comes from schedules
            wait_until(lambda: events(cluster).count("fail") >= 2)
        calm(cluster)
        assert rule in checker.check(gather(cluster.log, cluster.url, []))


def events(cluster):
    return [entry.event for entry in Reader(cluster.log).new_entries()]
