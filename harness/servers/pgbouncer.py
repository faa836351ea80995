from pathlib import Path
from urllib.parse import unquote, urlsplit

from harness.databases import accepts_connections, with_address
from harness.servers.base import HOST, Server, find_program


class PgBouncer(Server):
    """A pooler in transaction mode, in front of every database on a PostgreSQL server."""

    refuses_root = True

    def __init__(self, postgres_url: str, *, durable: bool = True) -> None:
        super().__init__(durable=durable)
        self._postgres_url = postgres_url

    @property
    def url(self) -> str:
        return with_address(self._postgres_url, HOST, self.port)

    def stop(self) -> None:
        # It has nothing to save, and from 1.23 SIGTERM waits for every client to leave.
        self.kill()

    @classmethod
    def _find_binary(cls) -> Path | None:
        return find_program("pgbouncer")

    def _initialise(self, folder: Path) -> None:
        postgres = urlsplit(self._postgres_url)
        login = f"user={unquote(postgres.username or 'postgres')}"
        if postgres.password:
            login += f" password='{unquote(postgres.password)}'"
        settings = folder / "pgbouncer.ini"
        settings.write_text(
            "[databases]\n"
            f"* = host={postgres.hostname} port={postgres.port or 5432} {login}\n"
            "[pgbouncer]\n"
            f"listen_addr = {HOST}\n"
            f"listen_port = {self.port}\n"
            "unix_socket_dir =\n"
            "auth_type = any\n"
            "pool_mode = transaction\n"
            "max_client_conn = 300\n"
        )
        self._hand_over(settings)

    def _command(self, folder: Path) -> list[str]:
        return [str(self._binary), str(folder / "pgbouncer.ini")]

    def _answers(self) -> bool:
        return accepts_connections(self.url)
