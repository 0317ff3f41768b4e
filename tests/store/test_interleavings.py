"""The narrow races, forced. Each mechanism is also taken out, to show that its scenario then fails."""

import os
import subprocess
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from ledger.store import locks, writer
from ledger.store.remote import Remote
from ledger.store.writer import Writer
from tests.store_support import Site, before, failure, wait_until, write_program

# Stops the git command that is given $PAUSE, the first time that it gets here.
PAUSE = """#!/bin/sh
if [ -n "$PAUSE" ] && mkdir "$PAUSE" 2>/dev/null; then
    while [ ! -e "$PAUSE/go" ]; do sleep 0.02; done
fi
"""


@contextmanager
def paused_git(site, *arguments):
    """Gives the process, and a function that lets it run to its end."""
    pause = site.git_dir / "pause"
    process = subprocess.Popen(
        ["git", *arguments], cwd=site.path, env={**os.environ, "PAUSE": str(pause)}, stderr=subprocess.PIPE
    )

    def finish():
        (pause / "go").touch()
        return process.wait(120)

    with process:
        wait_until(pause.exists)
        try:
            yield process, finish
        finally:
            finish()


def pause_when_the_index_is_written(site):
    # Not when git has merely refreshed it, which this hook also hears of.
    condition = """[ "$1" = 1 ] || ! git diff-index --cached --quiet HEAD || exit 0\n"""
    write_program(site.git_dir / "hooks" / "post-index-change", PAUSE.replace("if [", f"{condition}if ["))


def when_the_writer_waits(monkeypatch, action):
    monkeypatch.setattr(locks, "time", SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: action()))


def write_while_git_add_holds_an_older_index(site, monkeypatch):
    write_program(site.git_dir / "slow", PAUSE + "cat\n")
    (site.git_dir / "info" / "attributes").write_text("notes.txt filter=slow\n")
    (site.path / "notes.txt").write_text("text\n")
    with paused_git(site, "-c", "filter.slow.clean=.git/slow", "add", "notes.txt") as (_, finish):
        when_the_writer_waits(monkeypatch, finish)
        receipt = site.write()
    site.git("commit", "-m", "Add notes")
    assert site.ids() == [receipt.event_id], "lost"


def test_a_writer_waits_for_whoever_holds_the_index(site, monkeypatch):
    write_while_git_add_holds_an_older_index(site, monkeypatch)
    site.assert_sound()


def test_without_the_index_lock_an_event_is_lost(site, monkeypatch):
    take = Writer._git_locks
    monkeypatch.setattr(
        Writer, "_git_locks", lambda self, fs: take(self, [f for f in fs if f.name != "index"])
    )
    with pytest.raises(AssertionError, match="lost"):
        write_while_git_add_holds_an_older_index(site, monkeypatch)


def test_git_cannot_commit_between_a_writers_index_and_its_ref(site, monkeypatch):
    first, tries = site.write(), []
    commands = [("revert", "--no-edit", first.commit), ("commit", "--allow-empty", "-m", "x"), ("reset",)]
    before(monkeypatch, Writer, "_set_refs", lambda: tries.extend(site.try_git(*c) for c in commands))
    assert [first.event_id, site.write().event_id] == site.ids()
    assert [tried.returncode for tried in tries] == [128] * 3


def test_a_writer_gives_a_revert_that_has_let_go_of_the_index_time_to_commit(site, monkeypatch):
    first = site.write()
    pause_when_the_index_is_written(site)
    with paused_git(site, "revert", "--no-edit", first.commit) as (revert, finish):
        when_the_writer_waits(monkeypatch, finish)
        second = site.write()
    assert (revert.returncode, site.ids()) == (0, [second.event_id])
    site.assert_sound()


def force_a_write_into_the_gap_of_a_revert(site, monkeypatch):
    first = site.write()
    monkeypatch.setattr(writer, "STAGED_EVENTS_WAIT_SECONDS", 0)
    pause_when_the_index_is_written(site)
    with paused_git(site, "revert", "--no-edit", first.commit) as (revert, finish):
        second = site.write()
        finish()
        said = revert.stderr.read().decode()
    assert second.event_id in site.ids(), "lost"
    return said


def test_the_guard_stops_a_revert_that_would_commit_a_stale_index(tmp_path, monkeypatch):
    assert "run it again" in force_a_write_into_the_gap_of_a_revert(
        Site.new(tmp_path, hooks=True), monkeypatch
    )


def test_without_the_guard_an_event_is_lost_and_the_next_command_says_so(site, monkeypatch):
    with pytest.raises(AssertionError, match="lost"):
        force_a_write_into_the_gap_of_a_revert(site, monkeypatch)
    assert failure(site.write).code == "history_damaged"
    site.book.restore()
    assert [event_id[:8] for event_id in site.ids()] == ["00000002"]
    site.assert_sound()


