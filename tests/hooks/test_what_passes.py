import pytest

from tests.store_support import Hub, Site


def undone_by_last_commit(site):
    return site.git("log", "-1", "--format=%(trailers:key=Ledger-Undo,valueonly)").split()


def test_a_revert_and_a_revert_of_it_refresh_the_views(site):
    kept = site.write()
    log = site.view("decisions-log.md")
    receipt = site.write()
    site.git(
        "revert", receipt.commit, "--edit", env={"GIT_EDITOR": "sed -i.old '1s/.*/Wrong player/;/reverts/d'"}
    )
    assert site.git("log", "-1", "--format=%s") == "Wrong player"
    assert (undone_by_last_commit(site), site.view("decisions-log.md")) == ([receipt.event_id], log)
    site.git("revert", "--no-edit", "HEAD")
    assert site.ids() == [kept.event_id, receipt.event_id]
    assert receipt.decision_id in site.view("decisions-log.md")
    site.assert_sound()


def test_a_revert_of_several_commits_at_once(site):
    first, second, third, kept = (site.write() for _ in range(4))
    site.git("revert", "-n", first.commit, second.commit)
    site.git("revert", "-n", third.commit)
    site.git("commit", "-m", "Take three back")
    assert undone_by_last_commit(site) == [first.event_id, second.event_id, third.event_id]
    assert site.ids() == [kept.event_id]
    site.assert_sound()


@pytest.mark.slow
def test_a_revert_of_a_large_batch_in_a_subfolder(tmp_path):
    site = Site.new(tmp_path, "subfolder", hooks=True)
    batch = site.batch(25)
    site.git("-C", site.prefix, "revert", "--no-edit", batch.commit)
    assert (undone_by_last_commit(site), site.ids()) == ([batch.batch], [])
    site.assert_sound()


def test_a_revert_of_a_partly_undone_batch_takes_no_lookalike_for_a_rename(site):
    batch = site.batch(3)
    site.undo(batch.results[0].event_id)
    lookalike = site.write()
    site.git("revert", "--no-edit", batch.commit)
    assert site.ids() == [lookalike.event_id]


def test_fetch_merge_cherry_pick_and_gc(tmp_path):
    hub = Hub(tmp_path)
    site = hub.clone("clone", hooks=True)
    ours, merged = site.write(), hub.remote.write()
    site.git("pull", "--no-rebase", "--no-edit")
    hub.remote.write()
    picked = hub.remote.write()
    site.git("fetch")
    site.git("cherry-pick", picked.commit)
    site.git("gc")
    site.git("pack-refs", "--all")
    assert site.ids() == sorted([ours.event_id, merged.event_id, picked.event_id])
    assert picked.decision_id in site.view("decisions-log.md")
    site.assert_sound()


@pytest.mark.slow
def test_a_pull_that_rebases_a_write_and_its_revert(hub):
    site = hub.clone("clone", hooks=True)
    kept, undone = site.write(actor="Acme Inc."), site.write()
    site.git("revert", "--no-edit", undone.commit)
    theirs = hub.remote.write()
    site.git("pull", "--rebase")
    site.git("push")
    assert hub.remote.ids() == sorted([kept.event_id, theirs.event_id])
    assert undone.commit not in site.git("rev-list", "main")
    site.assert_sound()


def test_a_revert_that_was_rebased_without_hooks_is_known_by_the_whole_commit_that_it_removes(hub):
    site = hub.clone("clone")
    batch = site.batch(2)
    site.git("revert", "--no-edit", batch.commit)
    theirs = hub.remote.write()
    site.git("pull", "--rebase")
    site.git("push")
    assert hub.remote.ids() == [theirs.event_id]
    assert hub.remote.try_git("cat-file", "-e", batch.commit).returncode
    hub.remote.assert_sound()


def test_git_commands_that_touch_no_event_start_no_python(tmp_path):
    hub = Hub(tmp_path, hooks=True)
    hub.remote.write()
    site, log = hub.clone("clone", hooks=True), tmp_path / "started"
    site.write(push=True)
    for script in (site.git_dir / "hooks/ledger-hook", hub.remote.git_dir / "hooks/ledger-hook"):
        script.write_text(script.read_text().replace("\nhook=", f"\npython='{tmp_path}/python'\nhook="))
    (tmp_path / "python").write_text(f"#!/bin/sh\necho \"$*\" >>'{log}'\n")
    (tmp_path / "python").chmod(0o755)
    site.commit_file("notes.txt")
    site.git("commit", "--amend", "-m", "Better words")
    site.git("checkout", "-b", "side")
    site.commit_file("more.txt")
    site.git("checkout", "main")
    site.commit_file("other.txt")
    site.git("rebase", "side")
    site.git("revert", "--no-edit", "HEAD")
    site.git("reset", "--hard", "HEAD~")
    (site.path / "notes.txt").write_text("changed\n")
    for command in ("stash", "stash pop", "tag v1", "push", "fetch", "gc", "branch -D side"):
        site.git(*command.split())
    assert not log.exists()
    site.git("revert", "--no-edit", ":/^decide")
    assert "guard" in log.read_text()


def test_a_state_that_the_hook_does_not_know_passes(site):
    tip = site.write().commit
    update = f"{tip} {site.git('rev-parse', 'HEAD~')} refs/heads/main\n"
    (site.git_dir / "refs/heads/main.lock").write_text(update.split()[1] + "\n")
    hook = ("-c", "alias.transaction=!.git/hooks/reference-transaction", "transaction")
    states = ("preparing", "aborted", "prepared")
    assert [site.try_git(*hook, state, input=update).returncode for state in states] == [0, 0, 1]
