"""A ledger that release 1.0 stored opens with the same results.

`format-1/` is generated data: a git bundle, the views that it gave, and replies to commands.
"""

import json
from pathlib import Path

import pytest

from ledger import Ledger
from ledger_events import codec
from tests.support import Folder, decision

STORED = Path(__file__).with_name("format-1")
REPLIES = json.loads((STORED / "replies.json").read_text(encoding="utf-8"))
TYPES_IN_FORMAT_1 = 18


def clone(path):
    Folder(path).git("clone", "--quiet", "--branch", "main", STORED / "ledger.bundle", ".")
    return Folder(path)


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return clone(tmp_path_factory.mktemp("old"))


def as_far_as(now, then):
    """A reply may have gained fields since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_far_as(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_far_as(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_it_opens_whole_and_gives_the_same_views(old):
    with Ledger.open(old.path) as book:
        assert len({event.type for event in book.events()}) == TYPES_IN_FORMAT_1
        assert len(list(book.events())) == len(old.git("ls-files", "events").split())
        book.rebuild()
        assert book.verify().ok
    assert old.views() == Folder(STORED).views()


@pytest.mark.parametrize("case", REPLIES, ids=lambda case: " ".join(case["command"][:3]))
def test_reads_and_retries_get_the_same_replies(old, case):
    reply = old.json(*case["command"], input=case.get("input"))
    assert as_far_as(reply, case["reply"]) == case["reply"]


def test_writing_goes_on_where_it_stopped(tmp_path):
    with Ledger.open(clone(tmp_path).path) as book:
        # The third of that day was reverted.
        assert book.submit(decision(confidence=0.11)).decision_id == "2026-05-04-lineup-04"
        assert book.verify().ok


def test_an_event_is_still_written_as_it_was_stored(old):
    for file in (old.path / "events").rglob("*.json"):
        content = file.read_bytes()
        event = codec.decode(file.relative_to(old.path / "events").as_posix(), content)
        assert event.data.VERSION > 1 or codec.encode(event) == content
