"""No secret reaches the database in plain text, whichever way its job is dispatched."""

import asyncio
from contextlib import closing
from dataclasses import dataclass
from hashlib import sha256

import pytest
from cryptography.fernet import Fernet

from harness.databases import connect, run_sql
from harness.waiting import wait_until
from queuety import ConfigurationError, Job, OptionError, Secret
from tests.secrets import secret_jobs
from tests.secrets.secret_jobs import (
    Charge,
    Decline,
    Login,
    authorize,
    ship,
    tokenize,
    verify,
    void,
)

CARD = "4111-1111-secret"


def cards(diary):
    return [entry.card for entry in diary.entries("charged")]


def test_every_way_to_dispatch_encrypts(app, database_url, dump, diary, advance):
    charge = Charge(7, CARD)
    app.dispatch(charge)
    app.dispatch(charge, unique=True, delay=1)
    asyncio.run(app.adispatch(charge))
    app.dispatch("charge-card", {"user": 7, "card": CARD})
    app.dispatch("pay", {"user": 7, "card": CARD})
    tokenize.dispatch(CARD)
    app.batch([Login(name="ann", password=CARD), charge, charge])
    app.chain([charge, tokenize.pending(CARD)]).dispatch()
    app.create_batch([charge]).then(charge).dispatch()
    app.add_schedule("stored", charge, every=3600)
    app.schedule("declared", charge, every=3600)
    app.schedule("declared", charge, every=3600)
    with closing(connect(database_url)) as caller:
        app.dispatch(charge, connection=caller)
        caller.commit()
    assert CARD not in dump()

    advance(app, 3601)
    app.flush()

    assert cards(diary) == [CARD] * 16
    assert CARD not in dump()
    assert CARD not in repr([app.jobs(), app.browse(), app.schedules()])


def test_records_are_masked_and_results_are_read_back(app):
    charged, tokenized = app.dispatch(Charge(7, CARD)), tokenize.dispatch(CARD, 1234)
    paid = app.dispatch("pay", {"user": 7, "card": CARD})
    app.flush()

    assert app.job(charged).payload == app.job(paid).payload == {"user": 7, "card": "•••"}
    assert [app.job(each).result for each in (charged, tokenized, paid)] == [
        *("•••", "•••"),
        {"user": 7, "card": "•••"},
    ]
    assert app.browse().jobs[-1].preview == '{"user":7,"card":"•••"}'
    assert charged.result() == f"receipt for {CARD}"
    assert tokenized.result() == (CARD, 1234)
    assert paid.result() == {"user": 7, "card": CARD}


def test_a_worker_keeps_it_out_of_errors_and_its_log(app, key, start_worker, dump, diary):
    card = "4111'\"\n-secret"
    declined = app.dispatch(Decline(card))
    worker = start_worker(secret_jobs, encryption_keys=key)
    wait_until(lambda: len(app.job(declined).errors) == 2 and "cannot refund" in worker.log)

    first, hook = app.job(declined).errors
    assert (first.message, hook.message) == ("'•••' was declined", "cannot refund •••")
    assert diary.entries("failed")[0].card == card
    assert "trying •••" in worker.log
    assert "-secret" not in dump() + worker.log


def test_a_worker_without_the_key_leaves_the_job(app, make_app, key, advance, diary):
    charged = app.dispatch(Charge(7, CARD))
    other = make_app(encryption_keys=[Fernet.generate_key()])
    other.flush()

    record = app.job(charged)
    assert (record.status, record.attempts, cards(diary)) == ("pending", 0, [])
    assert "the encryption key" in record.waiting_for

    rotated = make_app(encryption_keys=[Fernet.generate_key(), key])
    advance(rotated, 5)
    rotated.flush()
    assert cards(diary) == [CARD]
    with pytest.raises(ConfigurationError, match="needs the encryption key"):
        charged.result()


@pytest.mark.databases("sqlite")
def test_a_job_whose_key_nobody_has_is_buried_after_an_hour(app, make_app, advance):
    charged, keyless = app.dispatch(Charge(7, CARD)), make_app()
    keyless.flush()
    advance(keyless, 3601)
    keyless.flush()

    assert "no worker has had the encryption key" in app.job(charged).errors[0].message


