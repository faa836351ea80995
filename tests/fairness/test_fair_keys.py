"""Within a queue and priority, fair keys take turns in proportion to their weights."""

import asyncio
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

import pytest

from harness.databases import connect
from harness.waiting import wait_until
from queuety import Job, OptionError, job
from queuety.store.jobs import scan_positions
from tests.fairness import tenant_jobs
from tests.fairness.tenant_jobs import Work

ONLY_ONCE = pytest.mark.databases("sqlite")


@pytest.mark.parametrize("options", [{}, {"max_attempts": 1}], ids=["ahead", "one at a time"])
def test_keys_take_turns_and_jobs_with_none_share_one(app, tenants, options):
    tenants.send("-", 40, **options)
    tenants.send("a", 40, **options)
    tenants.send("b", 5, **options)

    assert app.flush() == 85

    assert all(set(tenants.keys[at : at + 3]) == set("-ab") for at in range(0, 15, 3))
    assert all(set(tenants.keys[at : at + 2]) == set("-a") for at in range(15, 85, 2))
    assert tenants.are_oldest_first()


@pytest.mark.parametrize("weights", [(1, 2, 7), (0.5, 1, 1.25), (100, 300, 1000)])
def test_shares_follow_the_weights(app, tenants, weights):
    for key, weight in zip("abc", weights, strict=True):
        tenants.send(key, 150, fair_weight=weight)

    app.flush()

    shares = Counter(tenants.keys[:200])
    expected = [200 * weight / sum(weights) for weight in weights]
    assert [shares[key] for key in "abc"] == pytest.approx(expected, abs=4)
    assert tenants.are_oldest_first()


@pytest.mark.parametrize(("keys", "each"), [(300, 2), (45, 12)])
def test_many_keys_each_have_a_turn_before_any_has_another(app, keys, each):
    started = []
    app.register("note", lambda payload: started.append(payload["key"]))
    app.batch(
        {"handler": "note", "payload": {"key": key}, "fair_key": key}
        for key in range(keys)
        for _ in range(each)
    )

    assert app.flush() == keys * each

    assert sorted(started[:keys]) == list(range(keys))
    assert started == started[:keys] * each


def test_priority_and_queue_come_before_turns(app, tenants):
    tenants.send("a", 3, queue="second", priority="urgent")
    tenants.send("-", 3, priority="low")
    tenants.send("b", 3)
    tenants.send("c", 3, priority="high")
    tenants.send("d", 3, priority="high")

    app.flush("default,second")

    assert "".join(tenants.keys) in ("cdcdcdbbb---aaa", "dcdcdcbbb---aaa")


@pytest.mark.parametrize("first", ["a", "-"])
def test_a_key_that_was_idle_has_earned_nothing(app, tenants, first):
    tenants.send(first, 40, max_attempts=1)
    tenants.on_start = lambda name: name == f"{first}19" and tenants.send("b", 20, max_attempts=1)

    app.flush()

    assert Counter(tenants.keys[20:40]) == {first: 10, "b": 10}


def test_delayed_retried_and_dependent_jobs_keep_their_key(app, tenants, advance):
    def fail_once(name):
        if name == "r0" and tenants.started.count(name) == 1:
            raise RuntimeError

    tenants.on_start = fail_once
    tenants.send("r", backoff=10)
    app.flush()
    parents = tenants.send("-", 30, delay=5)
    tenants.send("d", delay=10)
    tenants.send("c", after=parents[0])
    [cancelled] = tenants.send("h")
    app.cancel(cancelled)
    app.retry(cancelled)
    tenants.started.clear()
    advance(app, 11)

    assert app.flush() == 34

    assert set("rdh") <= set(tenants.keys[:5])


def test_a_chain_keeps_its_key(app, diary):
    app.batch([app.pending(Work("-")).max_attempts(1)] * 20)
    app.chain([Work("a"), Work("b")]).fair_key("a").max_attempts(1).dispatch()

    assert app.flush() == 22

    assert ran(diary)[:4].replace("-", "") == "ab"


@dataclass
class Export(Job, fair_key=lambda job: job.tenant, fair_weight=lambda job: job.seats):
    tenant: str
    seats: int = 1

    def handle(self):
        started.append(self.tenant)


@job(fair_key=lambda tenant: tenant)
def report(tenant: str) -> None:
    started.append(tenant)


started = []


