"""Reads the events in a commit's tree."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ledger.errors import Problem, Unusable
from ledger.store import trees
from ledger.store.place import Place
from ledger.store.repository import Repository
from ledger.store.trees import Difference, Entry
from ledger_events import codec
from ledger_events.base import AnyEvent

ATTRIBUTES = ".gitattributes"
"""The one file under `events/` that is not an event."""
_FILES_READ_AHEAD = 10_000
# A folder holds about a hundred events.
_FOLDERS_KEPT = 320


def decode(repo: Repository, path: str, entry: Entry, content: bytes | None = None) -> AnyEvent:
    """Raises `InvalidEvent`; a later release's event stops the command."""
    if entry.mode != trees.FILE:
        raise codec.InvalidEvent(f"it is not a plain file (mode {entry.mode})")
    try:
        return codec.decode(path, content or repo.read(entry.id))
    except codec.NewerEvent as error:
        problem = Problem(f"{error}; upgrade git-ledger", hint="upgrade git-ledger", file=f"events/{path}")
        raise Unusable("upgrade_required", problem) from None


def flaw(repo: Repository, path: str, entry: Entry, content: bytes | None = None) -> str | None:
    """Why the file is not an event, if it is not."""
    try:
        decode(repo, path, entry, content)
    except codec.InvalidEvent as error:
        return str(error)
    return None


def with_contents(repo: Repository, files: Iterable[tuple[str, Entry]]) -> Iterator[tuple[str, Entry, bytes]]:
    """What `decode` and `load` take, read ahead. Anything but a plain file has no content."""
    rest = iter(files)
    while some := list(islice(rest, _FILES_READ_AHEAD)):
        contents = repo.read_each([entry.id for _, entry in some if entry.mode == trees.FILE])
        for path, entry in some:
            yield path, entry, next(contents) if entry.mode == trees.FILE else b""


def load(repo: Repository, path: str, entry: Entry, content: bytes | None = None) -> AnyEvent:
    try:
        return decode(repo, path, entry, content)
    except codec.InvalidEvent as error:
        hint = "`ledger verify` names the commit, and `ledger restore` repairs it"
        problem = Problem(f"is not a valid event: {error}", hint=hint, file=f"events/{path}")
        raise Unusable("invalid_event", problem) from None


def changed(place: Place, old: str | None, new: str | None) -> Difference:
    """The event files that differ between two commits, by path under `events/`."""
    return changed_in_trees(place.repo, place.events_tree(old), place.events_tree(new))


def changed_in_trees(repo: Repository, old: str | None, new: str | None) -> Difference:
    found = trees.difference(repo, old, new)
    found.pop(ATTRIBUTES, None)
    return found


class EventTree:
    """The `events/` folder of one commit."""

    def __init__(self, repo: Repository, tree: str | None) -> None:
        self.id = tree
        self._repo = repo
        self._folders: dict[str, dict[str, list[tuple[str, Entry]]]] = {}

    def files(self) -> list[tuple[str, Entry]]:
        return list(self.each_file())

    def each_file(self) -> Iterator[tuple[str, Entry]]:
        """In order of name, a folder at a time."""
        return (file for file in self._files_under(self.id, "") if file[0] != ATTRIBUTES)

    def _files_under(self, tree: str | None, prefix: str) -> Iterator[tuple[str, Entry]]:
        for name, entry in trees.entries(self._repo, tree).items():
            if entry.mode == trees.FOLDER:
                yield from self._files_under(entry.id, f"{prefix}{name}/")
            else:
                yield prefix + name, entry

    def __iter__(self) -> Iterator[AnyEvent]:
        """In order of name."""
        return (load(self._repo, *file) for file in with_contents(self._repo, self.each_file()))

    def files_of(self, event_id: str) -> list[tuple[str, Entry]]:
        """One file or none, unless someone has forged a second with the same id."""
        folder = codec.folder_of(event_id)
        if folder not in self._folders:
            if len(self._folders) >= _FOLDERS_KEPT:
                del self._folders[next(iter(self._folders))]
            by_id = self._folders[folder] = {}
            for name, entry in trees.entries(self._repo, trees.subtree(self._repo, self.id, folder)).items():
                path = f"{folder}/{name}"
                by_id.setdefault(codec.id_in(path), []).append((path, entry))
        return self._folders[folder].get(event_id, [])

    def file_at(self, path: str) -> Entry | None:
        """The file at any path, be it an event's or not."""
        event_id = codec.id_in(path)
        if path.rpartition("/")[0] == codec.folder_of(event_id):
            found = dict(self.files_of(event_id)).get(path)
        else:
            found = trees.lookup(self._repo, self.id, path)
        return found if found and found.mode != trees.FOLDER else None

    def get(self, event_id: str) -> AnyEvent | None:
        return next((load(self._repo, *file) for file in self.files_of(event_id)), None)
