import builtins
import os
import sys

from django.dispatch import receiver
from django.tasks import task
from django.tasks.signals import task_enqueued, task_finished, task_started

from harness.diary import note
from shop.models import Order


class OutOfStock(Exception):
    pass


class Shortages(ExceptionGroup):
    pass


@task
def add(left, right=0):
    return left + right


@task
async def place(item):
    await Order.objects.acreate(item=item)
    return item


@task(takes_context=True)
def succeed_second_time(context):
    if context.attempt == 1:
        raise OutOfStock("no tea")
    return [context.attempt, context.task_result.id]


@task
def echo(value):
    return value


@task
def return_unstorable(kind):
    return {"large": "x" * 20_000_000, "nan": float("nan"), "object": object()}[kind]


class TimeoutError(Exception):
    """It shares its name with a built-in."""


@task
def fail(how):
    ours, builtin = TimeoutError("late"), builtins.TimeoutError("late")
    match how:
        case "builtin from ours":
            raise builtin from ours
        case "ours from builtin":
            raise ours from builtin
        case "quoting another":
            raise builtins.TimeoutError("the server said:\nremote.TimeoutError: late")
        case "with no message":
            raise TimeoutError
        case "group":
            raise ExceptionGroup("several", [ours, Shortages("inner", [builtin])])
        case "own group":
            raise Shortages("several", [ExceptionGroup("inner", [ours])]) from builtin
        case "from a group":
            raise builtin from ExceptionGroup("several", [ours])
        case "syntax":
            compile("1 +", "sum", "eval")


@task
def die():
    os._exit(1)


@receiver([task_enqueued, task_started, task_finished])
def note_signal(sender, task_result, **details):
    error = sys.exc_info()[0]
    note(
        task_result.status,
        id=task_result.id,
        sender=sender.__name__,
        error=error and error.__name__,
    )
