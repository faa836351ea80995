"""Finding jobs by tag."""

from sqlalchemy import BigInteger

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import Key, key

STEPS = [AddTable("job_tags", key("tag", Key), key("job_id", BigInteger), has_rowid=False)]
