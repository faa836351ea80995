import signal
from pathlib import Path

from harness.databases import accepts_connections, run_sql
from harness.servers.base import HOST, Server, find_program

NOT_DURABLE = ("fsync=off", "synchronous_commit=off", "full_page_writes=off")


class Postgres(Server):
    refuses_root = True
    stop_signal = signal.SIGINT  # On SIGTERM it would wait for every client to leave.

    @property
    def url(self) -> str:
        return f"postgresql://postgres@{HOST}:{self.port}/postgres"

    def set_password(self, user: str, password: str) -> None:
        """Makes the user, if need be."""
        exists = run_sql(self.url, f"SELECT 1 FROM pg_roles WHERE rolname = '{user}'")
        verb = "ALTER" if exists else "CREATE"
        run_sql(self.url, f"{verb} USER {user} SUPERUSER PASSWORD '{password}'")

    @classmethod
    def _find_binary(cls) -> Path | None:
        debian_folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        return find_program("postgres", also_in=tuple(map(str, debian_folders)))

    def _initialise(self, folder: Path) -> None:
        self._run(
            [
                str(self._binary.resolve().with_name("initdb")),
                f"--pgdata={folder / 'data'}",
                "--username=postgres",
                "--auth=trust",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync",
            ]
        )
        (folder / "data" / "pg_hba.conf").write_text(
            f"host all postgres {HOST}/32 trust\nhost all all {HOST}/32 scram-sha-256\n"
        )

    def _command(self, folder: Path) -> list[str]:
        settings = [
            f"listen_addresses={HOST}",
            f"port={self.port}",
            "unix_socket_directories=",
            "max_connections=300",
            *(() if self.durable else NOT_DURABLE),
        ]
        return [str(self._binary), "-D", str(folder / "data"), *(f"--{each}" for each in settings)]

    def _answers(self) -> bool:
        return accepts_connections(self.url)

    def _discard(self) -> None:
        # A killed server's shared memory outlives it, until a later one in its folder frees it.
        if self._process is not None and self._process.returncode == -signal.SIGKILL:
            self.start()
        self.stop()
