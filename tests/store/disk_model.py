"""A disk that keeps only what was synced, fed with the system calls that strace saw.

A file's contents are durable once the file is synced, and a name once its folder is.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

# With `?`, strace passes over a call that the processor lacks.
CALLS = (
    "?open,openat,write,pwrite64,ftruncate,fsync,fdatasync,?rename,?renameat,renameat2,?link,linkat,"
    "?unlink,unlinkat,?mkdir,mkdirat,?rmdir,?chmod,fchmodat,chdir"
)
_CALL = re.compile(r"(\d+) +(\w+)\((.*)\) += (\d+)(?:<(.*?)>)?")
_ARGUMENT = re.compile(r'"(?P<text>[^"]*)"|\w+<(?P<open>[^>]*)>(?P<gone>\(deleted\))?|(?P<plain>[^, ]+)')
_LONG_AGO_SECONDS = 10**9


@dataclass(eq=False)
class File:
    mode: int
    now: bytes = b""
    synced: bytes = b""
    position: int | None = 0
    """Where the next write goes; None to append."""


@dataclass(eq=False)
class Directory:
    now: dict = field(default_factory=dict)
    synced: dict = field(default_factory=dict)


def _bytes(escaped):
    return bytes.fromhex(escaped.replace("\\x", ""))


def _read(path):
    if path.is_dir():
        names = {inner.name: _read(inner) for inner in path.iterdir()}
        return Directory(names, dict(names))
    content = path.read_bytes()
    return File(path.stat().st_mode & 0o777, content, content)


class Disk:
    """Holds one folder. What is in it at the start counts as synced."""

    def __init__(self, root):
        self._root, self._top = root, _read(root)
        self._working_folders = {}

    def replay(self, line):
        """Takes a line of `strace -f -z -y -xx`, and gives its call and arguments."""
        if not (found := _CALL.match(line)):
            return None, []
        process, call, listed, result, opened = found.groups()
        arguments = [*self._arguments(process, call, listed)]
        match call, arguments:
            case "open" | "openat", [_, flags, *mode] if opened:
                self._open(Path(os.fsdecode(_bytes(opened))), flags, *mode)
            case "chdir", [path]:
                self._working_folders[process] = path
            case "write" | "pwrite64", [path, data, _, *offset]:
                self._write(path, data[: int(result)], *offset)
            case "ftruncate", [path, size] if file := self._find(path):
                file.now = file.now[: int(size)].ljust(int(size), b"\0")
            case "fsync" | "fdatasync", [path] if node := self._find(path):
                node.synced = dict(node.now) if isinstance(node, Directory) else node.now
            case "chmod" | "fchmodat", [path, mode] if isinstance(file := self._find(path), File):
                file.mode = int(mode, 8) & 0o777
            case _:
                self._change_names(call.removesuffix("2").removesuffix("at"), arguments)
        return call, arguments

    def _arguments(self, process, call, listed):
        """Every path comes out absolute, whether it was a descriptor, relative, or both."""
        start = self._working_folders.get(process, Path("/"))
        for each in _ARGUMENT.finditer(listed):
            if each["plain"]:
                yield each["plain"]
            elif each["open"] is not None:
                path = Path("/" if each["gone"] else os.fsdecode(_bytes(each["open"])))
                if each[0].startswith("AT_FDCWD"):
                    self._working_folders[process] = path
                if call.endswith(("at", "at2")):
                    start = path
                else:
                    yield path
            elif "write" in call:
                yield _bytes(each["text"])
            else:
                yield Path(os.path.normpath(start / os.fsdecode(_bytes(each["text"]))))

    def _find(self, path):
        if not path.is_relative_to(self._root):
            return None
        node = self._top
        for name in path.relative_to(self._root).parts:
            node = node and node.now.get(name)
        return node

    def _names_beside(self, path):
        folder = self._find(path.parent)
        return folder.now if folder else {}

    def _open(self, path, flags, mode="0"):
        if "O_CREAT" in flags:
            self._names_beside(path).setdefault(path.name, File(int(mode, 8)))
        if "O_RDONLY" not in flags and isinstance(file := self._find(path), File):
            file.position = None if "O_APPEND" in flags else 0
            if "O_TRUNC" in flags:
                file.now = b""

    def _write(self, path, data, offset=None):
        if file := self._find(path):
            at = len(file.now) if file.position is None else file.position
            if offset is not None:
                at = int(offset)
            elif file.position is not None:
                file.position += len(data)
            file.now = file.now[:at].ljust(at, b"\0") + data + file.now[at + len(data) :]

    def _change_names(self, call, arguments):
        match call, arguments:
            case "mkdir", [path, _]:
                self._names_beside(path)[path.name] = Directory()
            case "unlink" | "rmdir", [path, *_]:
                self._names_beside(path).pop(path.name, None)
            case "link" | "rename", [old, new, *_] if (node := self._find(old)) not in (
                None,
                self._find(new),
            ):
                self._names_beside(new)[new.name] = node
                if call == "rename":
                    del self._names_beside(old)[old.name]

    def leave(self, target, keeps_names, keeps_contents):
        """Write out what a power cut leaves. The two are asked, for each folder and file, if it was lucky."""

        def write(node, path):
            if isinstance(node, File):
                path.write_bytes(node.now if keeps_contents() else node.synced)
                path.chmod(node.mode & 0o755)
                os.utime(path, (_LONG_AGO_SECONDS, _LONG_AGO_SECONDS))
            else:
                path.mkdir()
                for name, inner in sorted((node.now if keeps_names() else node.synced).items()):
                    write(inner, path / name)

        write(self._top, target)

    def differences_from_the_real_one(self):
        """The files of which the replay has missed something. SQLite changes one through a memory map."""

        def files(node, path):
            if isinstance(node, Directory):
                return {pair for name, inner in node.now.items() for pair in files(inner, f"{path}/{name}")}
            return set() if path.endswith("-shm") else {(path, node.now)}

        return sorted({path for path, _ in files(self._top, "") ^ files(_read(self._root), "")})
