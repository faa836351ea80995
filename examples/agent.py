"""An agent with a tool loop, a budget and an approval, whose tokens are streamed to a page.

    uvicorn examples.agent:api

It needs fastapi and uvicorn, and no key or network: a script stands in for the model. Set
AGENT_BUDGET=20 to see a run overspend. The routes let anybody in, so add your own sign-in.
"""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Body, FastAPI, Header, Request
from fastapi.responses import FileResponse, JSONResponse, StreamingResponse

from queuety import (
    Queuety,
    ResultTimeout,
    Run,
    WorkflowNotFound,
    WorkflowStateError,
    current_job,
    durable,
)

BUDGET = int(os.environ.get("AGENT_BUDGET", "60"))  # a unit for each step, and for each token
SECONDS_A_TOKEN = 0.03
A_DAY = 86400

app = Queuety()


@dataclass
class Reply:
    text: str
    tool: str | None = None
    order: int = 0


def scripted_model(messages: list[str]) -> Reply:
    """Where a real agent would call a model. It answers the last message."""
    if messages[-1].startswith("look_up:"):
        return Reply("The order arrived broken, so I would like to refund all of it.", "refund", 7)
    if messages[-1] == "refund: done":
        return Reply("I have refunded your order. Sorry about the teapot.")
    if messages[-1].startswith("refund:"):
        return Reply("I may not refund this order, so a colleague will write to you.")
    return Reply("Let me look at your latest order first.", "look_up", 7)


async def ask_model(messages: list[str]) -> Reply:
    reply, job = scripted_model(messages), current_job()
    for word in reply.text.split():
        await asyncio.sleep(SECONDS_A_TOKEN)
        job.emit(word + " ")
        job.spend(1)
    return reply


def look_up(order: int) -> str:
    current_job().emit(f"[looking up order {order}]")
    return "one teapot, reported broken"


def refund(order: int) -> str:
    current_job().emit(f"[refunding order {order}]")  # like any job, it must be safe to repeat
    return "done"


TOOLS = {"look_up": look_up, "refund": refund}
NEED_APPROVAL = {"refund"}


@durable(max_cost_units=BUDGET)
async def support(run: Run, question: str) -> str:
    messages = [question]
    while (reply := await run.step(ask_model, messages)).tool:
        is_allowed = reply.tool not in NEED_APPROVAL
        if not is_allowed:
            review = await run.wait_for_signal("approve", "reject", timeout=A_DAY)
            is_allowed = review is not None and review.name == "approve"
        result = await run.step(TOOLS[reply.tool], reply.order) if is_allowed else "not allowed"
        messages = [*messages, reply.text, f"{reply.tool}: {result}"]
    return reply.text


@asynccontextmanager
async def lifespan(api: FastAPI) -> AsyncIterator[None]:
    async with app.worker(concurrency=10):
        yield


api = FastAPI(lifespan=lifespan)


@api.exception_handler(WorkflowNotFound)
@api.exception_handler(WorkflowStateError)
def refuse(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 404 if isinstance(error, WorkflowNotFound) else 409)


@api.get("/")
def page() -> FileResponse:
    return FileResponse(Path(__file__).with_suffix(".html"))


@api.post("/runs", status_code=202)
async def ask(question: Annotated[str, Body(embed=True, max_length=1000)]) -> dict[str, int]:
    return {"id": (await support.adispatch(question)).id}


@api.post("/runs/{run_id}/{answer}", status_code=204)
async def decide(run_id: int, answer: Literal["approve", "reject"], wait: str) -> None:
    await app.asignal(run_id, answer, wait=wait)  # a second click cannot approve a later call


@api.get("/runs/{run_id}/events")
async def follow(run_id: int, last_event_id: Annotated[int, Header(ge=0)] = 0) -> StreamingResponse:
    await app.aworkflow_status(run_id)  # a missing run is a 404, before the response has begun
    return StreamingResponse(events(run_id, last_event_id), media_type="text/event-stream")


async def events(run_id: int, after: int) -> AsyncIterator[str]:
    """The items, with the run's status at the end and in each silence, which keeps proxies open."""
    handle, is_open = app.get_workflow_handle(run_id), True
    while is_open:
        try:
            async for item in handle.astream(after, timeout=0.5):
                after = item.id
                shown = {"job": item.job_id, "attempt": item.attempt, "text": item.data}
                yield f"id: {item.id}\ndata: {json.dumps(shown)}\n\n"
            is_open = False
        except ResultTimeout:
            pass
        run = await handle.astatus()
        status = {
            "status": run.status,
            "is_open": is_open,
            "wait": run.wait_id,
            "spent": run.budget["cost_units"].used,
            "error": run.error,
        }
        yield f"event: status\ndata: {json.dumps(status)}\n\n"
