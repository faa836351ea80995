import asyncio

import pytest
from opentelemetry import baggage, context
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import SpanKind, StatusCode

from queuety import Bury, Defer
from queuety.integrations.opentelemetry import instrument
from tests.testing.mail_jobs import plan

on_sqlite = pytest.mark.databases("sqlite")
JOB = {"handler": "job"}


class Tracing:
    def __init__(self, app):
        self._exporter, provider = InMemorySpanExporter(), TracerProvider()
        provider.add_span_processor(SimpleSpanProcessor(self._exporter))
        self.span = provider.get_tracer("test").start_as_current_span
        instrument(app, provider)
        instrument(app, provider)  # a second call changes nothing

    def named(self, prefix):
        return [
            span for span in self._exporter.get_finished_spans() if span.name.startswith(prefix)
        ]


@pytest.fixture
def tracing(app):
    app.register("job", len)
    return Tracing(app)


def test_the_trace_goes_from_dispatch_to_run(app, tracing):
    @app.handler("query")
    async def query(payload):
        with tracing.span("query"):
            return baggage.get_baggage("tenant")

    token = context.attach(baggage.set_baggage("tenant", "acme"))
    with tracing.span("request"):
        job = asyncio.run(app.adispatch("query", queue="reports"))
    context.detach(token)
    app.flush()

    [request], [send], [process], [inner] = map(tracing.named, ["req", "send", "process", "query"])
    assert [span.parent.span_id for span in (send, process, inner)] == [
        span.context.span_id for span in (request, send, process)
    ]
    assert process.links[0].context.span_id == send.context.span_id
    assert (send.name, send.kind) == ("send reports", SpanKind.PRODUCER)
    assert (process.name, process.kind) == ("process reports", SpanKind.CONSUMER)
    assert dict(process.attributes) == {
        "messaging.system": "queuety",
        "messaging.operation.name": "process",
        "messaging.operation.type": "process",
        "messaging.destination.name": "reports",
        "messaging.message.id": str(job.id),
        "queuety.handler": "query",
        "queuety.attempt": 1,
    }
    assert job.result(0) == "acme"


@on_sqlite
@pytest.mark.parametrize(
    "dispatch",
    [
        lambda app: app.batch([JOB, JOB]),
        lambda app: app.chain([JOB, JOB]).dispatch(),
        lambda app: app.create_batch([JOB, JOB]).dispatch(),
        lambda app: app.workflow("run").then(plan).then(plan, name="again").dispatch(),
    ],
    ids=["batch", "chain", "tracked batch", "workflow"],
)
def test_several_jobs_share_one_send_span(app, tracing, dispatch):
    dispatch(app)
    app.flush()

    [send] = tracing.named("send")
    assert send.attributes["messaging.batch.message_count"] == 2
    assert [span.parent.span_id for span in tracing.named("process")] == [send.context.span_id] * 2


@on_sqlite
@pytest.mark.parametrize(
    ("error", "error_type"),
    [(KeyError("x"), "KeyError"), (Bury("no"), "queuety.errors.Bury"), (Defer(60), None)],
)
def test_only_a_failure_marks_the_span(app, tracing, error, error_type):
    @app.handler("raise", max_attempts=1)
    def fail(payload):
        raise error

    app.dispatch("raise")
    app.flush()

    [span] = tracing.named("process")
    assert span.attributes.get("error.type") == error_type
    assert (span.status.status_code is StatusCode.ERROR) == bool(span.events) == bool(error_type)


@on_sqlite
def test_an_untraced_job_starts_a_trace_of_its_own(app, tracing, make_app):
    make_app().dispatch("job")
    with tracing.span("flush"):
        app.flush()

    assert tracing.named("process")[0].parent is None


@on_sqlite
def test_a_worker_exports_its_spans_before_it_exits(app, tracing, start_worker, diary):
    app.dispatch("loop")
    assert start_worker("tests.integrations.watched_app", "--burst").wait() == 0

    [span] = diary.entries("span")
    assert (span.name, span.parent) == ("process default", tracing.named("send")[0].context.span_id)


@on_sqlite
def test_spans_carry_tags(app, tracing):
    app.dispatch("job", tags={"tenant": 7})
    app.batch({**JOB, "tags": {"tenant": tenant}} for tenant in (8, 9))
    app.flush()

    def tenants(prefix):
        return [span.attributes.get("queuety.tag.tenant") for span in tracing.named(prefix)]

    assert (tenants("send"), tenants("process")) == (["7", None], ["7", "8", "9"])
