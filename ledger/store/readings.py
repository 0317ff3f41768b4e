"""What a check of history needs to know of event files. Each is decoded once, and little of it is kept."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.store import events
from ledger.store.repository import Repository
from ledger.store.trees import Entry
from ledger_events.codec import InvalidEvent


class Reading(NamedTuple):
    """Why a file is not an event, or else when it was recorded and in which batch."""

    flaw: str | None = None
    seconds: int | None = None
    batch: str | None = None


class Readings:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._known: dict[tuple[str, Entry], Reading] = {}

    def read_ahead(self, files: Iterable[tuple[str, Entry]]) -> None:
        """Many files are read far quicker together than one by one."""
        unknown = [file for file in files if file not in self._known]
        for path, entry, content in events.with_contents(self._repo, unknown):
            try:
                event = events.decode(self._repo, path, entry, content)
                self._known[path, entry] = Reading(None, int(event.recorded_at.timestamp()), event.batch)
            except InvalidEvent as error:
                self._known[path, entry] = Reading(str(error))

    def of(self, path: str, entry: Entry) -> Reading:
        if (path, entry) not in self._known:
            self.read_ahead([(path, entry)])
        return self._known[path, entry]
