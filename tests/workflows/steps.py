"""Steps for tests that flush. `calls` says what ran; a step fails while it is in `broken`."""

from queuety import Bury, current_job

calls = []
broken = set()


def call(name):
    calls.append(name)
    if name in broken:
        raise Bury(f"{name} is broken")


def first(state):
    call("first")
    return {"first": 1, "last": "first"}


def second(state):
    call("second")
    return {"second": state.get("first", 0) + 1, "last": "second"}


async def third(state):
    call("third")
    return {"third": 3, "last": "third"}


def double(state, item):
    call(item)
    return item * 2


def count(state):
    call("count")
    total = state.get("count", 0) + 1
    return {"count": total, "enough": total >= 3}


def echo(state):
    return state["reply"]


def spend(state):
    current_job().spend(state["price"])


def square(state):
    call(f"square {state['item']}")
    return {"square": state["item"] ** 2}


def undo_first(state):
    call("undo first")


def undo_second(state):
    call("undo second")


def undo_items(state):
    call(f"undo {state['doubled']}")
