"""Tags: where a job gets them, where they go, and finding jobs by them."""

import asyncio
import logging
from contextlib import closing
from dataclasses import dataclass
from uuid import UUID

import pytest

from harness.databases import connect
from queuety import Bury, Job, OptionError, current_job, durable, job, tagged

on_sqlite = pytest.mark.databases("sqlite")
seen = []


@pytest.fixture(autouse=True)
def _nothing_seen():
    seen.clear()


@dataclass
class Note(Job):
    n: int = 0

    def handle(self):
        seen.append(current_job().tags)


@dataclass
class Bill(Job, tags={"kind": "bill"}, tag_fields=("tenant",)):
    tenant: int | UUID | None = 1

    def handle(self):
        seen.append(current_job().tags)


@job(tag_fields="tenant")
def greet(name: str, tenant: int = 5):
    pass


def step(state):
    seen.append(current_job().tags)


@durable
async def inner(run):
    await run.step(Note)


@durable
async def outer(run):
    with tagged(part=2):
        await run.step(Note)
        await run.call(inner)
    await run.step(Note)


class Doomed(Job):
    def handle(self):
        raise Bury("no")

    def failed(self, error):
        current_job().app.dispatch(Note())


class DoomedTogether(Doomed, chunk_size=2):
    @classmethod
    def handle_many(cls, jobs):
        raise Bury("no")


def ids(app, **tags):
    return [each.id for each in app.jobs(tags=tags)][::-1]


def index_rows(database_url):
    with closing(connect(database_url)) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT COUNT(*) FROM queuety_job_tags")
        return cursor.fetchone()[0]


def test_every_way_to_dispatch_is_tagged_and_found(app, database_url):
    app.dispatch(Note())
    with tagged(tenant=7), closing(connect(database_url)) as caller:
        first = app.dispatch(Note())
        app.dispatch(Note(), delay=0.001, unique=True)
        app.dispatch(Note(), after=first, rate_limit=(5, 1))
        asyncio.run(app.adispatch(Note()))
        asyncio.run(app.pending(Note()).adispatch())
        asyncio.run(app.abatch([Note(1), Note(2)]))
        app.chain([Note(), Note()]).dispatch()
        tracked = app.create_batch([Note()]).then(Note()).dispatch()
        tracked.add([Note()])
        app.workflow("run").then(step).then(step).dispatch()
        app.dispatch(Note(), connection=caller)
        caller.rollback()
        app.batch([Note(), Note()], connection=caller)
        caller.commit()
    app.flush()
    assert seen == [{}] + [{"tenant": 7}] * 16
    assert app.count_jobs(tags={"tenant": "7"}) == index_rows(database_url) == 16
    assert app.delete_jobs(tags={"tenant": 7}, batch=tracked) == 2
    assert app.purge(0) == 15
    assert index_rows(database_url) == 0


def test_turns_and_failure_hooks_leave_nothing_in_the_index(app, database_url):
    with tagged(tenant=7):
        inner.dispatch()
        app.batch([DoomedTogether(), DoomedTogether()])
    app.flush()
    app.delete_jobs(tags={"tenant": 7})
    assert (app.count_jobs(), index_rows(database_url)) == (0, 0)


@pytest.mark.databases("postgresql", "mysql")
def test_deleting_tagged_jobs_waits_for_no_caller(app, database_url):
    with tagged(tenant=7), closing(connect(database_url)) as caller:
        app.batch([Note()] * 5)
        app.dispatch(Note(), connection=caller)
        inner.dispatch()
        app.flush()
        assert app.purge(0) == 6


def test_values_are_matched_exactly(app):
    values = ["a", "A", "á", 'x"\\,{y}=', "🙂" * 200, "%", -7, 2**64 - 1]
    written = app.batch(app.pending(Note()).tags({"é" * 50: value}, both=1) for value in values)
    for job_id, value in zip(written, values, strict=True):
        assert app.job(job_id).tags == {"é" * 50: value, "both": 1}
        assert ids(app, both=" 1 ", **{"é" * 50: str(value)}) == [job_id]
    assert ids(app, both=1) == ids(app) == written
    assert ids(app, both=1, other=1) == []
    page = app.browse("pending", tags={"both": 1}, limit=5)
    rest = app.browse("pending", tags={"both": 1}, cursor=page.cursor)
    assert [each.id for each in page.jobs + rest.jobs] == written[::-1]


