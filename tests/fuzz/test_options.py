"""Options, tags, filters and schedules are kept, or refused with `OptionError`."""

import json
from contextlib import suppress
from datetime import UTC, datetime

from hypothesis import strategies as st

from queuety import Backoff, JobNotFound, OptionError, PayloadError
from queuety.celery import Celery
from queuety.celery.runtime.messages import rate_limit_of
from queuety.celery.runtime.vocabulary import SEND_OPTIONS
from queuety.celery.schedules import crontab
from queuety.jobs.options import COMMON_OPTIONS
from queuety.jobs.policy import decode_policy
from queuety.jobs.selection import JobFilter
from queuety.schedules.declaration import decode_draft, encode_draft
from tests.fuzz.inputs import anything, damaged, evenly, fuzz, keywords, numbers, scalars, texts

# Some options are refused without another.
COMPANIONS = [
    {},
    {"concurrency_group": "g", "fair_key": "f", "sequence_key": "s"},
    {"debounce_for": 1, "chunk_size": 1},
    {"chunk_size": 5, "unique": True},
]
option_values = evenly(
    *(texts, numbers, anything),
    st.tuples(numbers, numbers, texts),
    st.builds(Backoff, numbers | st.lists(numbers), scalars),
    st.dictionaries(texts, scalars, max_size=2),
)
crons = damaged(
    *("30 2 * * *", "*/5 * * * * *", "0 0 29 2 *", "0 9-17/2 L * mon-fri", "@daily"),
    *("0 0 * jan,dec 5#3", "0 0 LW * 5L", "0 0 13 * +5"),
)
times = damaged("2030-01-31T09:00:00+01:00", "9999-12-31T23:59-12:00", "0001-01-01")
POLICIES = [
    '{"timeout":5.0,"backoff":{"delays":[1.0,2.0],"jitter":0.1},"rate_limit":[5,60.0,"k"]}',
    '{"debounce":{"keys":["d"],"wait":1.0},"tags":{"a":1},"newer":{"x":[1]}}',
    '{"concurrency_limits":[["g",2]],"chunk_size":5,"sequence_key":"s","expires_after":3.0}',
]


@fuzz(
    options=keywords([*COMMON_OPTIONS, "delay", "after"], option_values),
    companions=st.sampled_from(COMPANIONS),
)
def test_the_options_of_a_dispatch(queue, options, companions):
    try:
        handle = queue.dispatch("mirror", **companions | options)
    except (OptionError, JobNotFound):
        return
    assert queue.job(handle).handler == "mirror"
    queue.delete(handle)


@fuzz(options=keywords(COMMON_OPTIONS, option_values), companions=st.sampled_from(COMPANIONS))
def test_a_stored_draft(queue, options, companions):
    try:
        declared = queue._declaration("name", "mirror", None, None, companions | options)
    except OptionError:
        return
    draft = declared.draft()
    assert decode_draft(encode_draft(draft)) == draft
    assert decode_policy(draft.policy).damage is None
    assert json.loads(decode_policy(draft.policy).encode() or "0") == json.loads(
        draft.policy or "0"
    )


@fuzz(text=damaged(*POLICIES))
def test_a_stored_policy_that_was_damaged(text):
    policy = decode_policy(text.encode(errors="replace").decode())  # as a database gives it
    again = decode_policy(policy.encode())
    assert json.loads(again.encode_replacement()) == json.loads(policy.encode_replacement())
    assert bool(again.unknown) == bool(policy.unknown)


@fuzz(tags=st.dictionaries(texts | damaged("tenant", "a.b/c"), scalars, min_size=1, max_size=2))
def test_tags(queue, tags):
    try:
        handle = queue.dispatch("mirror", tags=tags)
    except OptionError:
        return
    kept = {name: tag for name, tag in tags.items() if tag is not None and str(tag).strip()}
    assert queue.job(handle).tags == kept
    assert [job.id for job in queue.jobs(tags=kept)] == [handle.id]
    queue.delete(handle)


@fuzz(given=keywords(JobFilter.__annotations__, option_values))
def test_a_filter(queue, given):
    queue.dispatch("mirror", unique=True)
    with suppress(OptionError):
        assert queue.count_jobs(**given) == len(queue.jobs(**given))


@fuzz(
    when=st.fixed_dictionaries({"cron": crons}) | keywords(["cron", "every"], scalars),
    zone=st.timezone_keys() | damaged("UTC", "Europe/Warsaw") | scalars,
)
def test_a_schedule(queue, when, zone):
    began = datetime.now(UTC).replace(microsecond=0)
    for timezone in ("UTC", zone):
        with suppress(OptionError):
            queue.add_schedule("name", "mirror", timezone=timezone, **when)
            assert queue.schedules()[0].next_run_at >= began
            queue.remove_schedule("name")


@fuzz(text=crons | damaged("22-2/3 */4 1,15 jan-mar fri-mon"), rate=damaged("100/m") | scalars)
def test_celerys_crontab_and_rate(text, rate):
    with suppress(OptionError):
        parsed = crontab.from_string(text)
        assert crontab.from_string(parsed._cron.replace("+", "")) == parsed
    with suppress(OptionError):
        assert min(rate_limit_of("task", rate) or [1]) > 0


@fuzz(options=keywords(SEND_OPTIONS - {"link", "link_error"}, evenly(anything, times)))
def test_the_options_of_a_celery_call(queue, options):
    try:
        repr(options)
    except ValueError:  # Python's own, for a number of thousands of digits, is clear enough
        return
    with suppress(OptionError, PayloadError):
        assert Celery(set_as_current=False).send_task("mirror", **options).state == "PENDING"
