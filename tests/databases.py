"""Real databases that load a table and run a query. A server lives in a temporary folder, on a socket of its own."""

import csv
import getpass
import io
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb

from support import run, unavailable

NAMES = ["sqlite", "duckdb", "postgresql", "mariadb"]
# Not the zone of any test's table, so that a query which leans on the session's clock goes wrong.
SESSION_ZONE, SESSION_OFFSET = "America/Panama", "-05:00"


class Database:
    """`score` gives the columns that a query adds to the table `data`, as text or None, row for row."""

    quote = '"'
    types = {}  # noqa: RUF012

    def score(self, query, types, rows):
        """`types` gives each column's standard SQL type, and `rows` are lists of text or None."""
        columns = ", ".join(f"{self.name(name)} {self.types.get(kind, kind)}" for name, kind in types.items())
        values = ", ".join(f"({place}, {', '.join(map(self.literal, row))})" for place, row in enumerate(rows))
        load = ["DROP TABLE IF EXISTS data", f"CREATE TABLE data (place INTEGER, {columns})"]
        results = self.execute([*load, f"INSERT INTO data VALUES {values}"], f"{query} ORDER BY place")
        return [list(column) for column in zip(*results, strict=True)][len(types) + 1 :]

    def name(self, name):
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def literal(self, text):
        return "NULL" if text is None else "'" + text.replace("'", "''") + "'"


class SQLite(Database):
    dialect = "sqlite"

    def execute(self, statements, query):
        with closing(sqlite3.connect(":memory:")) as connection:
            for statement in statements:
                connection.execute(statement)
            return [[None if cell is None else str(cell) for cell in row] for row in connection.execute(query)]


class DuckDB(Database):
    dialect = "duckdb"

    def execute(self, statements, query):
        with duckdb.connect(config={"threads": 1}) as connection:
            connection.execute(";".join([f"SET TimeZone = '{SESSION_ZONE}'", *statements]))
            return connection.execute(f"SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ({query})").fetchall()


class PostgreSQL(Database):
    dialect = "postgresql"

    def __init__(self, client):
        self._client = client

    def execute(self, statements, query):
        script = ";\n".join([f"SET TIME ZONE '{SESSION_ZONE}'", *statements, query])
        text = run(*self._client, "--csv", "--tuples-only", "--pset=null=∅", input=script.encode())
        return [[None if cell == "∅" else cell for cell in row] for row in csv.reader(io.StringIO(text, newline=""))]


class MariaDB(Database):
    dialect, quote = "mariadb", "`"
    types = {"REAL": "FLOAT", "TIMESTAMP": "DATETIME(6)", "TIMESTAMPTZ": "TIMESTAMP(6) NULL", "INTERVAL": "TIME"}  # noqa: RUF012

    def __init__(self, client):
        self._client = client

    def literal(self, text):
        return super().literal(text).replace("\\", "\\\\")

    def execute(self, statements, query):
        from lxml import etree

        setup = ["CREATE DATABASE IF NOT EXISTS test CHARACTER SET utf8mb4", "USE test", "SET time_zone = '+00:00'"]
        script = ";\n".join([*setup, *statements, f"SET time_zone = '{SESSION_OFFSET}'", query])
        rows = etree.fromstring(run(*self._client, "--xml", input=script.encode()).encode())
        return [[None if len(cell.attrib) > 1 else cell.text or "" for cell in row] for row in rows]


@contextmanager
def started(name):
    if name in ("sqlite", "duckdb"):
        yield SQLite() if name == "sqlite" else DuckDB()
        return
    # Not under pytest's folder: a socket's path must be short, and another user must be able to reach it.
    with tempfile.TemporaryDirectory(prefix="dtviz-") as folder:
        user = "nobody" if os.geteuid() == 0 else None  # neither server runs as root
        shutil.chown(folder, user or getpass.getuser())
        prepare, serve, client = (_postgresql if name == "postgresql" else _mariadb)(Path(folder))
        run(*prepare, user=user, cwd=folder)
        server = subprocess.Popen(serve, user=user, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            while subprocess.run(client, input=b"SELECT 1", capture_output=True).returncode:
                assert server.poll() is None, f"{name} did not start"
                time.sleep(0.1)
            yield (PostgreSQL if name == "postgresql" else MariaDB)(client)
        finally:
            server.terminate()
            server.wait()


def _postgresql(folder):
    initdb, postgres, psql = (_installed(name) for name in ("initdb", "postgres", "psql"))
    return (
        [
            initdb,
            "--no-sync",
            "--auth=trust",
            "--username=test",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            folder / "data",
        ],
        [postgres, "-D", folder / "data", "-k", folder, "-p", "5432", "-c", "listen_addresses=", "-c", "fsync=off"],
        [
            psql,
            "-Xq",
            "-v",
            "ON_ERROR_STOP=1",
            f"host={folder} port=5432 user=test dbname=postgres client_encoding=UTF8",
        ],
    )


def _mariadb(folder):
    install, server, client = (_installed(name) for name in ("mariadb-install-db", "mariadbd", "mariadb"))
    files = ["--no-defaults", f"--datadir={folder / 'data'}", f"--tmpdir={folder}", "--innodb-log-file-size=4M"]
    socket = f"--socket={folder / 'socket'}"
    return (
        [install, *files, "--skip-test-db", "--skip-name-resolve"],
        [server, *files, socket, "--skip-networking", "--skip-grant-tables", "--default-storage-engine=MyISAM"],
        [client, "--no-defaults", "--protocol=socket", socket, "--default-character-set=utf8mb4", "--binary-mode"],
    )


def _installed(name):
    """Debian keeps the servers off a user's PATH."""
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), "/usr/sbin", os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(map(str, folders))) or unavailable(f"{name} is not installed")
