import asyncio
import time
from dataclasses import dataclass

from asgiref.sync import sync_to_async
from django.db import connection, transaction

from queuety import Job, current_job
from queuety.integrations.django import app
from queuety.middleware import RateLimited
from shop.models import Order


@app.handler("shop.items")
def items(payload):
    return sorted(Order.objects.values_list("item", flat=True))


@app.handler("shop.echo")
def echo(payload):
    return payload["text"]


@app.handler("shop.session")
def session(payload):
    queries = {"postgresql": "SELECT pg_backend_pid()", "mysql": "SELECT CONNECTION_ID()"}
    with connection.cursor() as cursor:
        cursor.execute(queries[connection.vendor])
        return cursor.fetchone()[0]


@app.handler("shop.async_session")
async def async_session(payload):
    return await sync_to_async(session)(payload)


@dataclass
class Place(Job):
    item: str

    backoff = 60

    def handle(self):
        Order.objects.create(item=self.item)


@dataclass
class PlaceAsync(Job):
    item: str

    async def handle(self):
        await Order.objects.acreate(item=self.item)
        return await Order.objects.acount()


@dataclass
class PlaceMany(Job):
    count: int

    def middleware(self):
        return [RateLimited(max=1, window=3600)]

    def handle(self):
        for number in range(self.count):
            with transaction.atomic():
                Order.objects.create(item=f"item {number}")
                current_job().progress(placed=number + 1)


@dataclass
class Overrun(Job):
    how: str

    tries = 1
    timeout = 1

    def handle(self):
        with transaction.atomic():
            Order.objects.create(item="outer")
            Place.dispatch("dispatched")
            with transaction.atomic():
                Order.objects.create(item="inner")
                if self.how == "querying":
                    while True:
                        with transaction.atomic():
                            Order.objects.count()
                time.sleep(60)


class OverrunAsync(Job):
    tries = 1
    timeout = 1

    async def handle(self):
        await Order.objects.acount()
        await asyncio.sleep(60)


class LeaveAtomicOpen(Job):
    def handle(self):
        transaction.atomic().__enter__()
        Order.objects.create(item="never committed")