def merge_an_event_after_the_writer_has_decided(hub, monkeypatch):
    ours, theirs = hub.clone("ours"), hub.clone("theirs")
    rival = theirs.write(push=True)
    before(monkeypatch, Writer, "advance", lambda: ours.git("pull", "--ff-only"))
    receipt = ours.write()
    assert ours.ids() == [rival.event_id, receipt.event_id], "lost"
    assert receipt.decision_id == "2026-05-04-lineup-02"
    ours.assert_sound()


def test_a_writer_decides_again_when_the_branch_has_moved(hub, monkeypatch):
    merge_an_event_after_the_writer_has_decided(hub, monkeypatch)


def test_without_the_compare_and_swap_an_event_is_lost(hub, monkeypatch):
    advance = Writer.advance
    monkeypatch.setattr(
        Writer, "advance", lambda self, _, new, **k: advance(self, self.place.tip(), new, **k)
    )
    with pytest.raises(AssertionError, match="lost"):
        merge_an_event_after_the_writer_has_decided(hub, monkeypatch)


def push_after_the_writer_has_decided(hub, monkeypatch):
    ours, theirs, rivals = hub.clone("ours"), hub.clone("theirs"), []
    before(monkeypatch, Remote, "push", lambda: rivals.append(theirs.write(push=True)))
    receipt = ours.write(push=True)
    assert hub.remote.ids() == [rivals[0].event_id, receipt.event_id], "lost"
    assert receipt.decision_id == "2026-05-04-lineup-02"
    assert ours.git("rev-list", "--merges", "main") == ""


def test_a_rejected_push_fetches_and_decides_again(hub, monkeypatch):
    push_after_the_writer_has_decided(hub, monkeypatch)


def test_with_a_push_that_is_no_compare_and_swap_an_event_is_lost(hub, monkeypatch):
    push = Remote.push
    monkeypatch.setattr(Remote, "push", lambda self, commit, seen: push(self, f"+{commit}", seen))
    with pytest.raises(AssertionError, match="lost"):
        push_after_the_writer_has_decided(hub, monkeypatch)


def test_gc_cannot_prune_a_commit_that_is_about_to_land(anywhere, monkeypatch):
    before(monkeypatch, Writer, "advance", lambda: anywhere.git("gc", "--prune=now"))
    assert [anywhere.write().event_id] == anywhere.ids()
    anywhere.assert_sound()


def test_a_checkout_of_the_branch_just_before_it_moves_gets_the_event(site, monkeypatch):
    site.git("checkout", "-b", "side")
    before(monkeypatch, Writer, "_set_refs", lambda: site.git("checkout", "main"))
    assert site.file_of(site.write()).is_file()
    site.assert_sound()


def test_a_write_in_the_middle_of_a_checkout_of_the_branch_reaches_the_work_tree(tmp_path):
    site = Site.new(tmp_path, hooks=True)
    site.git("checkout", "-b", "side")
    pause_when_the_index_is_written(site)
    with paused_git(site, "checkout", "main"):
        receipt = site.write()
    assert site.file_of(receipt).is_file()
    site.assert_sound()


def test_a_read_in_the_middle_of_a_write_sees_the_old_tip_and_disturbs_nothing(site, monkeypatch):
    reader, seen = Site(site.path), []
    before(monkeypatch, Writer, "_set_refs", lambda: seen.extend([[*reader.book.events()], site.leftovers()]))
    receipt = site.write()
    assert (seen[0], site.git_dir / "index.lock" in seen[1]) == ([], True)
    assert ([event.id for event in reader.book.events()], reader.warnings) == ([receipt.event_id], [])


def assert_on_disk_in_order(site, monkeypatch):
    """What a power cut would keep is only what was synced: files by content, folders by their names."""
    steps, fsync, replace = [], os.fsync, os.replace
    monkeypatch.setattr(os, "fsync", lambda fd: (fsync(fd), steps.append(os.fstat(fd).st_ino)))
    monkeypatch.setattr(os, "replace", lambda old, new: (replace(old, new), steps.append(new)))
    packs = site.git_dir / "objects" / "pack"
    known = {*packs.iterdir()}
    site.write()
    branch, new = site.git_dir / "refs/heads/main", {*packs.iterdir()} - known
    assert len(new) == 2
    for file, deadline in (*((file, steps.index(branch)) for file in new), (branch, None)):
        named = steps.index(file)
        assert file.stat().st_ino in steps[:named], "not on disk"
        assert file.parent.stat().st_ino in steps[named:deadline], "not on disk"


def test_objects_are_on_disk_before_the_branch_moves_and_the_branch_before_the_reply(anywhere, monkeypatch):
    assert_on_disk_in_order(anywhere, monkeypatch)


@pytest.mark.parametrize(
    ("name", "unsynced"),
    [("sync_folder", lambda _: None), ("write_synced", lambda path, content, _: path.write_bytes(content))],
)
def test_without_an_fsync_the_reply_comes_too_early(site, monkeypatch, name, unsynced):
    monkeypatch.setattr(writer, name, unsynced)
    with pytest.raises(AssertionError, match="not on disk"):
        assert_on_disk_in_order(site, monkeypatch)