@on_sqlite
def test_sources_add_up_and_the_later_wins(app):
    def tags_of(*args, **options):
        return app.job(app.dispatch(*args, **options)).tags

    app.register("named", len, tag_fields=["tenant", "user"])
    with tagged(tenant=7, kind="web", request="r"), tagged(request=None, blank=" "):
        assert tags_of(Note()) == {"tenant": 7, "kind": "web"}
        assert tags_of(Bill(8)) == {"tenant": 8, "kind": "bill"}
        assert tags_of(Bill(None), tags={"kind": None}) == {"tenant": 7}
        pending = app.pending(Bill(8)).tags(a=1).tags({"tenant": 9})
        assert tags_of(pending, tags={"b": 2}) == {"tenant": 9, "kind": "bill", "a": 1, "b": 2}
    assert tags_of(Note()) == {}
    assert tags_of(Bill(UUID(int=1)))["tenant"] == str(UUID(int=1))
    assert (tags_of(Bill())["tenant"], tags_of(greet.pending("Ada"))) == (1, {"tenant": 5})
    assert tags_of("named", {"tenant": "x"}) == {"tenant": "x"}
    head = app.chain([app.pending(Note()).tags(a=1), Note()]).tags(a=2, b=3).dispatch()
    assert [app.job(head.id + n).tags for n in (0, 1)] == [{"a": 1, "b": 3}, {"a": 2, "b": 3}]


@on_sqlite
def test_each_job_of_a_batch_has_its_own(app):
    def notes():
        for tenant in (1, 2):
            with tagged(tenant=tenant):
                yield from (Note(), Note())
        yield from (Note(), Bill(3), Bill(4), Bill(None))

    tenants = [app.job(each).tags.get("tenant") for each in app.batch(notes())]
    assert tenants == [1, 1, 2, 2, None, 3, 4, None]


@dataclass
class Letter(Job, tags={"kind": "letter"}, tag_fields=("to",)):
    to: int | str
    text: str = '"é"\n\x00'

    def handle(self):
        seen.append((self, current_job().tags))


def test_a_batch_whose_jobs_differ_in_a_tag_is_found_by_each(app):
    letters = [Letter(to) for to in (7, "7", " 7 ", 'Zoë "Z"', 8)]
    with tagged(request="r"):
        written = app.batch(letters)
    assert ids(app, to=7) == written[:3]
    assert ids(app, to='Zoë "Z"') == [written[3]]
    assert ids(app, request="r", kind="letter") == written
    app.flush()
    assert seen == [(each, {"request": "r", "kind": "letter", "to": each.to}) for each in letters]


@on_sqlite
def test_a_batch_keeps_the_options_beside_its_tags(app):
    def letter(to):
        return app.pending(Letter(to))

    _, elsewhere = app.batch([letter(1), letter(2).on_queue("post")])
    _, first, second = app.batch([letter(3), *(letter(to).sequence_key("s") for to in (4, 5))])
    app.bury(first)
    app.flush()
    assert app.job(elsewhere).queue == "post"
    assert app.job(second).status == "pending"


@on_sqlite
def test_tasks_keep_their_own(app):
    async def request(number):
        with tagged(request=number):
            await asyncio.sleep(0)
            return await app.adispatch(Note())

    async def requests():
        return await asyncio.gather(*map(request, range(20)))

    for number, handle in enumerate(asyncio.run(requests())):
        assert ids(app, request=number) == [handle.id]


@on_sqlite
def test_a_job_passes_on_its_own_and_not_those_around_flush(app):
    @app.handler("parent")
    async def parent(payload):
        await app.adispatch(Note())
        with tagged(part=2):
            await app.adispatch_sync(Note())
            await app.workflow("run").then(step).adispatch()

    app.dispatch("parent", tags={"tenant": 7})
    app.dispatch(Doomed(), tags={"tenant": 8})
    with tagged(outer=1):
        app.add_schedule("hourly", Note(), every=3600)
        app.flush()
    both = {"tenant": 7, "part": 2}
    assert sorted(seen, key=repr) == sorted([both, both, {"tenant": 7}, {"tenant": 8}], key=repr)
    assert app.job(app.run_schedule("hourly")).tags == {}


