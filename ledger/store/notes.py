"""The note that an undo leaves in `undos/`, since a host that squashes keeps neither author nor message."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from ledger.store import messages, trees
from ledger.store.pack import NewObjects
from ledger.store.place import NOTE_NAME, NOTES, Place
from ledger.store.repository import Repository
from ledger.store.trees import FILE, Entry


class Note(BaseModel):
    """Speaks for the commit that adds it, and for no other. `after` is the commit that it was made on."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    actor: str
    time: AwareDatetime
    reason: str | None = None
    after: str
    undone: list[str] = []
    restored: list[str] = []
    key: str | None = None


def is_needed(place: Place, *, pushing: bool) -> bool:
    """Whether the commit may yet reach its branch through a pull request."""
    has_remote = place.repo.setting(f"remote.{place.remote}.url") is not None
    return place.placement.with_code or (has_remote and not pushing)


def write(place: Place, new: NewObjects, note: Note) -> tuple[dict[str, Entry], messages.Trailers]:
    """The file to add to the commit, and the trailer that names it."""
    if not note.undone and not note.restored:
        return {}, []
    content = note.model_dump_json(indent=2, exclude_defaults=True).encode() + b"\n"
    name = f"{note.time.date()}-{hashlib.sha256(content).hexdigest()[:12]}.json"
    return {place.prefix + NOTES + name: Entry(FILE, new.add("blob", content))}, [(messages.NOTE, name)]


def held_by(place: Place, commit: str) -> dict[str, Entry]:
    """The notes in a commit's tree, by name."""
    folder = trees.subtree(place.repo, place.repo.tree_of(commit), place.prefix_in(commit) + NOTES)
    return {name: e for name, e in trees.entries(place.repo, folder).items() if NOTE_NAME.fullmatch(name)}


def balance(said: Iterable[Note]) -> Counter[str]:
    """For each event id, how much more often it was undone than restored."""
    counts: Counter[str] = Counter()
    for note in said:
        counts.update(note.undone)
        counts.subtract(note.restored)
    return counts


def read(repo: Repository, entries: Iterable[Entry | None]) -> list[Note]:
    """A file that is not a note says nothing."""
    found = []
    for entry in entries:
        try:
            found += [Note.model_validate_json(repo.read(entry.id))] if entry and entry.mode == FILE else []
        except ValidationError:
            continue
    return found
