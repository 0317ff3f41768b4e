"""After a power cut at any reply, what was acknowledged is there and the ledger works."""

import os
import re
import subprocess

import pytest

from ledger.store import intent, writer
from tests.store.power_cut import CUTS, faults_after, replies, restarted, why_not_traceable
from tests.store_support import Site, failure
from tests.support import run

EMPTIED, DROPPED = CUTS["files emptied"], CUTS["names dropped"]


@pytest.fixture
def traceable():
    if reason := why_not_traceable():
        pytest.skip(reason)


# `make torture` mixes all the steps in each placement, with the hooks too, and cuts in more ways.
@pytest.mark.parametrize(
    ("placement", "steps"),
    [
        ("folder", "init write gc rival revert pull undo"),
        ("own branch", "init rival commit write sync"),
        ("with code", "init switch commit write"),
    ],
    ids=lambda text: text.partition("init")[0],
)
def test_every_reply_survives_a_power_cut(traceable, tmp_path, placement, steps):
    seen = []
    for reply, disk in replies(tmp_path, placement, steps.split()):
        seen.append(reply["step"])
        for cut in (EMPTIED, DROPPED):
            assert faults_after(cut, disk, reply, tmp_path / "image") == []
    assert seen == [step for step in steps.split() if step in ("write", "undo", "sync")]


def test_without_syncing_what_git_wrote_the_replay_finds_a_broken_history(traceable, tmp_path):
    steps = ["init", "settle", "commit", "write"]
    for reply, disk in replies(tmp_path, "folder", steps, without=["make_durable"]):
        faults = faults_after(EMPTIED, disk, reply, tmp_path / "image")
    assert faults[0].startswith("git log fails")
    assert re.match("the ledger fails: .*object file .* is empty", faults[-1])


def cost_of_a_write(site, monkeypatch):
    """The git commands that it starts, and how many syncs it makes."""
    started, synced, popen, fsync = [], [], subprocess.Popen, os.fsync
    with monkeypatch.context() as patch:
        patch.setattr(
            subprocess, "Popen", lambda words, **how: started.append(words[1]) or popen(words, **how)
        )
        patch.setattr(os, "fsync", lambda descriptor: synced.append(descriptor) or fsync(descriptor))
        site.write()
    return started, len(synced)


def test_a_write_on_our_own_tip_pays_nothing_for_what_git_wrote_earlier(site, monkeypatch):
    site.commit_file("notes.txt")
    _, after_git = cost_of_a_write(site, monkeypatch)
    # The pack, its index and their folder; the ref, and the folders of its two names.
    assert cost_of_a_write(site, monkeypatch) == (["update-index"], 6)
    assert after_git > 6


def test_the_next_read_mends_a_stale_index_and_event_files_and_spares_the_users_work(site):
    undone = site.write()
    (site.path / "staged.txt").write_text("staged\n")
    site.git("add", "staged.txt")
    stale = {file: file.read_bytes() for file in (site.git_dir / "index", site.file_of(undone))}
    emptied, gone, edited = (site.file_of(each) for each in site.batch(3).results)
    site.undo(undone.event_id)
    for file, content in {**stale, emptied: b"", edited: b"the user's own"}.items():
        file.write_bytes(content)
        os.utime(file, (0, 0))
    gone.unlink()
    damage = site.changes()
    site.book.status()
    assert site.changes() == damage, "without a restart, this is the user's doing"
    with restarted():
        site.book.status()
        assert not intent.is_pending(site.book._engine.place.repo)
    assert site.changes() == f"M {edited.relative_to(site.path)}\nA  staged.txt"
    assert edited.read_bytes() == b"the user's own"


def test_a_restart_mends_event_files_that_were_carried_to_another_branch(site):
    file = site.file_of(site.write())
    site.git("switch", "-c", "topic")
    file.write_bytes(b"")
    with restarted():
        site.book.status()
    assert site.changes() == ""


def test_a_restart_leaves_a_staged_revert_alone(site, monkeypatch):
    monkeypatch.setattr(writer, "STAGED_EVENTS_WAIT_SECONDS", 0)
    site.write()
    site.git("revert", "--no-commit", "HEAD")
    with restarted():
        site.book.status()
    assert site.changes().startswith("D  events/")


def test_an_empty_index_that_is_not_mended_gets_a_hint_that_leads_out(tmp_path):
    site = Site.new(tmp_path / "a folder")
    (site.path / "work.txt").write_text("work\n")
    (site.git_dir / "index").write_bytes(b"")
    error = failure(site.write)
    assert (error.exit_code, "power cut" in str(error), site.ids()) == (2, True, [])
    run("sh", "-c", error.problems[0].hint.split("`")[1], cwd=site.path)
    assert (site.write().status, site.changes()) == ("appended", "?? work.txt")
