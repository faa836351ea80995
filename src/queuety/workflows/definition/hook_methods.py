"""The methods that give a run its hooks, for both kinds of workflow."""

from __future__ import annotations

from typing import Any, Self

from queuety.dispatch.items import Item, callback_item, draft_callback
from queuety.dispatch.pending import PendingJob, parts_of
from queuety.dispatch.protocol import DispatchCore
from queuety.errors import OptionError
from queuety.jobs.drafts import Draft
from queuety.jobs.options import CheckedOptions

_INHERITED = ("queue", "priority", "tags")


class HookMethods:
    _hooks: tuple[tuple[str, Item], ...] = ()

    def catch(self, job: Item | str, payload: dict[str, Any] | None = None) -> Self:
        """Enqueue `job` when the run first fails."""
        return self._add_hook("catch", callback_item(job, payload))

    def on_cancel(self, job: Item | str, payload: dict[str, Any] | None = None) -> Self:
        """Enqueue `job` when the run is cancelled."""
        return self._add_hook("on_cancel", callback_item(job, payload))

    def finally_(self, job: Item | str, payload: dict[str, Any] | None = None) -> Self:
        """Enqueue `job` when the run first ends, once its jobs and compensations have too."""
        return self._add_hook("finally", callback_item(job, payload))

    def _add_hook(self, kind: str, item: Item) -> Self:
        if isinstance(item, PendingJob):
            parts_of(item)  # so that it does not warn of never being dispatched
        self._hooks += ((kind, item),)
        return self

    def _draft_hooks(self, core: DispatchCore, options: CheckedOptions) -> dict[str, list[Draft]]:
        """`options` are those of the run's steps."""
        defaults = {name: options[name] for name in _INHERITED if name in options}
        hooks: dict[str, list[Draft]] = {}
        for kind, item in self._hooks:
            job = draft_callback(core, kind, item, defaults)
            job.refuse_debounce("a workflow's hook")
            if job.after:
                raise OptionError("a hook waits for its run, and cannot take `after` as well")
            hooks.setdefault(kind, []).append(job)
        return hooks
