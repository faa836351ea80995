"""The app of a worker whose machine's clock is wrong by `TEST_CLOCK_SKEW` seconds."""

import os
import time

from tests.store import store_jobs  # noqa: F401

_skew, _true_time = float(os.environ["TEST_CLOCK_SKEW"]), time.time
time.time = lambda: _true_time() + _skew
