"""Middleware wraps a job as the layers of an onion do: `[A, B, C]` runs A(B(C(job)))."""

from queuety.middleware.locks import UniqueJob, WithoutOverlapping
from queuety.middleware.rate_limited import RateLimited
from queuety.middleware.throttles_exceptions import ThrottlesExceptions
from queuety.middleware.timeout import Timeout

__all__ = ["RateLimited", "ThrottlesExceptions", "Timeout", "UniqueJob", "WithoutOverlapping"]
