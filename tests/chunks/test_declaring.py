"""The ways to ask for chunks, and those that are refused."""

from dataclasses import dataclass

import pytest

from queuety import Job, OptionError, job
from tests.chunks.chunked_jobs import Item, Single

pytestmark = pytest.mark.databases("sqlite")


@dataclass
class Bare(Job):
    tenant: int = 0

    @classmethod
    def handle_many(cls, jobs):
        return [len(jobs)] * len(jobs)


class ByTenant(Bare, chunk_key=lambda job: job.tenant, chunk_wait=0):
    pass


class WithHelper(Bare):
    def handle(self):
        return "alone"


class Both(WithHelper, chunk_wait=0):
    pass


def results(app, ids):
    app.flush()
    return [app.job(job_id).result for job_id in ids]


def test_by_default_a_chunk_has_100_jobs_or_waits_a_second(app, advance):
    ids = app.batch([Bare()] * 103)
    assert "100 jobs are due or the oldest has waited 1 s" in app.job(ids[-1]).waiting_for
    advance(app, 1)

    assert results(app, ids) == [100] * 100 + [3] * 3


def test_a_function_computes_the_key(app):
    assert results(app, app.batch(map(ByTenant, [1, 2, 1]))) == [2, 1, 2]


def test_beside_handle_it_takes_an_option_to_ask_for_chunks(app):
    assert results(app, app.batch([WithHelper(), Both(), Both()])) == ["alone", 2, 2]


class Totals:
    def handle_many(self, payloads):
        return [sum(payload["n"] for payload in payloads)] * len(payloads)


def totals(payloads):
    return Totals().handle_many(payloads)


async def atotals(payloads):
    return totals(payloads)


@pytest.mark.parametrize("target", [Totals, Totals(), totals, atotals])
@pytest.mark.parametrize("is_known_at_dispatch", [True, False])
def test_a_handler_gets_the_payloads(app, make_app, target, is_known_at_dispatch):
    app.register("totals", target, chunk_size=2, chunk_wait=3600)
    producer = app if is_known_at_dispatch else make_app()
    ids = [producer.dispatch("totals", {"n": n}).id for n in range(1, 5)]

    assert results(app, ids) == [3, 3, 7, 7]


def test_jobs_run_alone_if_their_handler_turns_out_to_take_no_chunks(app):
    ids = [app.dispatch("echo", {"n": n}, chunk_size=2).id for n in range(2)]
    app.register("echo", lambda payload: payload["n"])

    assert results(app, ids) == [0, 1]
    assert [app.job(job_id).attempts for job_id in ids] == [1, 1]


@pytest.mark.parametrize("option", ["chunk_size", "chunk_wait", "chunk_key"])
def test_an_option_is_refused_where_nothing_takes_a_list(app, option):
    app.register("echo", lambda payload: payload)
    with pytest.raises(OptionError, match=f"{option} needs .* handle_many"):
        app.dispatch(Single(), **{option: 2})
    with pytest.raises(OptionError, match=f"{option} needs .* handle_many"):
        app.dispatch("echo", **{option: 2})
    with pytest.raises(OptionError, match=f"{option} needs .* handle_many"):
        job(**{option: 2})(totals).dispatch([])
    with pytest.raises(OptionError, match=f"step .* cannot have {option}"):
        app.workflow("totals").then(totals, **{option: 2}).dispatch()

    assert app.jobs() == []


@pytest.mark.parametrize(
    "option", [{"chunk_size": 0}, {"chunk_size": 10_001}, {"chunk_size": 2.5}, {"chunk_wait": -1}]
)
def test_a_bad_value_is_refused(app, option):
    with pytest.raises(OptionError, match=next(iter(option))):
        app.dispatch(Item(1), **option)


def test_a_debounced_job_must_run_alone(app, make_app, calls):
    with pytest.raises(OptionError, match="debounce_for cannot be combined with handle_many"):
        app.dispatch(Item(1), debounce_for=0)
    app.dispatch(Item(2), debounce_for=0, chunk_size=1)
    unaware = make_app().dispatch("totals", {"n": 3}, debounce_for=0)
    app.register("totals", totals, chunk_size=2, chunk_wait=3600)

    assert results(app, [unaware.id]) == [3]
    assert calls() == [[2]]


def test_handle_many_must_be_a_classmethod(app):
    class Mistaken(Job):
        def handle_many(self, jobs): ...

    with pytest.raises(OptionError, match="must be a classmethod"):
        Mistaken.dispatch()


def test_middleware_cannot_depend_on_one_job(app):
    class Layered(Bare):
        def middleware(self):
            return []

    with pytest.raises(OptionError, match="cannot depend on one job"):
        Layered.dispatch()


def test_a_fake_records_each_job_and_still_refuses(app):
    with app.fake() as fake:
        app.batch(map(Item, range(2)))
        with pytest.raises(OptionError, match="chunk_size needs"):
            app.dispatch(Single(), chunk_size=2)

    fake.assert_dispatched(Item, times=2)


def test_a_schedule_s_job_joins_a_chunk(app, advance, calls):
    app.add_schedule("hourly", Item(2), every=3600)
    advance(app, 3601)
    app.batch(map(Item, range(2)))
    app.flush()

    assert [sorted(call) for call in calls()] == [[0, 1, 2]]
