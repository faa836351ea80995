"""Steps of a run that has a secret, which a program of 0.1.0 knows nothing about."""

from typing import TypedDict

from queuety import Secret


class Order(TypedDict):
    card: Secret[str]


def reverse(state: Order) -> Order:
    return {"card": state["card"][::-1]}


async def prefix(state: Order, length: int) -> Secret[str]:
    return state["card"][:length]
