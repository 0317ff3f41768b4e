"""The procedure for moving a ledger's folder."""

import pytest


def move(site, declared=True):
    site.git("mv", "records", "audit")
    if declared:
        with open(site.path / "audit/ledger.yaml", "a") as rules:
            rules.write("moved_from: [records]\n")
    return site.try_git("commit", "--all", "-m", "Move the ledger")


@pytest.mark.slow
def test_other_clones_follow_with_their_unshared_writes_and_undos(host):
    mover, other = host.clone("mover", hooks=True), host.clone("other", hooks=True)
    kept, undone_before, undone_meanwhile = (mover.write(key=str(number)) for number in range(3))
    mover.undo(undone_before.event_id)
    mover.book.sync()
    other.book.sync()
    other.undo(undone_meanwhile.event_id)
    meanwhile = other.write()

    assert move(mover).returncode == 0
    for site in (mover, other, mover):
        site.book.sync()
    for site in (mover, other, host.clone("fresh")):
        site.prefix = "audit/"
        assert site.ids() == [kept.event_id, meanwhile.event_id]
        assert len(site.book.audit.log().entries) == 6
        assert not (site.path / "records/events").exists()
        site.assert_sound()
    assert other.write().decision_id == "2026-05-04-lineup-05"
    assert "git-ledger refuses" in other.try_git("update-ref", "refs/heads/main", "HEAD~").stderr


def test_a_move_that_is_not_declared_is_refused_with_the_line_to_add(host):
    site = host.clone("mover", hooks=True)
    site.write()
    assert 'moved_from: ["records"]' in move(site, declared=False).stderr
