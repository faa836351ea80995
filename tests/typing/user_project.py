"""A user's code. Strict mypy reports an ignore that is not needed, so each marks a real error."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, assert_type

from queuety import (
    Job,
    JobEvent,
    JobHandle,
    JobRecord,
    JobStatus,
    PendingJob,
    Priority,
    Queuety,
    Run,
    Signal,
    WorkflowHandle,
    current_job,
    durable,
    job,
)
from queuety.middleware import RateLimited, Timeout
from queuety.testing import Clock

app = Queuety(max_attempts=5, stale_timeout=timedelta(minutes=1), retry_backoff=(1, 5))
Queuety(max_atempts=5)  # type: ignore[call-arg]
Queuety(max_attempts="5")  # type: ignore[arg-type]


@dataclass
class SendEmail(Job):
    to: str
    subject: str = ""

    tries = 5
    backoff = (10, 30, 60)
    queue = "emails"

    def handle(self) -> None:
        current_job().progress(sent=1)

    def failed(self, error: BaseException) -> None:
        print(error)

    def middleware(self) -> list[Timeout | RateLimited]:
        return [Timeout(seconds=30), RateLimited(max=100, window=60)]


@dataclass(frozen=True, slots=True)
class Export(Job, name="reports.export"):
    tenant: int

    @property
    def concurrency_group(self) -> str:
        return f"tenant:{self.tenant}"

    async def handle(self) -> int:
        return self.tenant


@app.handler("resize", queue="images", max_attempts=2)
def resize(payload: dict[str, Any]) -> int:
    return len(payload)


@app.on("failed")
def report(event: JobEvent) -> None:
    print(event.error)


@app.on_startup
async def connect() -> None:
    return None


def timed(job: object, next: Callable[[object], object]) -> object:
    return next(job)


async def right() -> None:
    handle = assert_type(SendEmail.dispatch("ada@example.com", subject="Hi"), JobHandle)
    assert_type(handle.id, int)
    assert_type(SendEmail.dispatch_if(True, "ada"), JobHandle | None)
    assert_type(await Export.adispatch(7), JobHandle)
    assert_type(SendEmail.pending("ada").on_queue("a").with_priority(Priority.HIGH).id(), int)
    assert_type(app.job(handle), JobRecord)
    assert_type(handle.status(), JobStatus)
    assert_type(resize({}), int)
    app.dispatch(Export(1), delay=timedelta(minutes=5), after=[handle], unique=True)
    assert_type(app.batch([Export(1), {"handler": "resize"}]), list[int])
    SendEmail.with_chain([Export(1)]).dispatch("ada")
    app.register("copy", resize, middleware=[timed])
    app.schedule("nightly", Export(1), cron="30 2 * * *")
    assert_type(app.create_batch([Export(1)]).then(SendEmail("ada")).dispatch().id, int)
    Clock(app).advance(60)
    async with app.worker(concurrency=10):
        with app.fake() as fake:
            fake.assert_dispatched(SendEmail, where=lambda job: job.to == "ada")


def wrong() -> None:
    SendEmail.dispatch(42)  # type: ignore[arg-type]
    SendEmail.dispatch()  # type: ignore[call-arg]
    SendEmail.dispatch("ada", subjct="Hi")  # type: ignore[call-arg]
    SendEmail.dispatch_unless(False, 42)  # type: ignore[arg-type]
    SendEmail.dispatch_if(True)  # type: ignore[call-arg]
    SendEmail.pending(too="ada")  # type: ignore[call-arg]
    SendEmail.pending(42)  # type: ignore[arg-type]
    SendEmail.with_chain([Export(1)]).dispatch(42)  # type: ignore[arg-type]
    SendEmail.dispatch("ada").on_queue("emails")  # type: ignore[attr-defined]
    app.dispatch(Export(1), qeue="emails")  # type: ignore[call-arg]
    app.on("finished", report)  # type: ignore[call-overload]


@dataclass
class Sync(Job, queue="sync", retry_on=ConnectionError, concurrency_group=lambda job: job.tenant):
    tenant: str

    def handle(self) -> None: ...


@job(queue="mail", tries=5, retry_on=(OSError, KeyError), unique=lambda order, note: order)
def total(order: int, *, note: str = "") -> float:
    return order / 2


@job
async def fetch(url: str) -> bytes:
    return url.encode()


@job(name="fetch.again")
async def fetch_again(url: str) -> bytes:
    return await fetch(url)


def id_of(handle: JobHandle, pending: PendingJob) -> int:
    return handle.id + pending.id()


async def functions() -> None:
    assert_type(total(1), float)
    assert_type(await fetch("a"), bytes)
    assert_type(total.dispatch(1, note="a"), JobHandle[float])
    assert_type(total.dispatch_if(True, 1), JobHandle[float] | None)
    assert_type(total.pending(1).delay(60).dispatch().result(), float)
    assert_type(total.pending_if(True, 1).delay(60).dispatch(), JobHandle[float] | None)
    assert_type(await (await fetch.adispatch("a")).aresult(), bytes)
    assert_type(fetch_again.dispatch("a"), JobHandle[bytes])
    assert_type(app.dispatch(total.pending(1), queue="a"), JobHandle[float])
    assert_type(app.dispatch(Sync("a")).result(), Any)
    id_of(total.dispatch(1), fetch.pending("a"))
    app.batch([total.pending(1), fetch.pending("a"), Sync("a")])
    app.create_batch([total.pending(1)]).then(fetch.pending("a"))
    app.schedule("hourly", total.pending(1), every=3600)
    total.with_chain([fetch.pending("a")]).dispatch(1)
    with app.fake() as fake:
        fake.assert_dispatched(total, where=lambda call: call.order == 1)

    total("1")  # type: ignore[arg-type]
    total.dispatch("1")  # type: ignore[arg-type]
    total.pending(1, nite="")  # type: ignore[call-arg]
    await fetch.adispatch()  # type: ignore[call-arg]
    total.with_chain([]).dispatch("1")  # type: ignore[arg-type]
    total.dispatch(1).result().upper()  # type: ignore[attr-defined]
    job(qeue="mail")  # type: ignore[call-overload]


async def async_twins() -> None:
    assert_type(await app.acancel(job_id=1), bool)
    assert_type(await app.ajobs(limit=5), list[JobRecord])
    await app.aretry("one")  # type: ignore[arg-type]


@durable
async def child(run: Run, order: int) -> float:
    return await run.step(total, order)


@durable(version=2, max_cost_units=10)
async def parent(run: Run, url: str) -> bytes:
    assert_type(await run.step(total.pending(1)), float)
    assert_type(await run.step(Export(1)), int)
    assert_type(await run.step(SendEmail("a")), None)
    assert_type(await run.step(len, url), int)
    assert_type(await run.call(child, 1), float)
    assert_type(await run.wait_for_signal("a"), Signal)
    assert_type(await run.wait_for_signal("a", timeout=1), Signal | None)
    assert_type(await run.gather(*(run.step(total, n) for n in range(3))), list[float])
    assert_type(await run.race(run.step(total, 1), run.call(child, 2)), float)
    await run.step(total, "1")  # type: ignore[call-overload]
    await run.call(child, "1")  # type: ignore[arg-type]
    return await run.step(fetch, url)


assert_type(parent.dispatch("a"), WorkflowHandle[bytes])
assert_type(parent.pending("a").idempotency_key(1).dispatch().result(), bytes)
parent.dispatch(1)  # type: ignore[arg-type]
