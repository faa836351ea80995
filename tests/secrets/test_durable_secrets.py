"""Secrets in the arguments, steps, children and results of durable functions."""

import pytest
from cryptography.fernet import Fernet

from queuety import ConfigurationError, Secret, durable
from queuety.support import redaction
from tests.secrets.secret_jobs import Charge, authorize

CARD = "4111-secret-1111"


def mint(user: int) -> Secret[str]:
    return f"{CARD} of {user}"


@durable
async def settle(run, card: Secret[str]) -> Secret[str]:
    return await run.step(Charge(7, card))


@durable
async def checkout(run, user: int, card: Secret[str]) -> Secret[list[str]]:
    return [await run.call(settle, card), await run.step(mint, user)]


@durable
async def complain(run):
    token = await run.step(mint, 7)
    await run.step(mint, 8)
    raise ValueError(f"{token} is no good")


@durable
async def mint_many(run, count: int):
    for user in range(count):
        await run.step(mint, user)


def test_it_sees_plain_values_and_stores_none(app, dump):
    run = checkout.dispatch(7, CARD)
    assert CARD not in dump() + repr(app.jobs())
    app.flush()

    assert run.result() == [f"receipt for {CARD}", f"{CARD} of 7"]
    record = run.status()
    assert (record.state, record.result) == ({"user": 7, "card": "•••"}, "•••")
    assert [step.result for step in record.steps] == ["•••", "•••"]
    assert CARD not in dump() + repr([app.jobs(), app.browse()])


def test_an_error_in_a_later_turn_is_redacted(app, dump):
    run = complain.dispatch()
    app.flush()

    assert "••• is no good" in run.status().error
    assert CARD not in dump()


@pytest.mark.databases("sqlite")
def test_a_turn_does_not_go_through_the_secrets_of_earlier_turns(app, monkeypatch):
    seen, texts_of = [], redaction._texts_of
    monkeypatch.setattr(redaction, "_texts_of", lambda value: seen.append(value) or texts_of(value))
    run = mint_many.dispatch(8)
    app.flush()

    assert run.status().status == "completed"
    assert seen.count(f"{CARD} of 0") == seen.count(f"{CARD} of 7") > 0


@pytest.mark.databases("sqlite")
def test_a_worker_without_the_key_leaves_the_run(app, make_app, advance):
    run, other = checkout.dispatch(7, CARD), complain.dispatch()
    make_app().flush()
    assert (run.status().status, other.status().status) == ("running", "running")

    advance(app, 5)
    app.flush()
    assert run.status().status == "completed"
    stranger = make_app(encryption_keys=[Fernet.generate_key()])
    with pytest.raises(ConfigurationError, match=f"run {run.id} needs the encryption key"):
        type(run)(stranger, run.id).result()


@pytest.mark.databases("sqlite")
def test_with_no_key_it_is_refused(make_app):
    with make_app().activate(), pytest.raises(ConfigurationError, match="there is no key"):
        checkout.dispatch(7, CARD)


@pytest.mark.databases("sqlite")
def test_the_result_of_a_built_workflow_is_decrypted(app):
    run = app.workflow("order").then(authorize).dispatch({"card": CARD})
    app.flush()

    assert run.result()["cards"] == [CARD]
