"""An app whose hooks, listeners and jobs all set context variables."""

import decimal
from contextvars import ContextVar

from harness.diary import note
from queuety import Queuety

app = Queuety()
tenant = ContextVar("tenant", default="nobody")
region, pool, job_id = ContextVar("region"), ContextVar("pool"), ContextVar("job_id")


@app.on_startup
def choose_region():
    region.set("eu")
    decimal.getcontext().prec = 40


@app.on_startup
async def open_pool():
    pool.set("open")


@app.on_shutdown
def close_pool():
    note("shutdown", seen=[tenant.get(), pool.get()])


app.on("started", lambda event: job_id.set(event.id))
app.on("completed", lambda event: note("completed", id=event.id, tenant=tenant.get()))


@app.handler("sync")
def switch_tenant(payload):
    seen = [tenant.get(), region.get(), pool.get(), decimal.getcontext().prec, job_id.get()]
    tenant.set(payload["tenant"])
    decimal.getcontext().prec = 3
    return seen


@app.handler("async")
async def switch_tenant_async(payload):
    return switch_tenant(payload)
