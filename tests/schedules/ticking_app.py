from harness.diary import note
from queuety import Queuety

app = Queuety()
app.schedule("each second", "tick", cron="* * * * * *")


@app.handler("tick", max_attempts=50)
def tick(payload):
    note("tick")
