"""An app set up for Sentry as the manual says, whose events stay on this machine."""

import asyncio
import logging
import os
import time

import sentry_sdk

from harness.diary import note
from queuety import Defer, Job, Queuety
from queuety.integrations.sentry import instrument


class MemoryTransport(sentry_sdk.Transport):
    """Like the real one, it loses what it holds unless the process flushes it before it ends."""

    def __init__(self, options=None):
        super().__init__(options)
        self.held = []

    def capture_envelope(self, envelope):
        self.held += filter(None, [envelope.get_event()])

    def flush(self, timeout, callback=None):
        while self.held:
            note("sentry", sent=self.held.pop(0))


app = Queuety()
sentry_sdk.init(
    dsn="http://key@sentry.invalid/1", transport=MemoryTransport, auto_enabling_integrations=False
)
sentry_sdk.set_tag("region", "north")
instrument(app)
instrument(app)  # a second call changes nothing


def act_for(name):
    if name:
        sentry_sdk.set_user({"id": name})
        sentry_sdk.set_tag(name, "yes")
        sentry_sdk.add_breadcrumb(message=name)


@app.handler("plain")
def plain(payload):
    act_for(payload["user"])
    if payload.get("fails", True):
        raise KeyError(payload["user"])


@app.handler("coroutine")
async def coroutine(payload):
    act_for(payload["user"])
    await asyncio.sleep(0.05)
    if payload.get("fails", True):
        raise KeyError(payload["user"])


@app.handler("slow", timeout=0.2)
def slow(payload):
    act_for("ann")
    time.sleep(60)


@app.handler("die")
def die(payload):
    os._exit(1)


@app.handler("defer")
def defer(payload):
    raise Defer(3600)


@app.handler("warn")
def warn(payload):
    logging.getLogger("shop").info("about to warn")
    sentry_sdk.capture_message("low on tea")


class Clumsy(Job):
    def handle(self):
        raise KeyError("job")

    def failed(self, error):
        raise OSError("hook")
