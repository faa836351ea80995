from collections.abc import Callable
from contextlib import ExitStack
from typing import Self
from urllib.parse import urlsplit

from harness.databases import run_sql
from harness.servers.base import HOST, START_SECONDS
from harness.servers.postgres import Postgres
from harness.waiting import wait_until

REPLICATION = {
    "synchronous_standby_names": "*",  # With no standby, a commit waits until there is one.
    # pg_rewind needs hint bits in the log, and all of the log since a checkpoint that both share.
    "wal_log_hints": "on",
    "max_wal_size": "128MB",
    "wal_keep_size": "256MB",
    "wal_retrieve_retry_interval": "200ms",  # for the standby to find a restarted primary
}


class PostgresPair(ExitStack):
    """A primary and its synchronous standby. `url` names both, and leads to the primary."""

    def __init__(self, make_server: Callable[[], Postgres] = Postgres) -> None:
        super().__init__()
        self.primary, self.standby = make_server(), make_server()
        hosts = f"postgres@{HOST}:{self.primary.port},{HOST}:{self.standby.port}"
        parts = urlsplit(self.primary.url)
        self.url = parts._replace(netloc=hosts, query="target_session_attrs=read-write").geturl()

    def __enter__(self) -> Self:
        self.enter_context(self.primary).configure(REPLICATION)  # The standby copies them.
        self.callback(self.standby.close)
        self.attach_standby()
        return self

    def promote(self) -> None:
        """Swap the roles, once the primary is down. No commit returns until `attach_standby`."""
        assert not self.primary.running, "there would be two primaries"
        self.primary, self.standby = self.standby, self.primary
        [(is_promoted,)] = run_sql(self.primary.url, "SELECT pg_promote()")
        assert is_promoted, self.primary.log[-2000:]

    def attach_standby(self) -> None:
        run_sql(self.primary.url, "CHECKPOINT")  # Until one, pg_rewind cannot see a promotion.
        self.standby.follow(self.primary)
        in_step = "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"
        wait_until(lambda: run_sql(self.primary.url, in_step), timeout=START_SECONDS)
