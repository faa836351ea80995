import signal
from pathlib import Path
from typing import Self

from harness.databases import accepts_connections, run_sql
from harness.servers.base import HOST, Server, find_program

NOT_DURABLE = ("fsync=off", "synchronous_commit=off", "full_page_writes=off")


class Postgres(Server):
    refuses_root = True
    stop_signal = signal.SIGINT  # On SIGTERM it would wait for every client to leave.
    _copied_from = ""  # the URL of the server whose data a standby begins with

    @property
    def url(self) -> str:
        return f"postgresql://postgres@{HOST}:{self.port}/postgres"

    def set_password(self, user: str, password: str) -> None:
        """Makes the user, if need be."""
        exists = run_sql(self.url, f"SELECT 1 FROM pg_roles WHERE rolname = '{user}'")
        verb = "ALTER" if exists else "CREATE"
        run_sql(self.url, f"{verb} USER {user} SUPERUSER PASSWORD '{password}'")

    def configure(self, settings: dict[str, str]) -> None:
        """Restart with these in the configuration file, where PostgreSQL's tools see them too."""
        with (self._data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())
        self.restart()

    def follow(self, primary: Self) -> None:
        """Start as a standby. A former primary first drops whatever the new one never received."""
        if self._folder is None:
            self._copied_from = primary.url
        else:
            source = f"--source-server={primary.url}"
            self._run_tool("pg_rewind", f"--target-pgdata={self._data}", source, "-R")
        self.start()

    @property
    def _data(self) -> Path:
        assert self._folder is not None
        return self._folder / "data"

    def _run_tool(self, name: str, *arguments: str) -> None:
        self._run([str(self._binary.resolve().with_name(name)), *arguments, "--no-sync"])

    @classmethod
    def _find_binary(cls) -> Path | None:
        debian_folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        return find_program("postgres", also_in=tuple(map(str, debian_folders)))

    def _initialise(self, folder: Path) -> None:
        data = f"--pgdata={self._data}"
        if self._copied_from:
            source = f"--dbname={self._copied_from}"
            self._run_tool("pg_basebackup", data, source, "--checkpoint=fast", "-R")
            return
        self._run_tool(
            "initdb", data, "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C"
        )
        (self._data / "pg_hba.conf").write_text(
            f"host all,replication postgres {HOST}/32 trust\nhost all all {HOST}/32 scram-sha-256\n"
        )

    def _command(self, folder: Path) -> list[str]:
        settings = [
            f"listen_addresses={HOST}",
            f"port={self.port}",
            "unix_socket_directories=",
            "max_connections=300",
            *(() if self.durable else NOT_DURABLE),
        ]
        return [str(self._binary), "-D", str(self._data), *(f"--{each}" for each in settings)]

    def _answers(self) -> bool:
        return accepts_connections(self.url)

    def _discard(self) -> None:
        # A killed server's shared memory outlives it, until a later one in its folder frees it.
        if self._process is not None and self._process.returncode == -signal.SIGKILL:
            self.start()
        self.stop()
