import json
from datetime import UTC, datetime

import pytest

from ledger_events import codec
from ledger_events.base import Event
from ledger_events.decisions import EntryFlagged

EVENT = Event(
    "00012345-k3f9x2qd",
    datetime(2026, 5, 4, tzinfo=UTC),
    "Zoë",
    EntryFlagged(source="log.md", text="é\n"),
    key="k",
)
PATH = "00/01/23/00012345-k3f9x2qd-decision.flagged.json"


def stored(**changes):
    return json.dumps({**json.loads(codec.encode(EVENT)), **changes}).encode()


def test_an_event_is_readable_json_in_a_fixed_order():
    content = codec.encode(EVENT)
    assert list(json.loads(content)) == ["id", "type", "version", "recorded_at", "actor", "key", "data"]
    assert '\n  "actor": "Zoë",\n'.encode() in content
    assert (codec.path_of(EVENT), codec.decode(PATH, content)) == (PATH, EVENT)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[]",
        stored(id="00012346-k3f9x2qd"),
        stored(type="decision.postponed"),
        stored(version=0),
        stored(version="1"),
        stored(recorded_at="2026-05-04T00:00:00"),
        stored(signed=True),
        stored(data={"source": "log.md"}),
    ],
)
def test_anything_else_is_invalid(content):
    with pytest.raises(codec.InvalidEvent):
        codec.decode(PATH, content)


@pytest.mark.parametrize(
    "changes", [{"version": 2}, {"version": 2, "signed": True}, {"type": "decision.dreamt"}]
)
def test_a_later_releases_event_is_never_skipped_or_called_invalid(changes):
    with pytest.raises(codec.NewerEvent):
        codec.decode(PATH.replace("decision.flagged", changes.get("type", EVENT.type)), stored(**changes))


def test_an_older_version_is_upcast_a_step_at_a_time(monkeypatch):
    steps = {
        1: lambda data: {**data, "note": "second"},
        2: lambda data: {**data, "note": f"{data['note']}, third"},
    }
    content = stored()
    monkeypatch.setattr(EntryFlagged, "VERSION", 3)
    monkeypatch.setattr(EntryFlagged, "UPCASTERS", steps)
    assert codec.decode(PATH, content).data.note == "second, third"
