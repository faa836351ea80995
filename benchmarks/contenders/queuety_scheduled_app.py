"""An app with many schedules, whose intervals are spread evenly from 10 to 20 s."""

from benchmarks.contenders.queuety_jobs import NoOp
from benchmarks.stamps import SCHEDULES, payloads
from queuety import Queuety

app = Queuety()
for number, text in enumerate(payloads(SCHEDULES)):
    app.schedule(f"tick-{number}", NoOp(text), every=10 + 10 * number / SCHEDULES)
