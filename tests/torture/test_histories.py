import pytest

from ledger.store import following, merge
from tests.hosting import PLACEMENTS
from tests.torture.histories.model import Broken
from tests.torture.histories.team import Team


@pytest.mark.parametrize(
    "placement",
    [pytest.param(each, marks=() if each == "with code" else pytest.mark.slow) for each in PLACEMENTS],
)
def test_a_short_random_history_breaks_no_promise(tmp_path, placement):
    assert Team(tmp_path, placement, seed=1, clones_with_hooks=1).work(20)["acknowledged"] >= 2


def test_it_finds_a_merge_that_loses_events(tmp_path, monkeypatch):
    monkeypatch.setattr(merge, "_event_edits", lambda *_: {})
    monkeypatch.setattr("ledger.handler.sharing.judge", lambda *_: [])
    with pytest.raises(Broken, match="lost"):
        Team(tmp_path, "alone", seed=1, clones_with_hooks=0).work(20)


def test_it_finds_a_users_file_that_a_sync_overwrites(tmp_path, monkeypatch):
    monkeypatch.setattr(following.Follower, "check", lambda *_, **__: None)
    team = Team(tmp_path, "folder", seed=1, clones_with_hooks=0)
    [sparse] = (member for member in team.members if member.name == "sparse")
    for _ in range(30):
        team.litter(sparse)
    team.host.commit_file("coming-0", "theirs\n")
    with pytest.raises(Broken, match="users' files changed"):
        team.step(sparse, "sync")
