import os
from pathlib import Path

import pymysql

from harness.databases import connect, run_sql
from harness.servers.base import HOST, Server, ServerError, find_program

DATABASE = "queuety"
NOT_DURABLE = ("--innodb-flush-log-at-trx-commit=2", "--innodb-doublewrite=0", "--skip-log-bin")


class MySQL(Server):
    """MariaDB or MySQL, whichever comes first on PATH."""

    options: tuple[str, ...] = ()  # more for the command line, from the next start

    @property
    def url(self) -> str:
        return f"mysql://root@{HOST}:{self.port}/{DATABASE}"

    @property
    def is_mariadb(self) -> bool:
        return "MariaDB" in self.version

    def set_password(self, user: str, password: str) -> None:
        """Makes the user, if need be."""
        run_sql(
            self.url,
            f"CREATE USER IF NOT EXISTS {user}@localhost",
            f"ALTER USER {user}@localhost IDENTIFIED BY '{password}'",
            f"GRANT ALL ON *.* TO {user}@localhost",
        )

    def offer_tls(self, ca: Path, certificate: Path, key: Path) -> None:
        self.options = (f"--ssl-ca={ca}", f"--ssl-cert={certificate}", f"--ssl-key={key}")

    def offer_no_tls(self) -> None:
        self.options = ("--skip-ssl",) if self.is_mariadb else ("--tls-version=",)

    @classmethod
    def _find_binary(cls) -> Path | None:
        return find_program("mysqld", "mariadbd")

    def _initialise(self, folder: Path) -> None:
        if self.is_mariadb:
            passwordless_root = ["--auth-root-authentication-method=normal", "--skip-test-db"]
            self._run([self._mariadb_installer(), *_common_options(folder), *passwordless_root])
        else:
            self._run([str(self._binary), *_common_options(folder), "--initialize-insecure"])

    def _mariadb_installer(self) -> str:
        installer = find_program("mariadb-install-db", "mysql_install_db")
        if installer is None:
            raise ServerError("MariaDB's mariadb-install-db is not on PATH")
        return str(installer)

    def _command(self, folder: Path) -> list[str]:
        return [
            str(self._binary),
            *_common_options(folder),
            f"--bind-address={HOST}",
            f"--port={self.port}",
            f"--socket={folder / 'server.sock'}",
            f"--pid-file={folder / 'server.pid'}",
            "--max-connections=300",
            "--character-set-server=utf8mb4",
            *(() if self.is_mariadb else ("--mysqlx=OFF",)),  # It would take a fixed second port.
            *(() if self.durable else NOT_DURABLE),
            *self.options,
        ]

    def _answers(self) -> bool:
        try:
            with connect(self.url.removesuffix(DATABASE)) as connection:
                connection.cursor().execute(f"CREATE DATABASE IF NOT EXISTS {DATABASE}")
        except pymysql.OperationalError:
            return False
        return True


def _common_options(folder: Path) -> list[str]:
    return [
        "--no-defaults",  # Only heeded as the first option.
        f"--datadir={folder / 'data'}",
        # A starting server deletes the temporary tables it finds, even another server's.
        f"--tmpdir={folder}",
        *(["--user=root"] if os.geteuid() == 0 else []),
    ]
