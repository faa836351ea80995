"""Celery's signals, for tasks and for the processes that run them."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from queuety.errors import ConfigurationError

Receiver: TypeAlias = Callable[..., Any]

logger = logging.getLogger("queuety.celery")


class Signal:
    """Receivers are called in the order that they connected, and are kept until they disconnect."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.receivers: dict[tuple[object, object], Receiver] = {}

    def connect(
        self,
        receiver: Receiver | None = None,
        sender: object = None,
        weak: bool = True,
        dispatch_uid: object = None,
    ) -> Any:
        """Call `receiver` for one sender, or for all. It also works as a decorator."""
        if receiver is None:
            return lambda decorated: self.connect(decorated, sender, weak, dispatch_uid)
        self.receivers.setdefault((dispatch_uid or receiver, _key(sender)), receiver)
        return receiver

    def disconnect(
        self, receiver: Receiver | None = None, sender: object = None, dispatch_uid: object = None
    ) -> bool:
        """Stop calling it. False if it was not connected."""
        return self.receivers.pop((dispatch_uid or receiver, _key(sender)), None) is not None

    def send(self, sender: object, **details: Any) -> list[tuple[Receiver, object]]:
        """Each receiver with what it returned. An error in one is logged, and stands for that."""
        answers = []
        for (_, wanted), receiver in list(self.receivers.items()):
            if wanted is None or wanted == _key(sender):
                try:
                    answer = receiver(signal=self, sender=sender, **details)
                except Exception as error:
                    logger.exception("A receiver of %s failed", self.name)
                    answer = error
                answers.append((receiver, answer))
        return answers

    def __repr__(self) -> str:
        return f"<Signal {self.name}>"


def _key(sender: object) -> object:
    """A task is known by its name, which does not make it choose its app yet."""
    return getattr(sender, "_task_name", sender)


before_task_publish = Signal("before_task_publish")
after_task_publish = Signal("after_task_publish")
task_prerun = Signal("task_prerun")
task_postrun = Signal("task_postrun")
task_success = Signal("task_success")
task_retry = Signal("task_retry")
task_failure = Signal("task_failure")
task_revoked = Signal("task_revoked")
# These are sent in each executor, since none inherits anything from its supervisor.
setup_logging = Signal("setup_logging")
after_setup_logger = Signal("after_setup_logger")
after_setup_task_logger = Signal("after_setup_task_logger")
celeryd_init = Signal("celeryd_init")
worker_init = Signal("worker_init")
worker_process_init = Signal("worker_process_init")
worker_process_shutdown = Signal("worker_process_shutdown")

_INSTEAD = {
    "task_received": "task_prerun",
    "task_rejected": "task_postrun",
    "task_unknown": "the worker's log",
    "task_internal_error": "the worker's log",
    "celeryd_after_setup": "worker_process_init",
    "beat_init": "worker_process_init",
    "worker_ready": "worker_process_init, or the /ready probe",
    "worker_shutdown": "worker_process_shutdown",
    "worker_shutting_down": "worker_process_shutdown",
    "heartbeat_sent": "the /live probe",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name in _INSTEAD:
            raise ConfigurationError(f"the signal {name} is never sent: use {_INSTEAD[name]}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
