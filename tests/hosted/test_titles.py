"""A title declares an undo or a restore only as git and hosts write it, and only for what it names."""

import pytest

from ledger.store.guard import judge
from tests.hosting import WAYS


def breaches_under(site, message):
    """What the guard would say to the staged changes, committed with this message."""
    commit = site.git("commit-tree", site.git("write-tree"), "-p", "HEAD", "-m", message)
    return {breach.kind for breach in judge(site.book._engine.place, site.tip(), commit)}


def test_which_titles_let_an_event_be_removed(with_code):
    site = with_code.founder
    site.commit_file("parser.py")
    receipt = site.write()
    subject = site.git("log", "-1", "--format=%s")
    site.git("rm", site.file_of(receipt))
    real = [
        f'Revert "{subject}"',
        f'Revert "{subject}" (#12)',
        f'Revert "{subject[:20]}… (#12)',
        f'Merged PR 12: Revert "{subject}"',
        f'Merged in revert-pr-3 (pull request #4)\n\nRevert "{subject}"',
        f"Merge branch 'revert-{receipt.commit[:8]}' into 'main'",
        f'undo "{subject}" (#12)',
    ]
    alike = [
        "undo button: new colour",
        "Undo button in the editor",
        "Revert to the old parser",
        "Reapply the theme",
        'Revert "Write parser.py"',
        f'Revert "{subject}" and tidy up',
        "Merge branch 'revert-parser' into 'main'",
        'undo "the button"',
        "undo 2 events",
    ]
    assert [title for title in real if breaches_under(site, title)] == []
    assert [title for title in alike if breaches_under(site, title) != {"dropped"}] == []


@pytest.mark.parametrize("undone_by", ["a note", "the button"])
def test_a_squash_of_an_old_branch_restores_nothing_whatever_its_title(with_code, undone_by):
    site = with_code.clone("author")
    site.git("switch", "--create", "feature")
    receipt = site.write()
    merged = with_code.merge(site, "squash", "Lineup")
    if undone_by == "a note":
        with_code.founder.book.sync()
        with_code.founder.undo(receipt.event_id, push=True)
    else:
        with_code.revert(merged, "squash")
    with_code.commit_file("parser.py", "new\n")
    site.git("switch", "main")
    site.book.sync()
    site.git("merge", "--squash", "feature")
    for title in (
        "Revert to the old parser",
        "Undo button in the editor",
        'Revert "Write parser.py" (#9)',
        'Revert "something that was never merged"',
        f"Tidy up\n\nThis reverts commit {'1' * 40}.",
        f"Tidy up\n\nThis reverts commit {merged.after}.",
    ):
        assert breaches_under(site, title) == {"revived"}, title


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.slow
def test_the_button_takes_back_the_button(with_code, way):
    site = with_code.clone("author")
    site.git("switch", "--create", "feature")
    site.commit_file("code.py")
    written = [site.write().event_id for _ in range(2)]
    # A rebase leaves three commits, of which the title names one.
    undone = with_code.revert(with_code.merge(site, way, "Write code.py"), way)
    with_code.founder.book.sync()
    assert with_code.founder.ids() == []
    with_code.revert(undone, way)
    with_code.founder.book.sync()
    assert with_code.founder.ids() == written
    with_code.founder.assert_sound()
