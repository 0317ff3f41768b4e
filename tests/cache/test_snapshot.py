"""The cache never changes an answer. tests/handler/test_state_machine.py also deletes and corrupts it."""

import sqlite3
from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import Ledger, as_json
from tests.support import Folder, calibration, decision


def answers(book):
    return as_json([book.decisions.search(), book.decisions.scoreboard(), book.audit.log()])


def from_nothing(book):
    book._engine.drop_cache()
    return answers(book)


STEPS = st.tuples(st.booleans(), st.sampled_from(["one", "many", "calibrate", "postpone", "undo", "sync"]))


@settings(max_examples=8)
@given(st.lists(STEPS, min_size=12, max_size=20))
def test_patched_views_and_extended_folds_equal_a_rebuild_across_syncs(tmp_path_factory, steps):
    root = Folder(tmp_path_factory.mktemp("clones"))
    Ledger.init(root.path / "remote", bare=True, hooks=False).close()
    for name in "ab":
        root.git("clone", "--quiet", "remote", name)
    with Ledger.open(root.path / "a") as first, Ledger.open(root.path / "b") as second:
        for number, (side, step) in enumerate(steps):
            book = (first, second)[side]
            new = [decision(recommendation=f"SIT {number} {n}", confidence=0.9) for n in range(2)]
            still_open = [found.event_id for found in book.decisions.search(open=True).decisions]
            if step == "sync":
                book.sync()
            elif step in ("one", "many") or not still_open:
                book.submit(new if step == "many" else new[0])
            elif step == "calibrate":
                book.submit([calibration(still_open[0], variant_that_was_right="critic"), new[0]])
            elif step == "postpone":
                book.decisions.postpone(still_open[0], f"2026-06-{number + 1:02}")
            else:
                book.undo(still_open[-1], reason="a trial")
            assert book.rebuild(check=True).ok
        for book in (first, second):
            assert answers(book) == from_nothing(book)


def test_a_large_ledger_is_read_in_one_stream_with_the_same_result(tmp_path):
    with Ledger.init(tmp_path, bare=True) as book:
        book.submit([decision(recommendation=f"SIT {n} é") for n in range(1100)])
        assert answers(book) == from_nothing(book)
        assert len(list(book.events())) == 1100


def test_a_cache_that_another_process_has_locked_holds_nobody_up(book):
    book.submit(decision())
    with closing(
        sqlite3.connect(book.path / ".git/ledger/cache/cache.sqlite", isolation_level=None)
    ) as other:
        other.execute("BEGIN IMMEDIATE")
        book.submit(calibration())
        book.submit(decision(confidence=0.5))
    assert book.submit(decision(confidence=0.4)).decision_id == "2026-05-04-lineup-03"
    assert answers(book) == from_nothing(book)
    assert book.rebuild(check=True).ok


def test_a_cache_from_another_ledger_is_not_believed(book, tmp_path):
    with Ledger.init(tmp_path / "other", hooks=False) as other:
        other.submit([decision(confidence=0.1), calibration(), decision(confidence=0.2)])
    book.submit(decision())
    expected = answers(book)
    book.close()
    (other.path / ".git/ledger/cache/cache.sqlite").replace(book.path / ".git/ledger/cache/cache.sqlite")
    assert answers(book) == expected


def test_a_row_that_rotted_in_the_file_is_not_believed(book):
    book.submit([decision(), calibration()])
    expected = answers(book)
    book.close()
    file = book.path / ".git/ledger/cache/cache.sqlite"
    content = file.read_bytes()
    tally, seven = b'":[1,1.0,', b'":[7,1.0,'
    assert tally in content
    file.write_bytes(content.replace(tally, seven))
    assert answers(book) == expected


def test_an_open_ledger_goes_on_after_git_has_pruned_the_commit_that_it_cached(tmp_path):
    with Ledger.init(tmp_path, hooks=False) as book:
        book.submit(decision())
        here = Folder(book.path)
        here.git("commit", "--quiet", "--amend", "--no-edit", "--date", "2026-01-01T00:00:00")
        book.decisions.search()
        here.git("reflog", "expire", "--expire=now", "--all")
        here.git("gc", "--quiet", "--prune=now")
        book.submit(calibration())
        assert len(book.audit.log().entries) == 2
        assert book.rebuild(check=True).ok
