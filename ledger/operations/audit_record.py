"""What the last audit without a fault found, kept in the clone so that `verify --since` can go on from it."""

import json
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ledger.cache.version import code_version
from ledger.store import messages
from ledger.store.checkout import write_whole
from ledger.store.log import Delta
from ledger.store.place import Place

_AUDITING_CODE = ("store/*.py", "operations/*.py")


@dataclass(frozen=True)
class AuditRecord:
    """Of the history of `commit`, which has `commits` commits and events of these `types`.

    `repaired` has the note on each path that was repaired, `undone` the id of each event that was ever
    declared undone, and `reverted` the commits that reverts name.
    """

    commit: str
    commits: int
    types: list[str]
    repaired: dict[str, str]
    undone: list[str]
    reverted: list[str]


def load_record(place: Place) -> AuditRecord | None:
    """None if there is none, or it is damaged, or an audit of its commit might now end otherwise."""
    try:
        seal, _, content = _file(place).read_bytes().partition(b"\n")
        if seal != _seal(content):
            return None
        basis, fields = json.loads(content)
        record = AuditRecord(**fields)
    except (OSError, ValueError, TypeError):
        return None
    return record if basis == _basis(place, record) else None


def save_record(place: Place, record: AuditRecord | None) -> None:
    """None removes it. Where nothing can be written, the next audit is merely a whole one."""
    with suppress(OSError):
        if record is None:
            _file(place).unlink()
        else:
            content = json.dumps([_basis(place, record), vars(record)]).encode()
            write_whole(_file(place), _seal(content) + b"\n" + content)


def reverted_in(place: Place, deltas: Sequence[Delta]) -> set[str]:
    """The commits that are named as reverted where events were removed or put back."""
    removed = {path for delta in deltas for path in delta.removed}
    moving = (d for d in deltas if d.removed or not removed.isdisjoint(d.added)) if removed else ()
    return {name for d in moving for name in messages.reverted_commits(place.repo.commit(d.commit).message)}


def _file(place: Place) -> Path:
    return place.repo.private_dir / "audited"


def _seal(content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content)


def _basis(place: Place, record: AuditRecord) -> list[object]:
    """What an audit depends on, beside its commit."""
    present = _which_are_here(place, record.reverted)
    return [code_version(record.types), _auditing_code(), list(place.prefixes), present]


def _auditing_code() -> int:
    package = Path(__file__).parent.parent
    files = sorted(file for pattern in _AUDITING_CODE for file in package.glob(pattern))
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


def _which_are_here(place: Place, commits: Iterable[str]) -> int:
    """A revert is judged by the commit that it names, which a fetch can bring and `git gc` can take."""
    asked = "".join(f"{name}^{{commit}}\n" for name in commits).encode()
    return zlib.crc32(place.repo.try_git("cat-file", "--batch-check", stdin=asked).stdout if asked else b"")
