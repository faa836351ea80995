"""How the names of the handlers and owners of workflows' jobs begin. They are stored."""

from queuety.jobs.branch_tokens import TURN_PREFIX as TURN_PREFIX

STEP_PREFIX = "step:"  # with its import name, the handler of a builder's step
CALL_PREFIX = "call:"  # with its import name, the handler of a durable step that is no job
START_PREFIX = "workflow:"  # with its name, the handler by which a schedule starts a workflow

HOOK_OWNER_KIND = "workflow-hook"  # of the owner of a hook's job, whose fate its run never hears
