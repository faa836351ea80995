"""Options that are given as keywords of a job class."""

from dataclasses import dataclass

import attrs
import pytest

from queuety import Job, OptionError, Priority


class Idle(Job):
    def handle(self): ...


@dataclass
class Sync(Idle, queue="sync", tries=5, priority=lambda job: "high" if job.tenant else None):
    tenant: str = ""


def placed(app, job, **options):
    record = app.job(app.dispatch(job, **options))
    return record.queue, record.max_attempts


def test_keywords_are_options_and_the_dispatch_wins(app):
    assert placed(app, Sync()) == ("sync", 5)
    assert placed(app, Sync(), queue="other", max_attempts=2) == ("other", 2)


def test_a_function_computes_an_option_for_each_job(app):
    ids = app.batch([Sync(), Sync("acme"), Sync()])

    assert [app.job(each).priority for each in ids] == [1, Priority.HIGH, 1]


def test_a_subclass_inherits_keywords_and_overrides_them_in_either_form(app):
    class ByKeyword(Sync, max_attempts=7): ...

    class ByAttribute(Sync):
        queue = "attribute"

    class OverAttribute(ByAttribute, queue="keyword"): ...

    assert placed(app, ByKeyword()) == ("sync", 7)
    assert placed(app, ByAttribute()) == ("attribute", 5)
    assert placed(app, OverAttribute()) == ("keyword", 5)


@pytest.mark.parametrize("slotted", [dataclass(slots=True), attrs.define])
def test_a_slotted_class_keeps_its_keywords(app, slotted):
    @slotted
    class Slim(Idle, queue="slim", tries=4):
        size: int

    assert placed(app, Slim(1)) == ("slim", 4)


def test_a_field_beside_a_keyword_of_its_name_is_payload_only(app):
    @dataclass
    class Print(Idle, queue="printing"):
        queue: int

    record = app.job(Print.dispatch(3))

    assert (record.queue, record.payload) == ("printing", {"queue": 3})


def test_attributes_named_like_the_newer_options_mean_nothing(app):
    @dataclass
    class Released(Job):
        retry_on: str
        give_up_on = ValueError
        backoff = 0

        def handle(self):
            raise ValueError

    handle = Released.dispatch("monday")
    app.flush()

    assert app.job(handle).attempts == 3


@pytest.mark.parametrize("hook", ["error", "job and error"])
def test_middleware_and_failed_are_keywords_too(app, hook):
    seen = []
    hooks = {"error": lambda error: seen.append(1), "job and error": lambda j, e: seen.append(j.n)}

    def layer(job, next):
        seen.append("layer")
        return next(job)

    @dataclass
    class Doomed(Job, name=hook, tries=1, middleware=lambda job: [layer], failed=hooks[hook]):
        n: int

        def handle(self):
            raise ValueError

    Doomed.dispatch(1)
    app.flush()

    assert seen == ["layer", 1]


def test_another_base_still_gets_the_keywords_that_it_names(app):
    class Routed:
        def __init_subclass__(cls, queue=None, region=None, **kwargs):
            super().__init_subclass__(**kwargs)
            cls.route = queue, region

    class Both(Idle, Routed, queue="theirs", region="eu", tries=2): ...

    assert Both.route == ("theirs", "eu")
    assert placed(app, Both()) == ("default", 2)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"qeue": "a"}, "did you mean 'queue'"),
        ({"tries": 0}, "Bad.tries"),
        ({"tries": 2, "max_attempts": 2}, "both tries and max_attempts"),
        ({"queue": lambda: "a"}, "must take one argument, the job"),
        ({"retry_on": "KeyError"}, "an exception type"),
        ({"failed": lambda: None}, "Bad.failed"),
    ],
)
def test_a_bad_keyword_fails_as_the_class_is_defined(keywords, message):
    with pytest.raises(OptionError, match=message):

        class Bad(Idle, **keywords): ...
