"""What the ledger is compared with."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks.ledgers import git
from benchmarks.results import require

BARE_START = [
    sys.executable,
    "-c",
    "import pygit2, click, pydantic\nclass Decision(pydantic.BaseModel):\n    confidence: float",
]


def durable_git_commit(folder: Path, name: str, content: bytes) -> None:
    (folder / name).write_bytes(content)
    settings = ("-c", "core.fsync=all", "-c", "gc.auto=0")
    git(folder, *settings, "add", name)
    git(folder, *settings, "commit", "--quiet", "--message", "decide")


class Scores(Aggregate):
    """Takes the same payloads as the ledger, and keeps each agent's count of outcomes."""

    def __init__(self) -> None:
        self.open: dict[str, dict[str, Any]] = {}
        self.issued: Counter[str] = Counter()
        self.tally: Counter[tuple[str, str]] = Counter()

    @event("Recorded")
    def record(self, payload: dict[str, Any]) -> None:
        if "outcome" in payload:
            self.tally[self.open.pop(payload["decision_id"])["emitted_by"], payload["outcome"]] += 1
        else:
            series = f"{payload['timestamp_iso8601'][:10]}-{payload['decision_type']}"
            self.issued[series] += 1
            self.open[f"{series}-{self.issued[series]:02}"] = payload


class EventSourcing:
    """The `eventsourcing` package on a SQLite file."""

    def __init__(self, file: Path, payloads: Iterable[dict[str, Any]]) -> None:
        self._settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(file)}
        self._application: Any = Application(env=self._settings)
        with self._application.recorder.datastore.get_connection(commit=True) as connection:
            cursor = connection.cursor()
            cursor.execute("PRAGMA synchronous")
            require(cursor.fetchone()[0] == 2, "this SQLite does not default to synchronous=FULL")
        self._scores = Scores()
        for payload in payloads:
            self._scores.record(payload)
        self._application.save(self._scores)

    def save(self, payload: dict[str, Any]) -> None:
        self._scores.record(payload)
        self._application.save(self._scores)

    def replay(self) -> int:
        """How many outcomes a new application finds."""
        application: Any = Application(env=self._settings)
        return int(application.repository.get(self._scores.id).tally.total())
