"""Where a write is published."""

from collections.abc import Iterable

from ledger.handler import integrity
from ledger.store.locks import attempts, patience_seconds
from ledger.store.writer import Writer

RACING_WAIT_SECONDS = 120


class Destination:
    """This clone's branch. `Sharing` is the same with a remote."""

    is_remote = False
    _longest_pause_seconds = 0.05

    def __init__(self, writer: Writer) -> None:
        self.writer = writer

    @classmethod
    def attempts(cls) -> Iterable[object]:
        return attempts(patience_seconds(RACING_WAIT_SECONDS), cls._longest_pause_seconds)

    def tip(self) -> str:
        """The commit to decide on."""
        return integrity.intact_tip(self.writer)

    def publish(self, tip: str, commit: str) -> bool:
        """False if a rival got in first, in which case nothing has changed."""
        return commit == tip or self.writer.advance(tip, commit, keep_edits=True)
