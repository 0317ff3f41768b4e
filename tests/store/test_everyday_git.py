"""Writes beside the user's own work, and what has broken other tools that keep data in git."""

import shutil

import pytest

from tests.store_support import Site, failure


def test_staged_and_unstaged_work_is_neither_committed_nor_disturbed(tmp_path):
    site = Site.new(tmp_path, "subfolder")
    (site.path / "README.md").write_text("staged\n")
    site.git("add", "README.md")
    (site.path / "README.md").write_text("unstaged\n")
    (site.path / "new.txt").touch()
    site.undo(site.write().event_id)
    site.write()
    assert site.changes() == "MM README.md\n?? new.txt"
    assert (site.git("show", ":README.md"), site.git("show", "HEAD:README.md")) == ("staged", "A project")


@pytest.mark.parametrize("away", [("-b", "side"), ("--detach",), ("--orphan", "empty")])
def test_a_write_from_another_branch_lands_on_the_ledgers(site, away):
    site.git("checkout", *away)
    changes = site.changes()
    receipt = Site(site.path).write()
    assert (site.tip(), site.changes()) == (receipt.commit, changes)
    site.git("checkout", "main")
    site.assert_sound()


def test_a_linked_work_tree_reads_the_ledgers_branch_and_not_its_own(tmp_path):
    linked = Site.new(tmp_path, "linked")
    receipt = Site(linked.path).write()
    assert [event.id for event in linked.book.events()] == [receipt.event_id]
    assert not (tmp_path / "side" / "events").exists()


def test_a_write_follows_the_branch_into_a_linked_work_tree_until_that_is_deleted(site, tmp_path):
    site.git("checkout", "-b", "side")
    site.git("worktree", "add", tmp_path / "linked", "main")
    linked = Site(tmp_path / "linked")
    assert linked.file_of(site.write()).is_file()
    assert linked.changes() == ""
    shutil.rmtree(linked.path)
    site.write()
    assert (len(site.ids()), linked.path.exists()) == (2, False)


def conflicting_branch(site):
    site.git("checkout", "-b", "side")
    site.commit_file("notes.txt", "theirs\n")
    site.git("checkout", "main")
    site.commit_file("notes.txt", "ours\n")


@pytest.mark.parametrize("backend", ["--merge", "--apply"])
def test_a_write_is_busy_while_the_branch_is_being_rebased(site, backend):
    conflicting_branch(site)
    site.try_git("rebase", backend, "side", expect=1)
    error = failure(site.write)
    assert (error.code, error.exit_code) == ("rebase_in_progress", 75)
    site.git("rebase", "--abort")
    assert [site.write().event_id] == site.ids()


@pytest.mark.parametrize("ending", [("merge", "--abort"), ("commit", "--all", "--no-edit")])
def test_a_write_during_a_conflicted_merge_outlives_it(site, ending):
    conflicting_branch(site)
    site.try_git("merge", "side", expect=1)
    receipt = site.write()
    site.git(*ending)
    assert site.ids() == [receipt.event_id]
    site.assert_sound()


@pytest.mark.parametrize("name", [".git/ledger", ".git/index", ".git/ledger-views", "tracker"])
def test_an_old_copy_put_back_loses_nothing(site, tmp_path, monkeypatch, name):
    monkeypatch.setattr("ledger.store.writer.STAGED_EVENTS_WAIT_SECONDS", 0)
    receipts = [site.write()]
    site.book.close()
    shutil.copytree(site.path, tmp_path / "old")
    receipts.append(site.write())
    site.book.close()
    (site.path / name).rename(tmp_path / "replaced")
    (tmp_path / "old" / name).rename(site.path / name)
    receipts.append(site.write())
    assert site.ids() == [receipt.event_id for receipt in receipts]
    assert [receipt.decision_id[-2:] for receipt in receipts] == ["01", "02", "03"]
    assert site.book.rebuild(check=True).ok


def test_a_reverted_id_is_not_issued_again_and_the_views_are_as_if_it_never_was(site):
    site.write()
    log = site.view("decisions-log.md")
    site.git("revert", "--no-edit", site.write().commit)
    site.book.rebuild()
    assert site.view("decisions-log.md") == log
    assert site.write().decision_id == "2026-05-04-lineup-03"


def test_undo_status_comes_from_the_files_when_a_squash_has_dropped_the_trailers(site):
    batch = site.batch(2)
    site.undo(batch.batch)
    site.git("commit", "--amend", "-m", "Tidy up")
    site.book.rebuild()
    assert "**status:** undone" in site.view("undo-recipes.md")
    assert f"{site.tip()}: Tidy up" in site.view("undo-recipes.md")


def test_the_recipe_for_a_partly_undone_batch_is_ledger_undo_which_sees_no_renames(site):
    batch = site.batch(3)
    site.undo(batch.results[0].event_id)
    lookalike = site.write()
    assert f"ledger undo {batch.batch}" in site.view("undo-recipes.md")
    site.undo(batch.batch)
    assert site.ids() == [lookalike.event_id]
    site.assert_sound()


def test_a_shallow_clone_writes_and_says_that_history_is_missing(hub):
    batch = hub.remote.batch(2)
    hub.remote.write()
    shallow = hub.clone("shallow", "--depth=1")
    oldest = shallow.tip()
    assert shallow.write(push=True).decision_id == "2026-05-04-lineup-04"
    assert [fault.check for fault in shallow.book.verify().problems] == ["history"]
    assert failure(shallow.undo, oldest).code == "history_missing"
    assert "git revert" not in shallow.view("undo-recipes.md")
    shallow.undo(batch.batch)
    assert "history is missing" in shallow.warnings[-1]
    shallow.git("fetch", "--unshallow")
    shallow.assert_sound()