@pytest.mark.databases("sqlite")
def test_a_damaged_token_fails_the_job(app, database_url):
    charged = app.dispatch(Charge(7, CARD), max_attempts=1)
    run_sql(database_url, "UPDATE queuety_jobs SET payload = replace(payload, 'gAAA', 'gAAB')")
    app.flush()

    assert app.job(charged).errors[0].message == "the stored secret is corrupt"


def test_twins_are_found_under_every_key(app, make_app, key, dump):
    first = app.dispatch(Charge(7, CARD), unique=True)
    by_key = tokenize.pending(CARD).unique(CARD).dispatch()
    rotated = make_app(encryption_keys=[Fernet.generate_key(), key])

    assert app.dispatch(Charge(7, CARD), unique=True) == first
    assert rotated.dispatch(Charge(7, CARD), unique=True) == first
    assert rotated.dispatch(tokenize.pending("other"), unique=CARD) == by_key
    assert not app.dispatch(Charge(7, "other"), unique=True).duplicate
    guess = sha256(f'charge\0{{"card":"{CARD}","user":7}}'.encode()).hexdigest()
    assert guess not in dump()


@pytest.mark.databases("sqlite")
def test_a_debounced_twin_is_found_under_every_key(app, make_app, key, dump, diary, advance):
    rotated = make_app(encryption_keys=[Fernet.generate_key(), key])
    for each in (app, rotated, rotated):
        each.dispatch(Charge(7, CARD), debounce_for=5)
    app.dispatch(Charge(7, "another"), debounce_for=5)
    app.dispatch(Charge(8, "replaced"), debounce_for=5, debounce_key=8)
    rotated.dispatch(Charge(8, "last"), debounce_for=5, debounce_key=8)
    advance(rotated, 6)
    rotated.flush()

    assert sorted(cards(diary)) == sorted([CARD, "another", "last"])
    assert CARD not in dump()


def test_a_search_matches_neither_a_secret_nor_its_token(app):
    charged = app.dispatch(Charge(7, CARD))
    plain = app.dispatch("other", {"token": "fernet gAAAA"})

    assert app.jobs(search=CARD) == []
    assert [job.id for job in app.jobs(search='"USER": 7')] == [charged.id]
    for text in ("token", "fernet", "gAAAA"):
        assert [job.id for job in app.jobs(search=text)] == [plain.id]


@pytest.mark.databases("sqlite")
def test_it_is_never_a_tag(app):
    with pytest.raises(OptionError, match=r"the tag 'card' must be .* not a secret"):
        app.dispatch(Charge(7, CARD), tag_fields=["card"])
    tagged = app.dispatch(Charge(7, CARD), tag_fields=["user"])
    unknown = app.dispatch("later", {"user": 7, "card": CARD})
    app.register("later", secret_jobs.pay, tag_fields=["user", "card"])
    app.flush()

    assert app.job(tagged).tags == app.job(unknown).tags == {"user": 7}


@pytest.mark.databases("sqlite")
def test_a_chunk_leaves_the_job_whose_key_is_missing(app, make_app, dump):
    def check(payloads: list[secret_jobs.Payment]) -> list[Secret[str]]:
        return [payload["card"] for payload in payloads]

    stranger = make_app(encryption_keys=[Fernet.generate_key()])
    handles = []
    for each in (app, stranger):
        each.register("check", check, chunk_size=2)
        handles.append(each.dispatch("check", {"user": 7, "card": CARD}))
    app.flush()

    assert handles[0].result(timeout=0) == CARD
    left = app.job(handles[1])
    assert (left.status, left.attempts, left.errors) == ("pending", 0, [])
    assert CARD not in dump()


@pytest.mark.databases("sqlite")
def test_a_chunk_whose_first_job_lacks_its_key_does_not_bury_the_rest(app, make_app, advance):
    stranger = make_app(encryption_keys=[Fernet.generate_key()])

    def check(payloads: list[secret_jobs.Payment]) -> None:
        pass

    for each in (app, stranger):
        each.register("check", check, chunk_size=3)
    handles = [each.dispatch("check", {"card": CARD}) for each in (stranger, stranger, app)]
    for _ in range(2):
        app.flush()
        advance(app, 3601)

    assert [app.job(each).status for each in handles] == ["buried", "buried", "completed"]


