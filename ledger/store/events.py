"""Reads the events in a commit's tree."""

from collections.abc import Iterator

from ledger.errors import Problem, Unusable
from ledger.store import trees
from ledger.store.place import Place
from ledger.store.repository import Repository
from ledger.store.trees import Difference, Entry
from ledger_events import codec
from ledger_events.base import AnyEvent

ATTRIBUTES = ".gitattributes"
"""The one file under `events/` that is not an event."""


def decode(repo: Repository, path: str, entry: Entry) -> AnyEvent:
    """Raises `InvalidEvent`; a later release's event stops the command."""
    if entry.mode != trees.FILE:
        raise codec.InvalidEvent(f"it is not a plain file (mode {entry.mode})")
    try:
        return codec.decode(path, repo.read(entry.id))
    except codec.NewerEvent as error:
        problem = Problem(f"{error}; upgrade git-ledger", hint="upgrade git-ledger", file=f"events/{path}")
        raise Unusable("upgrade_required", problem) from None


def flaw(repo: Repository, path: str, entry: Entry) -> str | None:
    """Why the file is not an event, if it is not."""
    try:
        decode(repo, path, entry)
    except codec.InvalidEvent as error:
        return str(error)
    return None


def load(repo: Repository, path: str, entry: Entry) -> AnyEvent:
    try:
        return decode(repo, path, entry)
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

    def files(self) -> Iterator[tuple[str, Entry]]:
        return ((path, entry) for path, entry in trees.files(self._repo, self.id) if path != ATTRIBUTES)

    def __iter__(self) -> Iterator[AnyEvent]:
        """In order of name."""
        return (load(self._repo, path, entry) for path, entry in self.files())

    def files_of(self, event_id: str) -> list[tuple[str, Entry]]:
        """One file or none, unless someone has forged a second with the same id."""
        folder = codec.folder_of(event_id)
        if folder not in self._folders:
            by_id = self._folders[folder] = {}
            for name, entry in trees.entries(self._repo, trees.subtree(self._repo, self.id, folder)).items():
                path = f"{folder}/{name}"
                by_id.setdefault(codec.id_in(path), []).append((path, entry))
        return self._folders[folder].get(event_id, [])

    def get(self, event_id: str) -> AnyEvent | None:
        return next((load(self._repo, *file) for file in self.files_of(event_id)), None)
