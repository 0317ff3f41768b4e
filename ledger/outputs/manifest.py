"""What was last written to a folder of views, by which a hand edit is told from a stale view."""

import json
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


def _stamp(stat: os.stat_result) -> list[int]:
    return [stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns]


@dataclass
class Manifest:
    """`basis` says what the views were rendered from; `files` has each one's size, checksum and stamp."""

    commit: str = ""
    basis: dict[str, Any] = field(default_factory=dict)
    files: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def load(cls, record: Path) -> "Manifest":
        with suppress(OSError, ValueError, TypeError):
            commit, rest = record.read_text().split("\n", 1)
            return cls(commit, **json.loads(rest))
        return cls()

    def save(self, record: Path) -> None:
        # The hooks read the first line. A torn file only costs a full render, so it is written in place.
        text = f"{self.commit}\n{json.dumps({'basis': self.basis, 'files': self.files})}"
        with open(os.open(record, os.O_WRONLY | os.O_CREAT, 0o666), "w") as file:
            file.write(text)
            file.truncate()

    def note(self, name: str, file: Path, checksum: int) -> None:
        stat = file.stat()
        self.files[name] = [stat.st_size, checksum, *_stamp(stat)]

    def checksum(self, name: str) -> int:
        return self.files[name][1]

    def is_untouched(self, name: str, file: Path) -> bool:
        """Whether the file still holds what was written to it."""
        try:
            size, checksum, *stamp = self.files[name]
            stat = file.stat()
            return stat.st_size == size and (
                _stamp(stat) == stamp or zlib.crc32(file.read_bytes()) == checksum
            )
        except (KeyError, OSError):
            return False
