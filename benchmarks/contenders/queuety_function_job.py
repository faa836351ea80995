"""Apart from the other jobs, which also run on a baseline that has no `@job`."""

from benchmarks.stamps import stamp
from queuety import job


@job
def no_op(text: str) -> None:
    stamp(text)
