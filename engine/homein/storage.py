"""Private folders and SQLite databases, for the index and the sessions alike."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from homein.errors import HomeinError

BUSY_SECONDS = 30
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DAMAGE_MESSAGES = ("Could not decode to UTF-8", "no such table", "no such column", "unsupported file format")


def private_folder(folder: Path) -> Path:
    """Creates a folder, and any missing parent, for its owner only."""
    if not folder.is_dir():
        private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def connect(file: Path) -> sqlite3.Connection:
    """Opens a database that several processes share. The caller serialises its own threads."""
    private_folder(file.parent)
    if not file.exists():
        # Only a new file: closing any descriptor of a database drops this process's locks on it.
        os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
    return sqlite3.connect(file, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)


def share(database: sqlite3.Connection) -> None:
    """Turns on write-ahead logging. SQLite does not wait for other processes here, so this does."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("PRAGMA journal_size_limit = 8000000")


def open_shared(file: Path, schema: str) -> sqlite3.Connection:
    """Opens a shared database and creates what `schema` declares."""
    database = connect(file)
    try:
        share(database)
        database.executescript(schema)
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Holds the write lock from the first read to the commit."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def is_damage(error: BaseException) -> bool:
    """Whether SQLite failed on the file's content, as opposed to the disk or a lock."""
    if not isinstance(error, sqlite3.DatabaseError):
        return False
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES or str(error).startswith(_DAMAGE_MESSAGES)


def files_of(database_file: Path) -> list[Path]:
    """A database and the two files of its log."""
    return [database_file.with_name(database_file.name + suffix) for suffix in ("", "-wal", "-shm")]


def unwritable(folder: Path, error: BaseException) -> HomeinError:
    return HomeinError(
        f"Cannot write to {folder}: {error}. Free some space or fix its permissions, "
        "or set HOMEIN_HOME to a writable folder."
    )
