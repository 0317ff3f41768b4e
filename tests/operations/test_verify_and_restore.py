import json
import sqlite3

import pytest

from tests.store_support import Site, failure
from tests.support import Folder, calibration, run


def by_hand(site, change):
    change()
    site.git("add", "--all")
    site.git("commit", "-m", "By hand")
    return site.git("rev-parse", "HEAD")


def faults(site, **options):
    return [(fault.check, fault.commit) for fault in site.book.verify(**options).problems]


def fresh_clone(site):
    site.git("clone", ".", "../fresh")
    return Site(site.path.parent / "fresh")


DAMAGE = {
    "altered": lambda file: file.write_text(file.read_text().replace("0.7", "0.9")),
    "dropped": lambda file: file.unlink(),
    "invalid": lambda file: file.with_name("notes.json").write_text("{}"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_verify_names_the_commit_at_fault_and_restore_repairs_it(site, kind):
    file = site.file_of(site.write())
    content = file.read_bytes()
    culprit = by_hand(site, lambda: DAMAGE[kind](file))
    site.commit_file("later.txt")
    # As in a CI job: no hooks, no cache, and no memory of what was acknowledged.
    said = fresh_clone(site).ledger("verify", expect=1).stdout
    assert ("FAILED" in said, culprit[:10] in said) == (True, True)
    assert faults(site) == [(kind, culprit)]
    assert culprit[:10] in site.book.status().problems[0]

    tip = site.tip()
    assert (len(site.book.restore(dry_run=True).found), site.tip()) == (1, tip)
    assert site.book.restore().status == "restored"
    assert (file.read_bytes(), len(site.files()), site.git("rev-parse", "main~")) == (content, 1, tip)
    assert site.book.restore().status == "intact"
    site.write()
    site.assert_sound()


def test_verify_names_a_merge_that_dropped_an_event(site):
    site.git("checkout", "-b", "side")
    site.commit_file("notes.txt")
    site.write()
    site.git("merge", "--strategy=ours", "--no-edit", "main")
    assert faults(site, at="side") == [("dropped", site.git("rev-parse", "side"))]


def test_a_removal_can_be_accepted_and_an_edit_cannot(site):
    batch, kept = site.batch(25), site.write()
    by_hand(site, lambda: [site.file_of(result).unlink() for result in batch.results])
    assert site.book.restore(accept=True).status == "accepted"
    assert (site.ids(), faults(fresh_clone(site))) == ([kept.event_id], [])
    by_hand(site, lambda: DAMAGE["altered"](site.file_of(kept)))
    assert failure(site.book.restore, accept=True).code == "history_damaged"


@pytest.mark.parametrize("rewrite", ["reset --hard HEAD~", "reset --hard HEAD~3"])
def test_restore_joins_what_was_acknowledged_with_what_was_committed_since(site, rewrite):
    kept = site.write()
    undo = site.undo(site.write().event_id)
    site.git(*rewrite.split())
    site.commit_file("notes.txt")
    assert failure(site.write).code == "history_damaged"
    site.book.restore()
    assert (site.ids(), site.git("show", "main:notes.txt")) == ([kept.event_id], "text")
    assert undo.commit in site.git("rev-list", "main")
    site.assert_sound()


def test_after_an_amended_author_is_restored_the_first_commit_is_the_one_cited(site):
    receipt = site.write("a", key="k")
    site.git("commit", "--amend", "--no-edit", "--reset-author")
    assert "another author" in str(failure(site.write))
    site.book.restore()
    assert site.write("a", key="k").commit == receipt.commit
    site.assert_sound()


def test_since_proves_that_nothing_known_then_was_rewritten_away(site):
    first, second = site.write(), site.write()
    site.git("tag", "audited")
    site.undo(first.event_id)
    assert faults(site, since="audited") == []
    site.git("reset", "--hard", first.commit)
    fresh = fresh_clone(site)
    assert faults(fresh) == []
    reply = fresh.json("verify", "--since", "audited", expect=1)
    assert [second.event_id in problem["reason"] for problem in reply["problems"]] == [True]
    assert faults(fresh, since="1" * 40) == [("since", None)]


def test_a_reference_to_an_undone_event_is_a_note_and_to_an_unknown_one_a_fault(site):
    receipt = site.write()
    calibrated = site.book.submit(calibration())
    site.undo(receipt.event_id)
    result = site.book.verify()
    assert (result.ok, result.notes[0].startswith("under review")) == (True, True)
    site.git("checkout", "-b", "side", f"{receipt.commit}~")
    site.git("cherry-pick", calibrated.commit)
    assert faults(site, at="side") == [("reference", site.git("rev-parse", "side"))]


def test_verify_compares_the_views_with_a_rebuild(site):
    site.git("revert", "--no-edit", site.write().commit)
    assert faults(site) == []
    (site.path / "tracker" / "decisions-log.md").write_text("By hand\n")
    assert faults(site) == [("views", None)]
    site.book.rebuild()
    assert faults(site) == []


def test_verify_does_not_trust_the_cache(site):
    site.write()
    site.book.submit(calibration())
    site.book.close()
    with sqlite3.connect(site.git_dir / "ledger/cache/cache.sqlite") as cache:
        # The cache forgets that the decision is calibrated, and the views are then made from it.
        assert cache.execute("DELETE FROM pages WHERE name = 'decisions.calibrated'").rowcount
    (site.git_dir / "ledger-views").write_text(
        (site.git_dir / "ledger-views").read_text().replace('"code": "', '"code": "older')
    )
    assert {check for check, _ in faults(site)} == {"views"}


def test_an_event_of_a_later_release_stops_verify_with_upgrade(site):
    file = site.file_of(site.write())
    later = json.loads(file.read_text()) | {"id": "00000002-aaaaaaaa", "version": 99}
    by_hand(site, lambda: file.with_name(f"{later['id']}-{later['type']}.json").write_text(json.dumps(later)))
    assert failure(site.book.verify).code == "upgrade_required"


def test_a_ci_job_with_a_detached_head_and_no_branch_verifies_what_it_checked_out(site, tmp_path):
    receipt = site.write()
    site.git("checkout", "-b", "proposal")
    culprit = by_hand(site, site.file_of(receipt).unlink)
    Folder(tmp_path).git("init", "job")
    job = Folder(tmp_path / "job")
    job.git("fetch", site.path, "+refs/heads/*:refs/remotes/origin/*")
    job.git("checkout", "--detach", "origin/proposal")
    reply = job.json("verify", "--since", "origin/main", expect=1)
    assert {problem["commit"] for problem in reply["problems"]} == {culprit}


@pytest.fixture
def signing(site, tmp_path):
    key = tmp_path / "key"
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key, cwd=tmp_path)
    (tmp_path / "signers").write_text(f"operator@example.com {key.with_suffix('.pub').read_text()}")
    settings = {"gpg.format": "ssh", "user.signingKey": key, "commit.gpgSign": "true"}
    for name, value in (settings | {"gpg.ssh.allowedSignersFile": tmp_path / "signers"}).items():
        site.git("config", name, value)
    return site


def test_commits_are_signed_when_git_signs_and_signed_requires_it(signing, tmp_path):
    receipt = signing.write(actor="scout")
    signing.undo(receipt.event_id)
    signing.git("verify-commit", "main", "main~")
    assert signing.git("log", "-1", "--format=%an", receipt.commit) == "scout"
    assert signing.json("verify", "--signed")["ok"]
    signing.git("config", "commit.gpgSign", "false")
    unsigned = signing.write()
    assert (faults(signing), faults(signing, signed=True)) == ([], [("signed", unsigned.commit)])
    (tmp_path / "signers").write_text("")
    assert len(faults(signing, signed=True)) == 3
    signing.assert_sound()


def test_a_key_that_cannot_sign_writes_nothing(signing, tmp_path):
    (tmp_path / "key").unlink()
    assert (failure(signing.write).code, signing.ids()) == ("signing_failed", [])
    signing.assert_sound()
