"""The cache's file: rows of JSON in SQLite. It never makes anyone wait, and may vanish at any time."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from ledger.cache.version import code_version
from ledger_projections.tables import Tables

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA journal_size_limit = 1000000;
CREATE TABLE IF NOT EXISTS rows (place INTEGER, key TEXT, value BLOB, PRIMARY KEY (place, key)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS long_values (place INTEGER, key TEXT, value BLOB, PRIMARY KEY (place, key));
"""
# A search that passes a row of `rows` reads all of it, so a longer value is kept apart and its row has none.
_MAX_INLINE_BYTES = 900
_SELECT = """
SELECT key, coalesce(value, (SELECT value FROM long_values WHERE place = rows.place AND key = rows.key))
FROM rows WHERE place = ? AND """
_OPENING_WAIT_SECONDS = 2
_FIRST_PAGE_ROWS, _MAX_PAGE_ROWS = 21, 5000
_PART_SIZE = 2**24
_STAMP, _TYPES = "stamp", "types"
_Row = tuple[int, str, bytes | None]


class CacheDamaged(BaseException):
    """The cache cannot be believed. Whoever catches this deletes it and starts again.

    It is no `Exception`, so that it passes through a user's subject, and the code that catches its faults.
    """


def _sealed(key: str, content: bytes) -> bytes:
    """SQLite notices damage to its own structure, but not to what a row holds."""
    return content + zlib.crc32(key.encode() + content).to_bytes(4)


def _unsealed(key: str, stored: bytes) -> Any:
    if _sealed(key, stored[:-4]) != stored:
        raise CacheDamaged
    return from_json(stored[:-4])


class Part:
    """The tables of one fold, with a stamp that says what they were folded from."""

    def __init__(self, connection: sqlite3.Connection, number: int) -> None:
        self._connection = connection
        self._first_place = number * _PART_SIZE
        self._read_only = self._replacing = False

    def _place(self, table: str) -> int:
        # A number in place of the table's name makes the file a third smaller.
        return self._first_place + zlib.crc32(table.encode()) % _PART_SIZE

    def _select(self, condition: str, *values: Any) -> list[tuple[str, Any]]:
        try:
            rows = self._connection.execute(_SELECT + condition, values)
            return [(key, _unsealed(key, value)) for key, value in rows]
        except UnicodeEncodeError:
            return []
        except (sqlite3.DatabaseError, ValueError, TypeError, AttributeError) as error:
            raise CacheDamaged from error

    def get(self, table: str, key: str) -> Any:
        rows = self._select("key = ?", self._place(table), key)
        return rows[0][1] if rows else None

    def between(
        self, table: str, start: str, stop: str, backwards: bool = False
    ) -> Iterator[tuple[str, Any]]:
        """Read in growing pages, since a caller may want only the first few rows."""
        condition = f"key >= ? AND key < ? ORDER BY key {'DESC' if backwards else 'ASC'} LIMIT ?"
        size = _FIRST_PAGE_ROWS
        while True:
            page = self._select(condition, self._place(table), start, stop, size)
            yield from page
            if len(page) < size:
                return
            start, stop = (start, page[-1][0]) if backwards else (f"{page[-1][0]}\0", stop)
            size = min(8 * size, _MAX_PAGE_ROWS)

    def stamp(self) -> Any:
        """What the saved rows were folded from, if this very code folded them."""
        match self.get(_STAMP, ""):
            case [version, stamp] if version == code_version(
                name for name, _ in self.between(_TYPES, "", "~")
            ):
                return stamp
        return None

    def start_again(self) -> None:
        """The next save replaces every row."""
        self._replacing = True

    def save(self, tables: Tables, stamp: Any) -> None:
        """Keep the changes, unless another process is writing. An unfinished fold has None for its stamp."""
        if self._read_only:
            return
        tables[_STAMP][""] = [code_version(name for name, _ in tables[_TYPES].items()), stamp]
        try:
            self._store(tables)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY):
                raise CacheDamaged from error
            # The rows on disk are now behind these tables, so nothing later may be laid over them.
            self._read_only = True
        else:
            self._replacing = False
            tables.rest_on(self)

    def _store(self, tables: Tables) -> None:
        execute, execute_many = self._connection.execute, self._connection.executemany
        if self._replacing:
            span = self._first_place, self._first_place + _PART_SIZE - 1
            execute("DELETE FROM rows WHERE place BETWEEN ? AND ?", span)
            execute("DELETE FROM long_values WHERE place BETWEEN ? AND ?", span)
        long_rows: list[_Row] = []
        execute_many("REPLACE INTO rows VALUES (?, ?, ?)", self._rows(tables, long_rows))
        execute_many("REPLACE INTO long_values VALUES (?, ?, ?)", long_rows)
        execute_many("DELETE FROM rows WHERE place = ? AND key = ?", self._gone(tables))

    def _rows(self, tables: Tables, long_rows: list[_Row]) -> Iterator[_Row]:
        for name, table in tables.items():
            place = self._place(name)
            for key, value in table.changes.items():
                if value is None:
                    continue
                stored = _sealed(key, to_json(value))
                if len(stored) <= _MAX_INLINE_BYTES:
                    yield place, key, stored
                else:
                    long_rows.append((place, key, stored))
                    yield place, key, None

    def _gone(self, tables: Tables) -> Iterator[tuple[int, str]]:
        for name, table in tables.items():
            yield from ((self._place(name), key) for key, value in table.changes.items() if value is None)


class Database:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "cache.sqlite"
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._was_damaged = False

    def begin(self) -> sqlite3.Connection | None:
        """Start a consistent look at the cache. None if it cannot be had, as on a read-only disk."""
        # A write refreshes the views before its own look has ended.
        self.end(keep=True)
        if self._was_damaged:
            self._was_damaged = False
            return None
        try:
            if self._connection is None or self._inode != self._current_inode():
                self._connect()
            assert self._connection is not None
            self._connection.execute("BEGIN")
            self._connection.execute("SELECT 1 FROM rows LIMIT 1").fetchall()
        except (OSError, sqlite3.OperationalError):
            self.close()
        except sqlite3.DatabaseError:
            self.delete()
        return self._connection

    def give_up(self) -> None:
        """Delete a damaged cache. The next look does without one, since a full disk would damage that too."""
        self.delete()
        self._was_damaged = True

    def end(self, *, keep: bool) -> None:
        try:
            if self._connection and self._connection.in_transaction:
                self._connection.execute("COMMIT" if keep else "ROLLBACK")
        except sqlite3.DatabaseError:
            self.close()

    def _current_inode(self) -> int | None:
        with suppress(FileNotFoundError):
            return self._path.stat().st_ino
        return None

    def _connect(self) -> None:
        self.close()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._connection = sqlite3.connect(
            self._path, timeout=_OPENING_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection.executescript(_SCHEMA)
        self._inode = self._current_inode()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def delete(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                os.unlink(f"{self._path}{suffix}")
