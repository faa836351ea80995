import os
import sys

from django.dispatch import receiver
from django.tasks import task
from django.tasks.signals import task_enqueued, task_finished, task_started

from harness.diary import note
from shop.models import Order


class OutOfStock(Exception):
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
