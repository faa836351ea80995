"""Jobs with secrets, of every form, and an app that a worker can import."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import TypedDict

import pydantic

from harness.diary import note
from queuety import Job, Queuety, Secret, job

app = Queuety()


@dataclass
class Charge(Job, name="charge-card"):
    user: int
    card: Secret[str]

    def handle(self) -> Secret[str]:
        note("charged", card=self.card)
        return f"receipt for {self.card}"


@dataclass
class Decline(Job, max_attempts=1):
    card: Secret[str]

    def handle(self):
        logging.getLogger("shop").warning("trying %s", self.card)
        raise ValueError(f"{self.card!r} was declined") from KeyError(self.card)

    def failed(self, error):
        note("failed", card=self.card)
        raise RuntimeError(f"cannot refund {self.card}")


@job
async def tokenize(card: Secret[str], pin: Secret[int] | None = None) -> Secret[tuple[str, int]]:
    note("charged", card=card)
    return card, pin or 0


class Login(Job, pydantic.BaseModel):
    name: str
    password: pydantic.SecretStr

    def handle(self):
        note("charged", card=self.password.get_secret_value())


class Payment(TypedDict):
    user: int
    card: Secret[str]


@app.handler("pay")
def pay(payload: Payment) -> Payment:
    note("charged", card=payload["card"])
    return payload


class Order(TypedDict, total=False):
    user: int
    card: Secret[str]
    code: Secret[str]
    cards: Secret[list[str]]


def authorize(state: Order):
    note("charged", card=state["card"])
    return {"code": f"code of {state['card']}", "cards": [state["card"]]}


def void(state):
    note("voided", code=state["code"])


async def verify(state, item) -> Secret[str]:
    note("charged", card=item)
    return f"verified {item}"


def ship(state):
    note("shipped", state=state)
    if state.get("fails"):
        raise ValueError(f"nothing ships for {state['card']}")
