from typing import TypedDict

import pytest

from queuety import Bury, OptionError, Secret, durable
from queuety.support import redaction
from tests.secrets.secret_jobs import Charge

pytestmark = pytest.mark.databases("sqlite")
charged = []


class Order(TypedDict):
    card: Secret[str]


def authorize(state: Order):
    return {"digits": state["card"][-2:]}


def charge(state, card: Secret[str]):
    if card == "expired-card":
        raise Bury("declined")
    charged.append(card)


def test_a_correction_is_encrypted_and_keeps_finished_items(app, dump):
    charged.clear()
    flow = app.workflow("cards").for_each("cards", charge)
    run = flow.dispatch({"cards": ["first-card", "expired-card"]})
    app.flush()
    app.retry_workflow(run, state={"cards": ["renewed-card", "first-card"]})
    app.flush()
    assert (run.status().status, charged) == ("completed", ["first-card", "renewed-card"])
    assert "renewed-card" not in dump()
    assert not redaction.has_secrets(), "the caller of a correction must not keep them"


def test_the_timeline_masks_a_secret_in_a_signal(app, dump):
    run = app.workflow("order").wait_for_signal("pay").then(authorize).dispatch()
    app.signal(run, "pay", {"card": "private-card", "user": 7})
    [data] = [event.data for event in app.workflow_timeline(run) if event.data]
    assert data == {"card": "•••", "user": 7}
    assert "private-card" not in dump()


@durable
async def paying(run, card: Secret[str]) -> str:
    return card[-2:]


def test_a_scheduled_workflow_keeps_its_secrets(app, dump):
    for _ in range(2):  # as when a script is both run and imported
        flow = app.workflow("order").then(authorize)
        app.schedule("flow", flow, {"card": "private-card"}, cron="@yearly")
        app.schedule("function", paying.pending("private-card"), cron="@yearly")
    ticks = [app.run_schedule(name) for name in ("flow", "function")]
    app.flush()
    flow, function = (app.workflow_status(tick.result(0)) for tick in ticks)
    assert (flow.state["digits"], function.result) == ("rd", "rd")
    assert "private-card" not in dump() + repr(app.schedules())


def test_a_schedule_whose_hook_has_a_secret_can_be_declared_twice(app):
    def declare(card):
        app.schedule("pay", paying.pending("card").catch(Charge(7, card)), cron="@yearly")

    declare("private-card")
    declare("private-card")
    with pytest.raises(OptionError, match="in another way"):
        declare("another-card")
