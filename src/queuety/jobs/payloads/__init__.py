"""Jobs, payloads and results as JSON text, and back."""

from queuety.jobs.payloads.jobs import decode_job, encode_job
from queuety.jobs.payloads.plain import MAX_DEPTH, canonical, decode_json, encode_json
from queuety.jobs.payloads.results import encode_result

__all__ = [
    "MAX_DEPTH",
    "canonical",
    "decode_job",
    "decode_json",
    "encode_job",
    "encode_json",
    "encode_result",
]
