"""Writing a new run, of either kind of workflow."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from queuety.dispatch.protocol import DispatchCore
from queuety.errors import PayloadError
from queuety.serialization import decode_json, encode_json
from queuety.support import checks
from queuety.support.digests import sha256_hex
from queuety.workflows.handle import WorkflowHandle
from queuety.workflows.plan import Plan

if TYPE_CHECKING:
    from queuety.store.db.transaction import Transaction


def encode_state(core: DispatchCore, state: object) -> str:
    if state is not None and not isinstance(state, dict):
        raise PayloadError(f"a run's state must be a dict, not {type(state).__name__}")
    return encode_json(dict(state or {}), core.settings.max_payload_bytes, "state")


def encrypted_state(core: DispatchCore, plan: Plan, text: str) -> str:
    """The state as it is stored."""
    if not plan.secret:
        return text
    from queuety.workflows.secrets import encrypt_state

    state = encrypt_state(decode_json(text), plan.secret, core.registry.keyring)
    return encode_json(state, core.settings.max_payload_bytes, "state")


def key_digest(name: str, key: object) -> str | None:
    if key is None:
        return None
    identity = name, checks.key("idempotency_key", key)
    return sha256_hex(ascii(identity).encode())


def start_run(
    core: DispatchCore,
    plan: Plan,
    state: str,
    digest: str | None,
    connection: object,
    encrypted: str = "",
) -> WorkflowHandle[Any]:
    """`encrypted` is stored in place of `state`, which is then only for a fake to show."""
    is_duplicate = False

    def write(tx: Transaction) -> int:
        from queuety.workflows.runtime.operations import start

        nonlocal is_duplicate
        run_id, is_duplicate = start(tx, plan, encrypted or state, digest)
        return run_id

    jobs = [work.job for step in plan.steps for work in step.work]
    run_id = core.dispatcher.send_owned(
        "workflow", jobs, connection, write, name=plan.name, state=state
    )
    return WorkflowHandle(core.app, run_id, is_duplicate)
