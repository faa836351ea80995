"""Finding `Bury`, `Defer` and `Retry` in an exception group, such as a `TaskGroup` raises."""

from __future__ import annotations

from queuety.errors import Bury, Defer
from queuety.jobs.retries import Retry
from queuety.support.exception_groups import leaves_of


def ungrouped(error: BaseException) -> BaseException:
    """The `Bury`, `Defer` or `Retry` that a group amounts to, or else the error as it is.

    A `Bury` outweighs all else. A `Defer` counts only if nothing failed beside it, or else the
    failure would go unrecorded and could repeat for ever. So does a `Retry`, which outweighs it.
    """
    if not isinstance(error, BaseExceptionGroup):
        return error
    leaves = leaves_of(error)
    if bury := next((leaf for leaf in leaves if isinstance(leaf, Bury)), None):
        if len(leaves) > 1:
            bury.__context__ = error  # so that the traceback shows what else went wrong
        return bury
    retries = [leaf for leaf in leaves if isinstance(leaf, Retry)]
    if retries and all(isinstance(leaf, Retry | Defer) for leaf in leaves):
        return max(retries, key=lambda retry: retry.delay or 0)
    defers = [leaf for leaf in leaves if isinstance(leaf, Defer)]
    if len(defers) < len(leaves):
        return error
    longest = max(defers, key=lambda defer: defer.seconds)
    # Sorted, so that each key keeps its longest hold.
    longest._holds = dict(sorted(hold for each in defers for hold in (each._holds or {}).items()))
    return longest
