"""An operator's work reads the events that it touches, and not the ledger."""

import shutil
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from ledger import Ledger, as_json
from ledger.cache.snapshot import Snapshot
from ledger_events import codec
from tests.support import Folder, calibration, decision

DECISIONS, FEW = 250, 40


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    path = tmp_path_factory.mktemp("cost") / "hub"
    with Ledger.init(path, bare=True, hooks=False) as book:
        book.submit(decision(recommendation="SIT early"), actor="early")
        made = [decision(recommendation=f"SIT {number}", confidence=0.9) for number in range(DECISIONS)]
        book.submit(made)
        for start in (1, 126):
            ids = (f"2026-05-04-lineup-{number:02}" for number in range(start, start + 125))
            book.submit([calibration(each, outcome="did not happen", lesson="Wait.") for each in ids])
        for number in range(50):
            book.submit([decision(recommendation=f"START {number} {each}") for each in "ab"])
        for number in range(70):
            book.questions.forecast(f"Is {number} flaky?", 0.7, actor="ann")
    return path


@pytest.fixture
def clones(hub, tmp_path):
    shutil.copytree(hub, tmp_path / "hub")
    with (
        Ledger.clone(tmp_path / "hub", tmp_path / "a") as a,
        Ledger.clone(tmp_path / "hub", tmp_path / "b") as b,
    ):
        for book in (a, b):
            book.hooks.uninstall()
        yield a, b
        assert a.rebuild(check=True).ok
        assert b.rebuild(check=True).ok


@contextmanager
def reading_few_events():
    read, decode = set(), codec.decode
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(codec, "decode", lambda path, content: read.add(path) or decode(path, content))
        yield
    assert 0 < len(read) < FEW


def test_an_undo_of_an_old_event_its_diff_and_its_restore(clones):
    book, _ = clones
    with reading_few_events():
        undone = book.undo("2026-05-04-lineup-07", reason="a test")
        assert [line.type for line in undone.dependents] == ["decision.calibrated"]
        assert book.audit.diff("HEAD~1").changes == undone.changes
        assert "lineup-07\n" not in Folder(book.path).view("decisions-log.md")
        assert book.undo(undone.commit, reason="a test").status == "restored"


def test_an_undo_of_a_correction_that_a_confident_miss_shows(clones):
    book, _ = clones
    corrected = book.correct("2026-05-04-lineup-07", "SIT the catcher")
    assert "SIT the catcher" in Folder(book.path).view("calibration-review.md")
    with reading_few_events():
        book.undo(corrected.commit, reason="a test")
    assert "SIT the catcher" not in Folder(book.path).view("calibration-review.md")


def test_two_equal_rows_of_a_view_are_not_mistaken_for_each_other(book):
    book._engine.clock = lambda: datetime(2026, 5, 4, tzinfo=UTC)
    made = [book.questions.forecast("Is it flaky?", chance) for chance in (0.7, 0.2, 0.7)]
    book.undo(made[2].event_id, reason="a test")
    assert book.rebuild(check=True).ok


def test_an_undo_of_a_forecast(clones):
    book, _ = clones
    made = book.audit.log(type="question").entries[30]
    with reading_few_events():
        assert [change.kind for change in book.undo(made.event_id, reason="a test").changes] == ["question"]


def test_a_sync_that_merges_the_one_that_follows_it_and_a_rebase(clones):
    first, second = clones
    with reading_few_events():
        for turn in range(3):
            for book in clones:
                book.submit(decision(recommendation=f"SIT {turn} in {book.path.name}"))
            first.sync()
            if turn == 1:
                Folder(second.path).git("pull", "--quiet", "--rebase")
            second.sync()
            first.sync()
    assert as_json(first.audit.log()) == as_json(second.audit.log())


def test_a_filtered_log(clones):
    book, _ = clones
    with reading_few_events():
        assert [each.summary[-15:] for each in book.audit.log(actor="early", limit=20).entries] == [
            "IT early (0.70)"
        ]
        assert len(book.audit.log(type="question", limit=20).entries) == 20


def test_a_fold_that_is_saved_in_stretches_gives_the_same_views(hub, monkeypatch):
    for module in ("ledger.cache.state_fold", "ledger.cache.history_fold", "ledger_projections.state"):
        monkeypatch.setattr(f"{module}.MAX_EVENTS_HELD", 37)
        monkeypatch.setattr(f"{module}.FEW_EVENTS_HELD", 11)
    monkeypatch.setattr("ledger.cache.database._FEW_PAGES", 1)
    monkeypatch.setattr("ledger.cache.reading.MAX_EVENTS_HELD", 37)
    with Ledger.open(hub) as book:
        engine = book._engine
        engine.drop_cache()
        assert engine.read(Snapshot.views) == Snapshot(engine.place, engine.place.tip()).views()
        assert engine.read(lambda snapshot: len(snapshot.history.tables["requests"].items())) > 600
