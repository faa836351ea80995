"""A canvas as plain data, and the order in which its tasks run."""

from __future__ import annotations

from collections.abc import Awaitable, Iterator, Sequence
from itertools import count
from typing import Any, Literal, Protocol

from msgspec import Struct, structs

from queuety.celery.canvas import Signature, chord, group, listed
from queuety.celery.runtime import ids, messages
from queuety.celery.runtime.messages import Call


class Node(Struct):
    kind: Literal["task", "chain", "group"]  # a chord is a chain of a group and its body
    id: str
    call: Call | None = None
    is_immutable: bool = False
    members: list[Node] = []
    links: list[Node] = []
    errbacks: list[Node] = []

    def __json__(self) -> dict[str, Any]:
        return {name: value for name, value in structs.asdict(self).items() if value}

    def tasks(self) -> Iterator[Node]:
        if self.call:
            yield self
        for node in (*self.members, *self.links, *self.errbacks):
            yield from node.tasks()


class Planner:
    def __init__(self) -> None:
        self.prefix = ids.new_prefix()
        self._numbers = count()

    def plan(self, signature: Signature, group_id: str | None = None) -> Node:
        options = dict(signature.options)
        node = Node(
            "task",
            ids.join(self.prefix, next(self._numbers)),
            links=[self.plan(each) for each in listed(options.pop("link", None))],
            errbacks=[self.plan(each) for each in listed(options.pop("link_error", None))],
        )
        task_id, args, kwargs = options.pop("task_id", None), signature.args, signature.kwargs
        node.is_immutable = signature.immutable
        if "tasks" not in signature:
            node.id = str(task_id or node.id)
            node.call = messages.call_of(signature.task, args, kwargs, options)
            node.call.request |= {"group": group_id} if group_id else {}
        elif isinstance(signature, group):
            node.kind, node.id = "group", str(task_id or node.id)
            members = (each.clone(args, kwargs, **options) for each in _flat(signature))
            node.members = [self.plan(each, node.id) for each in members]
        elif members_in_turn := [each.clone() for each in signature["tasks"]]:
            first, *rest = members_in_turn
            if isinstance(signature, chord):
                shared = {name: options[name] for name in options.keys() & {"queue", "priority"}}
                rest = [body.set(**shared) for body in rest]
            ordered = [first.clone(args, kwargs, **options), *rest]
            ordered[-1].set(**{"task_id": task_id} if task_id else {})
            node.kind, node.members = "chain", [self.plan(each, group_id) for each in ordered]
        else:
            node.kind = "group"  # a chain of nothing
        return node


def _flat(whole: Signature) -> Iterator[Signature]:
    for each in whole["tasks"]:
        is_bare_group = isinstance(each, group) and not (each.options or each.args or each.kwargs)
        for member in _flat(each) if is_bare_group else [each]:
            yield member.clone().set(immutable=True) if each.immutable else member


class Stopped(Exception):
    """A task raised `Ignore`, so nothing after it runs."""


class Runner(Protocol):
    """Runs tasks, durably or eagerly."""

    async def call(self, node: Node, given: list[Any], failed_id: str | None) -> Any:
        """`given` go before its arguments. `failed_id` is set for an errback."""

    def gather(self, branches: Sequence[Awaitable[Any]]) -> Awaitable[list[Any]]:
        """Let all of them end, and list what each returned or raised."""

    def failed_id(self, error: Exception) -> str | None:
        """The task that this is the failure of, if it is one's."""


class Canvas:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    async def run(self, root: Node) -> None:
        try:
            result = await self._with_errbacks(root, [], None)
            await self._all([self._node(link, [result]) for link in root.links])
        except Stopped:
            return

    async def _node(self, node: Node, given: list[Any], failed_id: str | None = None) -> Any:
        result = await self._with_errbacks(node, given, failed_id)
        if node.links:  # their failure is their own, and does not stop what comes next
            await self._runner.gather([self._node(link, [result]) for link in node.links])
        return result

    async def _with_errbacks(self, node: Node, given: list[Any], failed_id: str | None) -> Any:
        if node.is_immutable:
            given, failed_id = [], None
        try:
            if node.kind == "task":
                return await self._runner.call(node, given, failed_id)
            if node.kind == "group":
                return await self._all([self._node(one, given, failed_id) for one in node.members])
            return await self._in_turn(node.members, given, failed_id)
        except Exception as error:
            await self._call_errbacks(node, error)
            raise

    async def _in_turn(self, members: list[Node], given: list[Any], failed_id: str | None) -> Any:
        for member, following in zip(members, [*members[1:], None], strict=True):
            try:
                given, failed_id = [await self._node(member, given, failed_id)], None
            except Exception as error:
                if member.kind == "group" and following:  # a chord's errbacks are on its body
                    await self._call_errbacks(following, error)
                raise
        return given[0]

    async def _call_errbacks(self, node: Node, error: Exception) -> None:
        if node.errbacks and (failed_id := self._runner.failed_id(error)):
            await self._runner.gather([self._node(each, [], failed_id) for each in node.errbacks])

    async def _all(self, branches: Sequence[Awaitable[Any]]) -> list[Any]:
        if len(branches) < 2:
            return [await branch for branch in branches]
        results = await self._runner.gather(branches)
        errors = [result for result in results if isinstance(result, Exception)]
        if errors:
            raise next((each for each in errors if not isinstance(each, Stopped)), errors[0])
        return results
