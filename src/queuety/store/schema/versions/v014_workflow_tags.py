"""Finding workflow runs by tag."""

from sqlalchemy import BigInteger

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import Key, index, required, serial

STEPS = [
    AddTable(
        "workflow_tags",
        serial(),
        required("run_id", BigInteger),
        required("tag", Key),
        index("workflow_tags_tag", "tag", "run_id"),
        index("workflow_tags_run", "run_id"),
    )
]
