"""What a hosting service does passes the guard, `sync` and `verify`, and means what the person meant."""

import pytest

from tests.hosting import WAYS
from tests.store_support import failure


def who_acted(site):
    return sorted((entry.action, entry.actor) for entry in site.book.audit.log().entries)


@pytest.mark.parametrize(
    "way", [pytest.param(way, marks=() if way == "squash" else pytest.mark.slow) for way in WAYS]
)
def test_writes_and_undos_are_merged_and_then_reverted_by_the_button(host, way):
    old = host.founder.write(actor="ann", push=True)
    author, reader = host.clone("author", hooks=True), host.clone("reader")
    kept = [author.write(actor=name).event_id for name in ("bob", "cy")]
    author.undo(old.event_id, actor="di")
    merged = host.merge(author, way)

    author.git("pull", "--rebase")
    reader.book.sync()
    assert author.ids() == reader.ids() == kept
    assert who_acted(reader) == [
        ("recorded", "ann"),
        ("recorded", "bob"),
        ("recorded", "cy"),
        ("undone", "di"),
    ]

    host.revert(merged, way)
    author.git("pull", "--rebase")
    reader.book.sync()
    for site in (author, reader):
        assert site.ids() == [old.event_id]
        site.assert_sound()


def test_the_author_may_reset_to_the_squash_of_their_own_commits(host):
    author = host.clone("author", hooks=True)
    kept = author.write()
    author.undo(author.write().event_id)
    host.merge(author, "squash")
    author.git("fetch")
    author.git("reset", "--hard", "origin/main")
    assert author.ids() == [kept.event_id]
    author.assert_sound()


def test_a_squashed_plain_revert_is_known_by_its_title(host):
    author = host.clone("author")
    author.write(push=True)
    author.git("revert", "--no-edit", "HEAD")
    host.merge(author, "squash", 'Revert "the lineup"')
    host.founder.book.sync()
    assert host.founder.ids() == []
    host.founder.assert_sound()


@pytest.mark.parametrize(
    ("title", "way"),
    [("Tidy up", "merge"), ("Tidy up", "squash"), ('Revert "part of a batch"', "squash")],
)
def test_a_hand_deletion_is_refused_however_it_arrives(host, title, way):
    host.founder.batch(2, push=True)
    vandal = host.clone("vandal")
    vandal.git("rm", vandal.files()[0])
    vandal.git("commit", "-m", title)
    host.merge(vandal, way, title)
    assert failure(host.founder.book.sync).code == "remote_damaged"
    assert [fault.check for fault in host.clone("job").book.verify().problems] == ["dropped"]
    host.founder.book.restore(remote="origin")
    host.founder.book.sync()
    assert len(host.ids()) == 2


def test_views_are_the_same_after_a_merge_that_brings_no_events(host):
    first, second = host.clone("first"), host.clone("second")
    first.batch(2)
    second.batch(2)
    for site in (first, second, first):
        site.book.sync()
    second.git("switch", "--create", "side", "main~1")
    second.commit_file("code.py")
    second.git("merge", "--no-edit", "main")
    second.git("push", "origin", "side:main")
    first.book.sync()
    fresh = host.clone("fresh")
    fresh.book.rebuild()
    assert first.view("undo-recipes.md") == fresh.view("undo-recipes.md")