@ONLY_ONCE
def test_every_way_to_give_a_key(app, make_app):
    started.clear()
    app.register("named", lambda payload: started.append("handler"), fair_key=7)
    app.register("bare", lambda payload: started.append(payload["key"]))
    for _ in range(4):
        app.dispatch(Export("class", seats=2))
        report.dispatch("function")
        make_app().dispatch("named")  # by a process that does not know the handler
        app.dispatch("bare", {"key": "keyword"}, fair_key="keyword")
        app.pending("bare", {"key": "method"}).fair_key("method").fair_weight(2).dispatch()

    app.flush()

    expected = {"class": 4, "function": 2, "handler": 2, "keyword": 2, "method": 4}
    assert Counter(started[:14]) == expected


@ONLY_ONCE
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fair_key": ""}, "fair_key must be text that is not empty"),
        ({"fair_key": 1.5}, "fair_key must be text"),
        ({"fair_key": "a", "fair_weight": 0}, "fair_weight must be a number from"),
        ({"fair_key": "a", "fair_weight": float("nan")}, "fair_weight must be a number from"),
        ({"fair_key": "a", "fair_weight": "2"}, "fair_weight must be a number from"),
        ({"fair_weight": 2}, "fair_weight needs a fair_key"),
    ],
)
def test_bad_options_are_refused(app, options, message):
    with pytest.raises(OptionError, match=message):
        app.dispatch(Work("a"), **options)


def test_a_unique_job_has_its_turn(app, tenants):
    tenants.send("-", 10)
    app.dispatch("work", {"name": "u"}, fair_key="u", unique=True)

    app.flush()

    assert "u" in tenants.keys[:2]


@pytest.mark.parametrize("wait", [0, 5])
def test_a_debounced_job_takes_the_key_of_its_last_dispatch(app, tenants, advance, wait):
    tenants.send("-", 10)
    for key in (None, "d"):
        app.dispatch("work", {"name": "d"}, fair_key=key, debounce_for=wait)
    advance(app, 6)

    assert app.flush() == 11

    assert "d" in tenants.keys[:2]


def test_a_chunk_has_one_key_and_takes_one_turn(app):
    chunks = []
    app.register("many", lambda jobs: chunks.append([each["key"] for each in jobs]), chunk_size=3)
    keys = "a" * 20 + "b" * 3 + "a"
    app.batch({"handler": "many", "payload": {"key": key}, "fair_key": key} for key in keys)

    assert app.flush() == 24

    assert sorted(chunks) == [["a"] * 3] * 7 + [["b"] * 3]
    assert ["b"] * 3 in chunks[:2]


def test_a_job_from_the_callers_transaction_has_its_turn(app, tenants, database_url):
    tenants.send("-", 10)
    with closing(connect(database_url)) as caller:
        app.dispatch("work", {"name": "c"}, fair_key="c", connection=caller)
        caller.commit()
    asyncio.run(app.adispatch("work", {"name": "a"}, fair_key="a"))

    app.flush()

    assert set(tenants.keys[:3]) == set("-ac")


@ONLY_ONCE
def test_a_job_says_that_it_waits_for_its_turn(app, tenants):
    [ready], [delayed] = tenants.send("a"), tenants.send("b", delay=60)

    assert app.job(ready).waiting_for.endswith(", and the turn of its fair key 'a'")
    assert "turn" not in app.job(delayed).waiting_for


def test_a_queue_reports_how_long_a_job_with_a_key_has_been_due(app, tenants, advance):
    tenants.send("a")
    advance(app, 100)
    tenants.send("-")

    [queue] = app.queues()

    assert queue.oldest_due_seconds >= 100


@pytest.mark.databases("postgresql")
def test_resumed_scans_find_jobs_with_keys(app, tenants, monkeypatch):
    monkeypatch.setattr(scan_positions, "SLOW_SCAN", 0)
    tenants.send("-", 10, priority="low", max_attempts=1)
    tenants.on_start = lambda name: name == "-4" and tenants.send("a", 2, max_attempts=1)

    app.flush()

    assert "".join(tenants.keys) == "-----aa-----"


def ran(diary):
    return "".join(entry.name for entry in diary.entries("ran"))


@ONLY_ONCE
def test_workers_that_each_run_one_job_take_turns_too(app, start_worker, diary):
    for key in "aaabbb":
        app.dispatch(Work(key), fair_key=key)

    for _ in range(4):
        assert start_worker(tenant_jobs, "--once").wait() == 0

    assert ran(diary) in ("abab", "baba")


def test_several_workers_share_out_the_turns(app, start_worker, diary):
    app.pause("default")
    for key, weight in (("a", 1), ("b", 3)):
        app.batch([app.pending(Work(key, 0.002)).fair_key(key, weight) for _ in range(300)])
    for _ in range(2):
        start_worker(tenant_jobs)
    wait_until(lambda: len(app.workers()) == 2)

    app.resume("default")

    wait_until(lambda: app.stats()["completed"] == 600)
    assert ran(diary)[:300].count("a") == pytest.approx(75, abs=7)
