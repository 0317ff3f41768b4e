import pytest

from ledger import Busy, Ledger
from tests.support import Folder, decision


def test_a_sync_waits_for_an_unfinished_merge_and_then_lists_ids_that_can_be_used(tmp_path):
    Ledger.init(tmp_path / "hub", bare=True, hooks=False).close()
    for name in "ab":
        Folder(tmp_path).git("clone", "--quiet", "hub", name)
    with Ledger.open(tmp_path / "a") as first, Ledger.open(tmp_path / "b") as second:
        first.submit(decision(), push=True)
        second.submit(decision(confidence=0.5))
        Folder(second.path).git("pull", "--no-rebase", "--no-commit")
        with pytest.raises(Busy) as refusal:
            second.sync()
        assert refusal.value.code == "merge_in_progress"

        Folder(second.path).git("merge", "--abort")
        second.sync()
        listed = second.decisions.search().decisions
        assert [second.audit.show(found.decision_id).details.event_id for found in listed] == [
            found.event_id for found in listed
        ]
        assert len(listed) == 2


def test_a_host_project_is_told_of_the_settings_that_it_is_not_given(tmp_path):
    project = Folder(tmp_path)
    project.git("init", "--quiet")
    done = project.ledger("init", "records")
    assert "git config merge.renames false" in done.stderr
    assert "part of the repository around it" in done.stdout
    assert "merge.renames" not in project.git("config", "--list")
