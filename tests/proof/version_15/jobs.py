"""The code that the stored rows name, so nothing here may be renamed or moved."""

from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal

from queuety import (
    Job,
    Run,
    RunCancelled,
    Secret,
    StepFailed,
    current_batch,
    current_job,
    durable,
    job,
)

WRITTEN_AT = datetime(2026, 12, 7, 12, tzinfo=UTC)
ENCRYPTION_KEY = urlsafe_b64encode(bytes(range(32))).decode()
DAY = 86400

ran = []  # texts, in order


@dataclass
class Say(Job):
    text: str

    def handle(self):
        ran.append(self.text)
        return self.text


class FailOnce(Say):
    def handle(self):
        if current_job().attempt == 1:
            raise RuntimeError("the first attempt fails")
        return super().handle()


class Emit(FailOnce):
    def handle(self):
        current_job().emit({"attempt": current_job().attempt})
        return super().handle()


class AddMember(Say):
    def handle(self):
        current_batch().add([Say.pending("member, added").delay(DAY)])
        return super().handle()


class InChunks(Say, chunk_size=3, chunk_wait=DAY):
    @classmethod
    def handle_many(cls, jobs):
        return [f"one of {len(jobs)}" for _ in jobs]


@job(name="invoice", tag_fields=("tenant",))
def invoice(tenant: int, due: date, *amounts, **notes) -> Decimal:
    ran.append(f"invoice due {due:%d %B}, {notes}")
    return sum(amounts)


@job(name="charge", unique=True)
def charge(card: Secret[str]) -> Secret[str]:
    return card[-4:]


def square(number: int) -> int:
    ran.append(f"square {number}")
    current_job().emit(number)
    return number * number


def refuse() -> None:
    raise ValueError("refused")


@durable(name="squares")
async def squares(run: Run, count: int) -> int:
    return sum([await run.step(square, number) for number in range(count)])


@durable(name="report", version=2, max_attempts=1, max_cost_units=100, share_budget=True)
async def report(run: Run, count: int) -> dict[str, object]:
    """It waits with a history of every kind of call, too long for the run's own row."""
    total = await run.call(squares, count)
    first = await run.gather(*(run.step(square, number) for number in range(100, 120)))
    try:
        await run.step(refuse)
    except StepFailed as error:
        caught = error.message
    draft = await run.wait_for_signal("draft")
    review = await run.wait_for_signal("approve", "reject", timeout=30 * DAY)
    await run.sleep(60)
    return {"total": total + sum(first), "caught": caught, "said": [draft.data, review.name]}


@durable(name="booking")
async def booking(run: Run, card: Secret[str]) -> None:
    try:
        await run.sleep(365 * DAY)
    except RunCancelled:
        await run.step(Say(f"refund to {card[-4:]}"))
        raise


@durable(name="stumble", max_attempts=1)
async def stumble(run: Run) -> str:
    return await run.step(FailOnce("step, failed"))


def invert(state, number):
    return 1 / number


def note_timeout(state):
    return {"timed_out": True}
