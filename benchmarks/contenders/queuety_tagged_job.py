"""Apart from the other jobs, which also run on a baseline that has no tags."""

from benchmarks.contenders.queuety_jobs import NoOp


class Tagged(NoOp, tag_fields=("text",)):
    """Each job has a tag of its own."""
