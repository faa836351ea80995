"""An app with every kind of monitoring on, which notes what it sees in the diary."""

import asyncio
import logging
import os
import threading

from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult

from harness.diary import note, signalled, wait_for_signal
from queuety import Queuety
from queuety.integrations.opentelemetry import instrument


class DiaryExporter(SpanExporter):
    def export(self, spans):
        for span in spans:
            note("span", name=span.name, parent=span.parent and span.parent.span_id)
        return SpanExportResult.SUCCESS


app = Queuety()
provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(DiaryExporter(), schedule_delay_millis=600_000))
instrument(app, provider)

for name in ("started", "completed", "failed", "buried"):
    app.on(name, lambda event: note(event.event, id=event.id, error=type(event.error).__name__))


class FullPipe(logging.Handler):
    """Blocks whoever logs that the worker is stopping, as a pipe that nobody reads would."""

    def emit(self, record):
        if record.getMessage().startswith("Stopping") and signalled("fill the pipe"):
            wait_for_signal("read the pipe")


logging.getLogger("queuety.worker").addHandler(FullPipe())


@app.on_startup
def open_pool():
    if signalled("start slowly"):
        wait_for_signal("start")
    note("startup", thread=threading.current_thread().name)


@app.on_startup
async def open_client():
    note("async startup", loop=id(asyncio.get_running_loop()))


@app.on_shutdown
def fail_to_close():
    raise OSError("it was closed already")


@app.on_shutdown
async def close_client():
    note("async shutdown", loop=id(asyncio.get_running_loop()))


@app.handler("loop")
async def loop(payload):
    return id(asyncio.get_running_loop())


@app.handler("hold")
def hold(payload):
    note("holding")
    wait_for_signal("go")


@app.handler("die", max_attempts=1)
def die(payload):
    os._exit(1)
