"""What was last written to a folder of views, by which a hand edit is told from a stale view.

The record is a line with the commit and a line of JSON. Before a view changes, a line with a claim is
added, so a refresh that is cut short leaves no bytes that the record does not know. It is kept twice,
and one copy is whole while the other is written.
"""

import errno
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


class Claim(NamedTuple):
    """A view is ours if it has this size and checksum, followed by any first part of `appended`."""

    name: str
    size: int
    checksum: int
    appended: str = ""

    def covers(self, content: bytes) -> bool:
        start, rest = content[: self.size], content[self.size :]
        is_same = len(start) == self.size and zlib.crc32(start) == self.checksum
        return is_same and self.appended.encode().startswith(rest)


@dataclass
class Manifest:
    """`basis` says what the views were rendered from; `files` has each one's size, checksum and stamp."""

    commit: str = ""
    basis: dict[str, Any] = field(default_factory=dict)
    files: dict[str, list[int]] = field(default_factory=dict)
    _copies_lack_files: bool = field(default=False, init=False)

    @classmethod
    def load(cls, record: Path, folder: Path) -> "Manifest":
        first, second = map(_read, _copies(record))
        manifest, lines = cls(), first.split(b"\n")
        with suppress(ValueError, TypeError, IndexError):
            manifest = cls(lines[0].decode(), **json.loads(lines[1]))
        if first != second or lines[2:] != [b""] or not manifest.files:
            manifest._recover(folder, [*lines, *second.split(b"\n")])
        return manifest

    def _recover(self, folder: Path, lines: list[bytes]) -> None:
        """Take in what an unfinished refresh wrote. Without a basis, the next one renders every view."""
        self.basis, self._copies_lack_files = {}, True
        claims: dict[str, set[Claim]] = {}
        for line in dict.fromkeys(lines):
            for claim in _claims_in(line):
                claims.setdefault(claim.name, set()).add(claim)
                self.files.setdefault(claim.name, [claim.size, claim.checksum])
        for name, possible in claims.items():
            with suppress(OSError):
                # The stamp is left out, since someone may be editing the file right now.
                content = (folder / name).read_bytes()
                if any(claim.covers(content) for claim in possible):
                    self.files[name] = [len(content), zlib.crc32(content)]

    def announce(self, record: Path, *claims: Claim) -> None:
        """Call this before a view changes. If it raises, the view must stay as it is."""
        try:
            if self._copies_lack_files:
                record.parent.mkdir(exist_ok=True)
                claims += tuple(Claim(name, entry[0], entry[1]) for name, entry in self.files.items())
            line = f"\n{json.dumps(claims, ensure_ascii=False)}".encode()
            for copy in _copies(record):
                _put(copy, line, append=True)
            self._copies_lack_files = False
        except OSError as error:
            # A read-only repository can still be rendered into another folder.
            if error.errno not in _READ_ONLY:
                raise

    def save(self, record: Path) -> None:
        if self._copies_lack_files:
            self.announce(record)
        # The hooks read the first line. Writing in place is quicker than a rename, and needs no free room.
        content = f"{self.commit}\n{json.dumps({'basis': self.basis, 'files': self.files})}\n".encode()
        for copy in _copies(record):
            _put(copy, content, append=False)

    def note(self, name: str, file: Path, size: int, checksum: int) -> None:
        """The size is ours and not the file's, so that text which someone added meanwhile shows."""
        self.files[name] = [size, checksum, *_stamp(file.stat())]

    def size(self, name: str) -> int:
        return self.files[name][0]

    def checksum(self, name: str) -> int:
        return self.files[name][1]

    def is_untouched(self, name: str, folder: Path) -> bool:
        """Whether the file still holds what was written to it."""
        try:
            size, checksum, *stamp = self.files[name]
            # Every write asks this of every view, and joining paths takes longer than the look itself.
            stat = os.stat(f"{folder}/{name}")
            return stat.st_size == size and (
                _stamp(stat) == stamp or zlib.crc32((folder / name).read_bytes()) == checksum
            )
        except (KeyError, OSError):
            return False


def _stamp(stat: os.stat_result) -> list[int]:
    return [stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns]


def _copies(record: Path) -> tuple[str, str]:
    return str(record), f"{record}-copy"


def _read(copy: str) -> bytes:
    with suppress(OSError), open(copy, "rb", buffering=0) as file:
        return file.read()
    return b""


def _put(copy: str, content: bytes, *, append: bool) -> None:
    descriptor = os.open(copy, os.O_WRONLY | os.O_CREAT | (os.O_APPEND if append else 0), 0o666)
    try:
        written = 0
        while written < len(content):
            written += os.write(descriptor, content[written:])
        if not append:
            os.ftruncate(descriptor, written)
    finally:
        os.close(descriptor)


def _claims_in(line: bytes) -> Iterator[Claim]:
    """A torn line claims nothing: its view was not touched, or the other copy has the line."""
    try:
        parsed = json.loads(line)
    except ValueError:
        return
    match parsed:
        case {"files": dict(files)}:
            parsed = [[name, *entry[:2], ""] for name, entry in files.items() if isinstance(entry, list)]
    for entry in parsed if isinstance(parsed, list) else ():
        match entry:
            case [str(name), int(size), int(checksum), str(appended)]:
                yield Claim(name, size, checksum, appended)
