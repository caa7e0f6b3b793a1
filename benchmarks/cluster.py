"""A private PostgreSQL server, reached only through a socket in its own temporary folder."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import psycopg

PASSWORD = "p@ss/Tr0ub4dor"
_START_SECONDS = 60


def programs() -> Path | None:
    """Return the folder of PostgreSQL's own programs, which Debian keeps off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].resolve().parent if found else None


class Cluster:
    def __init__(self, folder: Path, *, durable: bool) -> None:
        self.folder, self._data, self._durable = folder, folder / "data", durable
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
        if self._user:
            shutil.chown(folder, self._user)
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        options = ["--username=clerk", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        if self._run("initdb", *options, "--encoding=UTF8", "--locale=C").wait():
            raise RuntimeError((folder / "log").read_text())

    def _run(self, program: str, *options: str) -> subprocess.Popen[bytes]:
        command = [f"{programs()}/{program}", "-D", str(self._data), *options]
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, user=self._user, stdout=log, stderr=log
            )

    def url(self, database: str) -> str:
        password = quote(PASSWORD, safe="")
        return f"postgresql://clerk:{password}@/{database}?host={self.folder}&port=5432"

    def sql(self, database: str, statement: str) -> list[tuple[object, ...]]:
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def create(self, database: str) -> str:
        self.sql("postgres", f"CREATE DATABASE {database}")
        return self.url(database)

    def start(self) -> None:
        options = ["-k", str(self.folder), "-p", "5432", "--listen-addresses="]
        options.append(f"--fsync={self._durable}")
        deadline = time.monotonic() + _START_SECONDS
        self._server = self._run("postgres", *options)
        while time.monotonic() < deadline:
            with suppress(psycopg.OperationalError):
                self.sql("postgres", "SELECT 1")
                return
            time.sleep(0.05)
            if self._server.poll() is not None:  # A killed server's processes had yet to end.
                self._server = self._run("postgres", *options)
        raise RuntimeError((self.folder / "log").read_text())

    def kill(self) -> None:
        """End every process at once with nothing flushed, so that the next start must recover."""
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait()


@contextmanager
def running_cluster(*, durable: bool) -> Iterator[Cluster]:
    with TemporaryDirectory(prefix="audit-") as folder:
        cluster = Cluster(Path(folder), durable=durable)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.kill()
