"""Which queue a task goes to, and with what priority."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from queuety import OptionError, Priority
from queuety.celery.runtime.vocabulary import checked_options
from queuety.support import checks

if TYPE_CHECKING:
    from queuety.celery.app.settings import Settings

_OURS = {"celery": "default"}
_THEIRS = {"default": "celery"}


def route(conf: Settings, name: str, args: Any, kwargs: Any, options: Any, task: Any) -> Any:
    """The options that the first matching entry of `task_routes` gives."""
    routes = conf.task_routes or []
    for router in routes if isinstance(routes, list | tuple) else [routes]:
        router = pkgutil.resolve_name(router) if isinstance(router, str) else router
        if callable(router):
            found = router(name, args, kwargs, options, task=task)
        else:
            found = next(_matches(router, name), None)
        if found:
            found = {"queue": found} if isinstance(found, str) else found
            return checked_options(f"the route of {name}", found)
    return {}


def queue_of(conf: Settings, options: Mapping[str, Any]) -> str:
    queue, key = options.get("queue"), options.get("routing_key")
    if queue is None and key is not None:
        queue = next((name for name, own in _declared(conf) if key in (name, own)), None)
        if queue is None:
            raise OptionError(f"none of task_queues has the routing key {key!r}: name the queue")
    return our_name(checks.name("queue", getattr(queue, "name", queue) or conf.task_default_queue))


def served_by_default(conf: Settings) -> list[str]:
    names = [conf.task_default_queue, *(name for name, _ in _declared(conf))]
    return list(dict.fromkeys(map(our_name, names)))


def our_name(queue: str) -> str:
    return _OURS.get(queue, queue)


def their_name(conf: Settings, queue: str) -> str:
    return queue if conf.task_default_queue == queue else _THEIRS.get(queue, queue)


def priority_of(conf: Settings, priority: object) -> Priority:
    """Redis takes 0 first and has four levels, from 0, 3, 6 and 9. RabbitMQ takes 0 last."""
    number = checks.count("priority", priority, least=0)
    if conf.task_queue_max_priority or "amqp" in str(conf.broker_url).partition(":")[0]:
        return Priority(min(4 * number // ((conf.task_queue_max_priority or 9) + 1), 3))
    return Priority(3 - min(number // 3, 3))


def _matches(router: Any, name: str) -> Iterator[Any]:
    entries = dict(router)
    if name in entries:
        yield entries[name]
    for pattern, found in entries.items():
        if pattern.match(name) if isinstance(pattern, re.Pattern) else fnmatchcase(name, pattern):
            yield found


def _declared(conf: Settings) -> list[tuple[str, str | None]]:
    """Each of `task_queues`, with its routing key."""
    queues = conf.task_queues or ()
    if isinstance(queues, Mapping):
        return [(name, details.get("routing_key")) for name, details in queues.items()]
    return [(getattr(each, "name", each), getattr(each, "routing_key", None)) for each in queues]
