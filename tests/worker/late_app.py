"""An app whose job ends while another module is half imported."""

import os
from pathlib import Path

from harness import diary
from queuety import Queuety

app = Queuety()


@app.handler("early")
def early(payload):
    diary.Diary(Path(os.environ[diary.VARIABLE])).wait_for("importing")
