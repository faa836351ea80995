"""What each kind of step does."""

from queuety.workflows.plan import Kind
from queuety.workflows.runtime.kinds.base import Behaviour
from queuety.workflows.runtime.kinds.children import RunWorkflow, StartWorkflows, WaitForWorkflows
from queuety.workflows.runtime.kinds.control import Delay, RepeatUntil, WaitForSignal
from queuety.workflows.runtime.kinds.jobs import Branches, ForEach

BEHAVIOURS: dict[Kind, type[Behaviour]] = {
    Kind.THEN: Branches,
    Kind.PARALLEL: Branches,
    Kind.FOR_EACH: ForEach,
    Kind.DELAY: Delay,
    Kind.WAIT_FOR_SIGNAL: WaitForSignal,
    Kind.REPEAT_UNTIL: RepeatUntil,
    Kind.RUN_WORKFLOW: RunWorkflow,
    Kind.START_WORKFLOWS: StartWorkflows,
    Kind.WAIT_FOR_WORKFLOWS: WaitForWorkflows,
}