def test_what_was_queued_in_plain_text_loads_and_is_redacted(app):
    early = app.dispatch("renew", {"card": CARD}, max_attempts=1)

    @dataclass
    class Renew(Job, name="renew"):
        card: Secret[str]

        def handle(self):
            raise ValueError(f"{self.card} has expired")

    app.flush()
    assert app.job(early).errors[0].message == "••• has expired"


def order(app):
    checks = app.workflow("checks").for_each("cards", verify, result_key="checks")
    run = app.workflow("order").then(authorize).compensate_with(void).run_workflow(checks)
    return run.wait_for_signal("new card").then(ship, max_attempts=1)


@pytest.mark.parametrize("joins", [False, True])
def test_a_workflow_encrypts_its_secret_keys(app, database_url, dump, diary, joins):
    run = order(app).dispatch({"user": 7, "card": CARD})
    app.flush()
    with closing(connect(database_url)) as caller:
        app.signal(run, "new card", {"card": f"new {CARD}"}, connection=caller if joins else None)
        caller.commit()
    assert CARD not in dump()
    app.flush()

    assert diary.entries("shipped")[0].state == {
        "user": 7,
        "card": f"new {CARD}",
        "code": f"code of {CARD}",
        "cards": [CARD],
        "checks": [f"verified {CARD}"],
    }
    assert app.workflow_status(run).state == {
        "user": 7,
        "card": "•••",
        "code": "•••",
        "cards": ["•••"],
        "checks": ["•••"],
    }
    assert CARD not in dump()
    assert "gAAAA" not in repr([app.jobs(), app.browse()])


def test_an_answer_to_a_list_of_signals_is_encrypted_by_its_result_key(app, dump):
    run = app.workflow("order").wait_for_signal(["keep", "change"], "code").then(authorize)
    run = run.dispatch({"card": "none"})
    app.pause_workflow(run)
    app.signal(run, "change", CARD, wait=run.status().wait_id)
    assert CARD not in dump()

    app.resume_workflow(run)
    assert run.status().state["code"] == {"name": "change", "data": "•••"}


def test_a_failed_workflow_is_compensated_with_its_secrets(app, dump, diary):
    run = order(app).compensate_on_failure().dispatch({"card": CARD, "fails": True})
    app.signal(run, "new card")
    app.flush()

    assert diary.entries("voided")[0].code == f"code of {CARD}"
    assert "nothing ships for •••" in app.workflow_status(run).error
    assert CARD not in dump()


@pytest.mark.databases("sqlite")
def test_a_loop_cannot_read_a_secret(app):
    with pytest.raises(OptionError, match="reads 'code', so that key cannot be secret"):
        app.workflow("loop").then(authorize).repeat_until("authorize", "code").dispatch()


@pytest.mark.databases("sqlite")
def test_with_no_key_nothing_is_written(app, make_app):
    keyless = make_app()
    keyless.register("pay", secret_jobs.pay)
    for dispatch in (
        lambda: keyless.dispatch(Charge(7, CARD)),
        lambda: keyless.dispatch("pay", {"user": 7, "card": CARD}),
        lambda: keyless.batch([Login(name="ann", password=CARD)]),
        lambda: order(keyless).dispatch(),
    ):
        with pytest.raises(ConfigurationError, match="there is no key: set encryption_keys"):
            dispatch()

    assert (app.jobs(), app.workflows()) == ([], [])


@pytest.mark.databases("sqlite")
def test_a_fake_and_an_inline_run_see_plain_values(app):
    with app.fake() as fake:
        app.dispatch(Charge(7, CARD))
        fake.assert_dispatched(Charge(7, CARD))
        fake.assert_not_dispatched(Charge(7, "other"))

    assert app.dispatch_sync(Charge(7, CARD)) == f"receipt for {CARD}"
