"""What a writer is in the middle of, noted first so that the next command can finish or undo it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledger.store.repository import Repository


def _path(repo: Repository) -> Path:
    return repo.private_dir / "intent"


def is_pending(repo: Repository) -> bool:
    """Whether a write is under way, or died."""
    return _path(repo).exists()


def note(repo: Repository, **step: Any) -> None:
    with open(_path(repo), "a", encoding="ascii") as file:
        file.write("\n" + json.dumps(step, default=str))


def noted(repo: Repository) -> list[dict[str, Any]]:
    steps = []
    with suppress(FileNotFoundError):
        for line in _path(repo).read_bytes().splitlines():
            # A line cut short was never acted on.
            with suppress(ValueError):
                steps.append(json.loads(line))
    return steps


def clear(repo: Repository) -> None:
    _path(repo).unlink(missing_ok=True)
