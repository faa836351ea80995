"""Writes the SQL files beside it: `python -m tests.proof.version_15.write`.

They stand for users' databases, so once 0.2.0 is released they never change.
"""

import logging
import os
from contextlib import ExitStack
from datetime import date
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.databases import scratch_database
from harness.dumps import write_dump
from queuety import Queuety
from queuety.support.release import RELEASE
from queuety.testing import Clock
from tests.conftest import SERVERS
from tests.proof.actors import Puppet
from tests.proof.version_15 import jobs
from tests.proof.version_15.jobs import DAY, AddMember, Emit, FailOnce, InChunks, Say


def populate(app):
    clock = Clock(app)
    clock.move_to(jobs.WRITTEN_AT)
    app.dispatch(Say("its worker was lost"))
    Puppet(app, "default")
    clock.advance(600)
    app.recover()

    dispatch_jobs(app)
    dispatch_flow_controls(app)
    start_runs(app)
    app.flush()

    batch = app.create_batch([AddMember("member, adding")]).then(Say("after the batch"))
    batch = batch.name("import").with_priority("high").dispatch()
    app.flush()
    batch.add([Say("member, not yet counted")])
    for key, weight in (("large", 2), ("small", 1)):
        for number in range(4):
            app.dispatch(Say(f"{key} {number}"), queue="fair", fair_key=key, fair_weight=weight)
    app.add_schedule("paused", Say("scheduled"), every=DAY, expires_after=DAY, tags={"tenant": 9})
    app.pause_schedule("paused")
    app.add_schedule("starts a run", jobs.squares.pending(0), every=DAY)
    app._core.store.take_form("a form", 1)
    app._core.store.settle_form("a form", '["/jobs","Cancelled 1 job.","good"]')


def dispatch_jobs(app):
    invoice = jobs.invoice.pending(7, date(2027, 1, 31), Decimal("1.10"), Decimal(2), by="post")
    invoice.tags(request="it's \\ zażółć 🐘").delay(DAY).dispatch()
    jobs.charge.pending("4111 1111 1111 1234").delay(DAY).dispatch()
    app.dispatch(Say("kept for two hours"), keep_for=7200)
    app.dispatch(Emit("emitting"), backoff=DAY)


def dispatch_flow_controls(app):
    for text in ("debounced, replaced", "debounced"):
        app.dispatch(Say(text), debounce_for=DAY, debounce_key="edit", debounce_max=2 * DAY)
    app.dispatch(FailOnce("sequence 1"), sequence_key="account", max_attempts=1)
    app.batch(Say.pending(f"sequence {number}").sequence_key("account") for number in (2, 3))
    app.dispatch(Say("expires"), queue="mail", expires_after=7200)
    app.dispatch(Say("expires later"), queue="mail", expires_after=30 * DAY)
    app.pause("mail")
    app.hold("api", 30 * DAY)
    limits = {"rate_limit": [(9, 1, "api"), (99, DAY)], "concurrency_limits": {"a": 1, "b": 2}}
    app.dispatch(Say("on hold"), **limits)
    for key in ("x", "x", "y", "y"):
        app.dispatch(Say(f"limited {key}"), fair_key=key, rate_limit=(2, DAY, "shared"))
    app.batch(InChunks(f"chunk {number}") for number in (1, 2))


def start_runs(app):
    report = jobs.report.pending(3).tags(tenant=7).idempotency_key("december")
    report = report.finally_(Say("after the report")).dispatch()
    app.signal(report, "draft", "first", key="draft 1")
    jobs.booking.pending("4111 1111 1111 5678").on_cancel(Say("booking cancelled")).dispatch()
    jobs.stumble.dispatch()
    (
        app.workflow("inverses", version=3)
        .max_attempts(1)
        .for_each("numbers", jobs.invert, "inverses", mode="settled")
        .wait_for_signal(["approve", "reject"], timeout=DAY, on_timeout="late")
        .then(jobs.note_timeout, "late")
        .finally_(Say("after the inverses"))
        .dispatch({"numbers": [2, 0]})
    )


def empty_database(kind, stack):
    if kind == "sqlite":
        return f"sqlite:///{stack.enter_context(TemporaryDirectory())}/queue.db"
    server, variable = SERVERS[kind]
    url = os.environ.get(variable) or stack.enter_context(server(durable=False)).url
    return stack.enter_context(scratch_database(url))


def main():
    if RELEASE != "0.2.0":
        raise SystemExit("Only 0.2.0 writes these files. Copy the folder for a later release.")
    logging.disable()  # some of the jobs fail on purpose
    for kind in ("sqlite", *SERVERS):
        with ExitStack() as stack:
            url = empty_database(kind, stack)
            app = stack.enter_context(Queuety(url, encryption_keys=[jobs.ENCRYPTION_KEY]))
            populate(app)
            write_dump(Path(__file__).parent, kind, url, app)


if __name__ == "__main__":
    main()
