"""The one filter, as `jobs`, `browse` and `count_jobs` take it."""

from datetime import datetime, timedelta

import pytest

from queuety import Bury, OptionError
from queuety.store.queries import job_search


@pytest.fixture(params=["whole", "sliced"])
def matching(app, request, monkeypatch):
    """The ids that match, which all three calls must agree on."""
    if request.param == "sliced":
        monkeypatch.setattr(job_search, "LARGEST_SLICE", 2)

    def find(**filter):
        ids = [job.id for job in app.jobs(limit=1000, **filter)]
        assert ids == sorted(ids, reverse=True)
        pages = [app.browse(limit=2, **filter)]
        while pages[-1].cursor:
            pages.append(app.browse(limit=2, cursor=pages[-1].cursor, **filter))
        assert sorted(job.id for page in pages for job in page.jobs) == ids[::-1]
        assert app.count_jobs(**filter) == len(ids)
        return ids[::-1]

    return find


def step(state):
    return None


def test_by_status_queue_handler_batch_and_workflow(app, matching):
    plain = app.batch({"handler": "a", "queue": "q"} for _ in range(3))
    batch = app.create_batch({"handler": name} for name in "aab").dispatch()
    run = app.workflow("w").then(step).dispatch()
    app.cancel(plain[0])
    members = matching(batch=batch)
    assert [app.job(member).batch_id for member in members] == [batch.id] * 3
    assert matching(batch=batch.id, handler="a", status="pending") == members[:2]
    assert [app.job(each).workflow_id for each in matching(workflow=run)] == [run.id]
    assert matching(batch=batch, workflow=run) == []
    assert matching(queue="q") == plain
    assert matching(queue="q", status="pending") == plain[1:]
    assert len(matching()) == 7


def test_by_last_error(app, matching):
    errors = [KeyError("first"), ValueError("Gateway 50% DOWN"), KeyError("other")]

    @app.handler("fail", max_attempts=2, backoff=0)
    def fail(payload):
        raise errors.pop(0) if errors else Bury("no")

    twice = app.dispatch("fail").id
    app.flush()
    once = app.dispatch("fail", max_attempts=1).id
    app.flush()
    app.dispatch("fail")
    assert matching(error="ValueError") == matching(message="way 50% down") == [twice]
    assert matching(error="KeyError", status="buried") == [once]
    assert matching(message="first") == matching(error="KeyError", message="down") == []


def test_search_takes_text_as_people_type_it(app):
    texts = ["Zoë ÅNGSTRÖM", "ΟΔΟΣ", 'say "hi"', "C:\\dir", "50%_[a-z]*?^.", "two\nlines", "🙂"]
    ids = app.batch({"handler": "a", "payload": {"text": text, "n": 7}} for text in texts)
    app.dispatch("a", {"text": "50 and more", "n": 8})

    def found(text):
        return [job.id for job in app.jobs(search=text)][::-1]

    for job_id, text in zip(ids, texts, strict=True):
        assert found(text) == found(text.lower()) == found(f" {text.upper()}\n") == [job_id]
    assert found("zoe\u0308") == ids[:1]
    assert found('"n": 7') == found('"n":7') == found(7) == ids
    assert found("50%") == found("_") == found("]*") == found(".") == [ids[4]]
    assert found("zoe") == []
    assert len(found(" ")) == 8


def test_by_time(app, advance, matching):
    ids = []
    for _ in range(3):
        ids.append(app.dispatch("a").id)
        advance(app, 100)
    second = app.job(ids[1]).created_at
    assert matching(since=second) == matching(since=timedelta(seconds=250)) == ids[1:]
    assert matching(until=second) == ids[:1]
    assert matching(as_of=second) == ids[:2]
    app.cancel(ids[0])
    assert matching(as_of=second) == [ids[1]]
    assert matching(as_of=app.now()) == ids


def test_by_limit_and_worker(app, matching):
    seen = {}

    @app.handler("look")
    def look(payload):
        if not seen:
            [worker] = app.workers()
            seen.update(held=matching(worker=worker), other=matching(worker=worker.id // 2))
            seen.update(group=matching(limit_key="a_!b"))

    def items(**options):
        return [{"handler": "look", **options}] * 4

    group = {"concurrency_group": "a_!b", "concurrency_limit": 1}
    both = app.batch(items(**group, rate_limit=(1, 60, "api")))  # they wait as a wait group
    app.batch(items(concurrency_group="x:a_!b", concurrency_limit=1, queue="other"))
    windowed = app.batch(items(rate_limit=(1, 60, "slow"), queue="other"))
    assert matching(limit_key="slow") == windowed
    assert matching(limit_key="unused") == []
    app.flush("default")
    assert seen["held"] == both[:1] and seen["other"] == []
    assert seen["group"] == both[:1]
    assert matching(limit_key="api") == both[1:]


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("filter", "complaint"),
    [
        ({"serach": "a"}, "did you mean 'search'"),
        ({"since": datetime(2030, 1, 1)}, "time zone"),
        ({"until": 1_700_000_000}, "until must be a datetime"),
        ({"search": "a\0"}, "NUL"),
        ({"search": "\ud800"}, "valid text"),
        ({"message": "a" * 1001}, "at most 1000"),
        ({"batch": "7"}, "a batch must be"),
    ],
)
def test_a_bad_filter_is_refused(app, filter, complaint):
    for call in (app.jobs, app.browse, app.count_jobs, app.delete_jobs):
        with pytest.raises(OptionError, match=complaint):
            call(**filter)
