import pytest

from harness.diary import note
from queuety import JobNotFound, OptionError, PayloadError, Priority
from tests.jobs.samples import Broken, Echo, Mendable, Note, job_count


class TakesNothing:
    def handle(self):
        note("caught", given=[])


class TakesJob:
    async def handle(self, job):
        note("caught", given=[job.status])


class TakesBoth:
    def handle(self, job, error):
        note("caught", given=[job.status, repr(error)])


def a_function(job, error):
    TakesBoth().handle(job, error)


class TakesTooMuch:
    def handle(self, job, error, extra): ...


class Clumsy:
    def handle(self):
        raise KeyError


class Hooked(Broken):
    def failed(self, error):
        note("failed", given=[repr(error)])


def test_links_run_in_turn_whatever_their_priority(app, diary):
    last = Note.pending("c").on_queue("own").with_priority(Priority.URGENT)
    middle = {"handler": "tests.jobs.samples.Note", "payload": {"event": "b"}}
    first = app.chain([Note("a"), middle, last]).on_queue("pipeline").dispatch()
    assert app.job(first).payload == {"event": "a"}
    assert [job.queue for job in app.jobs()] == ["own", "pipeline", "pipeline"]
    app.flush()
    assert diary.events() == ["a", "b", "c"]


def test_delay_and_after_hold_the_first_link(app, advance):
    own, shared = app.dispatch(Echo(), queue="own"), app.dispatch(Echo(), queue="shared")
    app.chain([Echo.pending().after(own), Echo()]).after(shared).delay(60).dispatch()
    advance(app, 60)
    assert [app.flush(f"{queue},default") for queue in ("own", "shared")] == [1, 3]


@pytest.mark.parametrize(
    ("handler", "given"),
    [
        (TakesNothing, []),
        (TakesJob, ["buried"]),
        (TakesBoth, ["buried", "ValueError('not yet')"]),
        (a_function, ["buried", "ValueError('not yet')"]),
    ],
)
def test_a_buried_link_calls_catch_and_holds_the_rest_until_retried(app, diary, handler, given):
    app.chain([Note("first"), Mendable(), Note("last")]).catch(handler).dispatch()
    assert app.flush() == 2
    assert [entry.given for entry in diary.entries("caught")] == [given]
    assert [job.status for job in app.jobs()] == ["pending", "buried", "completed"]
    diary.signal("mended")
    app.retry_buried()
    app.flush()
    assert diary.events() == ["first", "caught", "mended", "last"]


def test_failed_and_catch_both_get_the_exception(app, diary):
    app.chain([Hooked()]).max_attempts(1).catch(TakesBoth).dispatch()
    app.flush()
    calls = [(entry.event, entry.given[-1]) for entry in diary.entries()]
    assert calls == [("failed", "ValueError('broken')"), ("caught", "ValueError('broken')")]


def test_an_error_in_catch_is_recorded(app):
    link = app.chain([Broken()]).max_attempts(1).catch(Clumsy).dispatch()
    app.flush()
    error = app.job(link).errors[-1]
    assert (error.type, error.hook) == ("KeyError", f"{__name__}.Clumsy")


def test_cancelling_the_head_of_a_long_chain_cancels_it_all(app):
    app.chain(Echo() for _ in range(50)).dispatch().cancel()
    assert app.stats()["cancelled"] == 50


def test_with_chain_puts_its_class_first_unless_it_is_there(app, diary):
    chain = Note.with_chain([Note("b")])
    assert chain.dispatch("a") == chain.dispatch()
    app.flush()
    Note.with_chain([Note("c"), Note("d")]).dispatch()
    app.flush()
    Mendable.with_chain([Note("e")]).dispatch()
    diary.signal("mended")
    app.flush()
    assert diary.events() == ["a", "b", "c", "d", "mended", "e"]


def test_a_chain_whose_head_is_a_duplicate_writes_nothing(app):
    first, second = (app.chain([Echo.pending().unique(), Echo()]).dispatch() for _ in range(2))
    assert (second, second.duplicate, job_count(app)) == (first, True, 2)


def test_a_bad_link_writes_nothing(app):
    for links, error, cause in [
        ([], OptionError, "at least one"),
        ([Echo(), Echo(object())], PayloadError, "item 1: "),
        ([Echo(), Echo.pending().unique()], OptionError, "only the first link"),
        ([Echo(), Echo.pending().after(404)], JobNotFound, "404"),
    ]:
        with pytest.raises(error, match=cause):
            app.chain(links).dispatch()
    assert job_count(app) == 0


@pytest.mark.databases("sqlite")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "handler", [lambda: None, "name", TakesJob(), TakesJob().handle, TakesTooMuch, Note, dict]
)
def test_a_catch_handler_that_no_worker_could_call_is_refused(app, handler):
    with pytest.raises(OptionError, match="catch handler"):
        app.chain([Echo()]).catch(handler)
