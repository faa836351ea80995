"""Throwaway servers, run from installed binaries on a free loopback port.

Use one as `with Postgres(durable=False) as server:`, and connect to `server.url`.
"""

from harness.servers.base import Server, ServerError
from harness.servers.mysql import MySQL
from harness.servers.pgbouncer import PgBouncer
from harness.servers.postgres import Postgres
from harness.servers.postgres_pair import PostgresPair
from harness.servers.redis import Redis

__all__ = ["MySQL", "PgBouncer", "Postgres", "PostgresPair", "Redis", "Server", "ServerError"]
