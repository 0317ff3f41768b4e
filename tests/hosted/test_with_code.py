"""A ledger whose events travel in pull requests."""

import pytest

from ledger_events import codec
from tests.hosting import WAYS
from tests.store_support import failure


def sandbox(host, name, kind="full", hooks=False):
    site = host.clone(name, kind, hooks)
    site.git("switch", "--create", name)
    return site


def test_a_write_goes_to_the_branch_that_is_checked_out(with_code):
    site = sandbox(with_code, "feature")
    main = site.git("rev-parse", "main")
    receipt = site.write()
    assert (site.git("rev-parse", "feature", "main").split(), site.warnings) == ([receipt.commit, main], [])
    site.git("switch", "main")
    assert list(site.book.events()) == []


def undo_one_and_write_another(host):
    """In each of two pull requests. Git would take both for renames of the same file."""
    old = host.founder.write(push=True)
    sites = [sandbox(host, "first"), sandbox(host, "second", "shallow")]
    for site in sites:
        site.undo(old.event_id)
    return sites, [site.write() for site in sites]


@pytest.mark.parametrize("way", WAYS)
def test_two_pull_requests_do_not_conflict_and_keep_their_ids(with_code, way):
    sites, receipts = undo_one_and_write_another(with_code)
    assert all(with_code.merge(site, way) for site in sites)
    after = with_code.clone("after")
    for receipt in receipts:
        after.book.submit(
            {
                "decision_id": receipt.decision_id,
                "outcome": "happened",
                "variant_that_was_right": "advocate",
                "outcome_recorded_on": "2026-05-06",
            }
        )
    assert len(after.ids()) == 4
    after.assert_sound()


def test_without_the_filler_they_conflict(with_code, monkeypatch):
    monkeypatch.setattr(codec, "with_filler", lambda _, content: content)
    sites, _ = undo_one_and_write_another(with_code)
    assert [bool(with_code.merge(site, "merge")) for site in sites] == [True, False]
    assert "events/" in with_code.conflicts


def test_a_branch_may_be_rebased_and_squashed_but_not_lose_its_events(with_code):
    site = sandbox(with_code, "feature", hooks=True)
    own = [site.write().event_id for _ in range(2)]
    theirs = with_code.founder.write(push=True).event_id
    site.git("pull", "--rebase", "origin", "main")
    site.git(
        "rebase", "--interactive", "origin/main", env={"GIT_SEQUENCE_EDITOR": "sed -i.bak 2s/pick/fixup/"}
    )
    assert site.git("rev-list", "--count", "origin/main..") == "1"
    assert set(site.ids()) == {*own, theirs}
    assert "To abandon a branch" in site.try_git("reset", "--keep", "origin/main").stderr


def test_events_that_were_forced_off_come_back_without_the_code(with_code):
    site = sandbox(with_code, "feature")
    site.commit_file("discarded.py")
    receipt = site.write()
    site.git("reset", "--hard", "main")
    assert failure(site.write).code == "history_damaged"
    site.book.restore()
    assert site.ids() == [receipt.event_id]
    assert not (site.path / "discarded.py").exists()


def test_an_abandoned_branch_takes_its_events_along_and_they_can_be_found_again(with_code):
    site = sandbox(with_code, "feature", hooks=True)
    receipt = site.write()
    site.git("switch", "main")
    site.git("branch", "-D", "feature")
    assert site.git("rev-parse", "refs/ledger/branches/feature") == receipt.commit
    site.git("switch", "--create", "feature")
    assert [site.write().event_id] == site.ids()
    site.assert_sound()


def test_a_detached_head_is_refused(with_code):
    with_code.founder.git("switch", "--detach")
    assert failure(with_code.founder.write).code == "detached_head"