@on_sqlite
def test_a_durable_function_passes_them_on(app):
    with tagged(tenant=7):
        outer.dispatch()
    app.flush()
    assert seen == [{"tenant": 7, "part": 2}] * 2 + [{"tenant": 7}]


def test_they_do_not_count_towards_uniqueness(app):
    first, second = (app.dispatch(Note(), unique=True, tags={"request": n}) for n in (1, 2))
    assert second.duplicate
    assert (ids(app, request=1), ids(app, request=2)) == ([first.id], [])


def test_a_debounced_job_has_those_of_its_latest_dispatch(app):
    for n in (1, 2):
        twin = app.dispatch(Note(), debounce_for=60, tags={"request": n, "tenant": 7})
    assert (ids(app, request=1), ids(app, request=2, tenant=7)) == ([], [twin.id])
    assert app.update_jobs(tags={"tenant": 7}, to_queue="moved", to_delay=0) == 1
    assert app.flush("moved") == 1


def test_a_worker_adds_those_of_a_handler_that_the_dispatch_did_not_know(app):
    late = app.dispatch("late", {"tenant": 7}, tags={"request": "r"})
    app.register("late", len, tag_fields=["tenant"])
    app.flush()
    assert ids(app, tenant=7) == ids(app, request="r") == [late.id]


@on_sqlite
def test_the_log_and_a_fake_have_them(app, caplog):
    app.dispatch(Doomed(), tags={"tenant": 7})
    app.flush()
    [failure] = [record for record in caplog.records if record.levelno == logging.ERROR]
    assert failure.tags == {"tenant": 7} and "[tenant=7] failed" in failure.getMessage()
    with app.fake() as fake, tagged(request="r"):
        app.dispatch(Bill(3))
    assert fake.jobs[0].tags == {"request": "r", "kind": "bill", "tenant": 3}


@on_sqlite
@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"tags": ["tenant"]}, "a dict of names and values"),
        ({"tags": {"a=b": 1}}, "a tag's name must be"),
        ({"tags": {"a": 1.5}}, "text or a whole number"),
        ({"tags": {"a": True}}, "text or a whole number"),
        ({"tags": {"a": 2**64}}, "over 64 bits"),
        ({"tags": {"a": "x" * 201}}, "at most 200"),
        ({"tags": {"a": "two\nlines"}}, "no invisible"),
        ({"tags": {f"t{n}": n for n in range(19)}}, "at most 20 tags, not 21"),
        ({"tag_fields": ["tenat"]}, "did you mean 'tenant'"),
    ],
)
def test_a_bad_tag_is_refused(app, options, complaint):
    with pytest.raises(OptionError, match=complaint):
        app.dispatch(Bill(), **options)
    assert app.count_jobs() == 0


@on_sqlite
def test_a_missing_value_never_widens_a_bulk_call(app):
    app.dispatch(Bill())
    with pytest.raises(OptionError, match="give a filter"):
        app.cancel_jobs(tags={})
    for value in (None, ""):
        with pytest.raises(OptionError, match="needs a value"):
            app.cancel_jobs(queue="default", tags={"tenant": value})


@pytest.mark.databases("postgresql", "mysql")
def test_round_trips(remote, proxy):
    def cost(call, *args, **options):
        call(*args, **options)  # the first also looks for old workers
        costs = []
        for _ in range(3):  # which it does again each second
            proxy.round_trips = proxy.commits = 0
            call(*args, **options)
            costs.append((proxy.round_trips, proxy.commits))
        return min(costs)

    assert cost(remote.dispatch, Note(), tags={"a": 1, "b": 2}) == (2, 1)
    assert cost(remote.batch, [Bill(n) for n in range(50)]) == cost(remote.batch, [Note()] * 50)
