"""Replaces the files that we wrote into a user's folder, and no others."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from pydantic import TypeAdapter, ValidationError

from ledger.errors import Problem, Refused
from ledger.store.checkout import scratch_path, write_whole

_Digests = dict[str, list[str]]
"""For each file, the digests of the contents that are ours."""
Content = bytes | IO[bytes]
_BLOCK_BYTES = 2**20


def in_the_way(*files: Path, kind: str) -> Refused:
    reason = f"is not from an earlier {kind}, or was edited since"
    hint = "move it away, or choose another --out"
    return Refused("file_in_the_way", *(Problem(reason, hint=hint, file=str(file)) for file in files))


def replace_files(folder: Path, files: Mapping[str, Content], kind: str) -> None:
    """Write `files`, and remove the rest of the last `kind` of output. A refusal changes nothing."""
    if folder.exists() and not folder.is_dir():
        reason = "is a file, and this needs a folder"
        raise Refused("file_in_the_way", Problem(reason, hint="choose another --out", file=str(folder)))
    listing = folder / f".ledger-{kind.replace(' ', '-')}"
    earlier = _listed(listing, kind)
    wanted = {name: [_digest(content)] for name, content in sorted(files.items())}
    known = {name: earlier.get(name, []) + wanted.get(name, []) for name in earlier | wanted}
    found = {name: _found(folder, name) for name in known}
    if foreign := [name for name in wanted if found[name] not in (None, *known[name])]:
        raise in_the_way(*(folder / name for name in foreign), kind=kind)
    # Both generations are listed meanwhile, so that a run cut short is finished by the next.
    write_whole(listing, json.dumps(known).encode())
    for name in earlier.keys() - wanted.keys():
        if found[name] in earlier[name]:
            (folder / name).unlink()
    for name, content in files.items():
        if found[name] not in wanted[name]:
            write_content(folder / name, content)
    write_whole(listing, json.dumps(wanted, indent=0).encode())


def write_content(file: Path, content: Content) -> None:
    """As `write_whole`, but a stream is copied without being held."""
    if isinstance(content, bytes):
        return write_whole(file, content)
    file.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_path(file.parent)
    try:
        content.seek(0)
        with open(scratch, "wb") as copy:
            shutil.copyfileobj(content, copy)
        scratch.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def _listed(listing: Path, kind: str) -> _Digests:
    try:
        return TypeAdapter(_Digests).validate_json(listing.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValidationError:
        raise in_the_way(listing, kind=kind) from None


def _found(folder: Path, name: str) -> str | None:
    """The file's digest, or None if its place is free. A link, or a path out of the folder, is never ours."""
    file = folder / name
    if any(part.is_symlink() for part in (file, file.parent)) or not file.resolve().is_relative_to(folder):
        return "a link"
    if file.is_file():
        with open(file, "rb") as stream:
            return _digest(stream)
    return "not a file" if file.exists() or file.parent.is_file() else None


def _digest(content: Content) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    digest = hashlib.sha256()
    content.seek(0)
    while block := content.read(_BLOCK_BYTES):
        digest.update(block)
    return digest.hexdigest()
