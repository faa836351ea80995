"""A user's code. Strict mypy reports an ignore that is not needed, so each marks a real error."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, assert_type

from queuety import Job, JobEvent, JobHandle, JobRecord, JobStatus, Priority, Queuety, current_job
from queuety.middleware import RateLimited, Timeout
from queuety.testing import Clock

app = Queuety(max_attempts=5)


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
    SendEmail.pending(42)  # type: ignore[arg-type]
    SendEmail.with_chain([Export(1)]).dispatch(42)  # type: ignore[arg-type]
    SendEmail.dispatch("ada").on_queue("emails")  # type: ignore[attr-defined]
    app.dispatch(Export(1), qeue="emails")  # type: ignore[call-arg]
    app.on("finished", report)  # type: ignore[call-overload]
