import socket
from pathlib import Path

from harness.servers.base import HOST, Server, find_program


class Redis(Server):
    """When durable it syncs every write, as the SQL servers do. Otherwise it stores nothing."""

    @property
    def url(self) -> str:
        return f"redis://{HOST}:{self.port}/0"

    @classmethod
    def _find_binary(cls) -> Path | None:
        return find_program("redis-server")

    def _initialise(self, folder: Path) -> None:
        (folder / "redis.conf").write_text(
            f"bind {HOST}\n"
            f"port {self.port}\n"
            'save ""\n'
            f"appendonly {'yes' if self.durable else 'no'}\n"
            "appendfsync always\n"
        )

    def _command(self, folder: Path) -> list[str]:
        return [str(self._binary), str(folder / "redis.conf")]

    def _answers(self) -> bool:
        try:
            with socket.create_connection((HOST, self.port), timeout=5) as connection:
                connection.sendall(b"PING\r\n")
                return connection.recv(16).startswith(b"+PONG")
        except OSError:
            return False
