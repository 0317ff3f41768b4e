"""Writes a commit's objects as one small pack: two files to sync, where loose objects would be seven."""

import hashlib
import struct
import zlib
from itertools import accumulate

_TYPE_CODES = {"commit": 1, "tree": 2, "blob": 3}


class NewObjects:
    """Objects that are not in the repository yet."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self._kinds: dict[str, str] = {}

    def add(self, kind: str, content: bytes) -> str:
        object_id = hashlib.sha1(b"%s %d\0%s" % (kind.encode(), len(content), content)).hexdigest()
        self.contents[object_id], self._kinds[object_id] = content, kind
        return object_id

    def packed(self) -> tuple[str, bytes, bytes]:
        """The pack's name, the pack and its index, as gitformat-pack(5) describes them."""
        ids = sorted(self.contents)
        rows = [_row(self._kinds[object_id], self.contents[object_id]) for object_id in ids]
        header = struct.pack(">4sII", b"PACK", 2, len(ids))
        pack = header + b"".join(rows)
        checksum = hashlib.sha1(pack).digest()
        first_bytes = [0] * 256
        for object_id in ids:
            first_bytes[int(object_id[:2], 16)] += 1
        offsets = accumulate(map(len, rows[:-1]), initial=len(header))
        index = b"".join(
            [
                struct.pack(">4sI256I", b"\xfftOc", 2, *accumulate(first_bytes)),
                bytes.fromhex("".join(ids)),
                struct.pack(f">{2 * len(ids)}I", *map(zlib.crc32, rows), *offsets),
                checksum,
            ]
        )
        return f"pack-{checksum.hex()}", pack + checksum, index + hashlib.sha1(index).digest()


def _row(kind: str, content: bytes) -> bytes:
    size = len(content)
    header = bytearray([_TYPE_CODES[kind] << 4 | size & 15])
    size >>= 4
    while size:
        header[-1] |= 0x80
        header.append(size & 0x7F)
        size >>= 7
    # A tree is mostly hashes, and is about to become a delta anyway.
    return bytes(header) + zlib.compress(content, 0 if kind == "tree" else 6)
