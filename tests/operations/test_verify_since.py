"""`verify --since` goes on from the last audit where it can, and always replies as a whole audit does."""

import json
from contextlib import nullcontext

import pytest

from ledger.progress import watcher
from tests.store_support import Site
from tests.support import calibration


def record_of(site):
    return site.git_dir / "ledger" / "audited"


def verified(site, **options):
    """The reply, and whether the whole history was audited for it."""
    stages = []

    def watch(stage):
        stages.append(stage.label)
        return nullcontext()

    token = watcher.set(watch)
    try:
        return site.book.verify(**options), "Auditing events" in stages
    finally:
        watcher.reset(token)


def outcome(site, since="HEAD"):
    """How it was audited and what failed, once the reply is shown to be that of a whole audit."""
    reply, was_whole = verified(site, since=since)
    record_of(site).unlink(missing_ok=True)
    assert verified(site, since=since) == (reply, True)
    return "whole" if was_whole else "stretch", *sorted({fault.check for fault in reply.problems})


def by_hand(site, change, message="By hand"):
    change()
    site.git("add", "--all")
    site.git("commit", "--allow-empty", "-m", message)


def edit(file):
    file.write_text(file.read_text().replace("0.7", "0.9"))


def on_a_branch(site, start, change, *merging):
    site.git("checkout", "-b", "side", start)
    change()
    site.git("checkout", "main")
    site.git("merge", "--no-ff", "--no-edit", *merging, "side")


def twin(site, old):
    file = site.file_of(site.book.submit(calibration()))
    text = file.read_text().replace(file.name[:17], old.event_id)
    by_hand(site, lambda: file.with_name(old.event_id + file.name[17:]).write_text(text))


def edit_and_put_back(site, old):
    by_hand(site, lambda: edit(site.file_of(old)))
    site.git("revert", "--no-edit", "HEAD")


def undo_and_replay(site, old):
    site.undo(old.event_id)
    site.git("cherry-pick", old.commit)


def merge_that_drops_a_new_event(site, old):
    new = site.write()
    site.git("checkout", "-b", "side", old.commit)
    site.commit_file("notes.txt")
    site.git("merge", "--strategy=ours", "--no-edit", new.commit)
    site.git("checkout", "main")
    site.git("merge", "--ff-only", "side")


def merge_of_a_second_copy(site, old):
    on_a_branch(site, f"{old.commit}~", lambda: site.git("cherry-pick", "-x", old.commit))


def reference_to_nothing(site, _old):
    file = site.file_of(site.book.submit(calibration()))
    event = json.loads(file.read_text())
    event["id"], event["data"]["decision"] = "00000009-aaaaaaaa", "00000008-aaaaaaaa"
    by_hand(site, lambda: file.with_name(event["id"] + file.name[17:]).write_text(json.dumps(event)))


def rewrite(site, old):
    site.git("reset", "--hard", f"{old.commit}~")


LATER = {
    "nothing": (lambda site, old: None, "stretch"),
    "writes": (lambda site, old: (site.write(), site.batch(3), site.commit_file("notes.txt")), "stretch"),
    "undo": (lambda site, old: (site.book.submit(calibration()), site.undo(old.event_id)), "stretch"),
    "write and undo": (lambda site, old: site.undo(site.write().event_id), "stretch"),
    "revert": (lambda site, old: site.git("revert", "--no-edit", old.commit), "stretch"),
    "merge": (lambda site, old: on_a_branch(site, "main~", lambda: site.commit_file("a.txt")), "stretch"),
    "edited view": (
        lambda site, old: (site.tracker / "decisions-log.md").write_text("By hand\n"),
        "stretch views",
    ),
    "reference": (reference_to_nothing, "stretch reference"),
    "restore": (lambda site, old: site.undo(site.undo(old.event_id).commit), "whole"),
    "edit": (lambda site, old: by_hand(site, lambda: edit(site.file_of(old))), "whole altered"),
    "edit put back": (edit_and_put_back, "whole"),
    "deletion": (lambda site, old: by_hand(site, site.file_of(old).unlink), "whole dropped"),
    "stray file": (
        lambda site, old: by_hand(site, site.file_of(old).with_name("notes.json").touch),
        "whole invalid",
    ),
    "twin": (twin, "whole invalid"),
    "replay": (undo_and_replay, "whole revived"),
    "dropping merge": (merge_that_drops_a_new_event, "whole dropped"),
    "second copy": (merge_of_a_second_copy, "whole"),
    "rewrite": (rewrite, "whole history"),
}


@pytest.mark.parametrize("name", LATER)
def test_whatever_follows_the_record_the_reply_is_that_of_a_whole_audit(site, name):
    old = site.write()
    assert site.book.verify().ok
    change, expected = LATER[name]
    change(site, old)
    assert " ".join(outcome(site)) == expected


def test_each_audit_moves_the_record_on_and_keeps_what_was_repaired(site):
    old, other = site.write(), site.write()
    by_hand(site, lambda: edit(site.file_of(old)))
    assert outcome(site) == ("whole", "altered")
    assert not record_of(site).exists()
    site.book.restore()
    assert outcome(site) == ("whole",)
    site.undo(other.event_id)
    assert not verified(site, since="HEAD~")[1]
    site.write()
    assert outcome(site, "HEAD~") == ("stretch",)
    assert site.book.verify(since="HEAD~").notes[0].startswith("repaired since")
    site.undo(old.event_id)
    assert outcome(site) == ("whole",)


def test_an_event_that_was_undone_before_the_record_cannot_slip_back_in(site):
    old = site.write()
    site.undo(old.event_id)
    assert site.book.verify().ok
    site.git("cherry-pick", old.commit)
    assert outcome(site) == ("whole", "revived")


def test_an_undo_that_came_before_its_event_still_counts(site):
    new = site.write()
    site.git("reset", "--hard", "HEAD~")
    site.book.restore(accept=True)
    by_hand(site, lambda: None, f"Undo\n\nLedger-Undo: {new.event_id}")
    assert site.book.verify().ok
    site.git("cherry-pick", new.commit)
    assert outcome(site) == ("whole", "revived")


def test_the_proof_about_the_named_commit_is_made_whatever_the_record_says(site):
    first, lost = site.write(), site.write()
    site.git("reset", "--hard", first.commit)
    site.book.restore(accept=True)
    assert site.book.verify().ok
    assert outcome(site, lost.commit) == ("stretch", "since")


@pytest.mark.parametrize(
    "spoil",
    [lambda text: "", lambda text: text[:-9], lambda text: text.replace('"commits": 2', '"commits": 3')],
)
def test_a_damaged_record_is_passed_over(site, spoil):
    site.write()
    site.book.verify()
    record_of(site).write_text(spoil(record_of(site).read_text()))
    assert outcome(site) == ("whole",)


def test_a_record_that_cannot_be_written_is_no_error(site):
    site.write()
    record_of(site).mkdir()
    assert site.book.verify().ok
    reply, was_whole = verified(site, since="HEAD~")
    assert (reply.ok, was_whole) == (True, True)


def test_only_since_trusts_the_record(site):
    site.write()
    for options in ({}, {"since": "HEAD", "signed": True}, {"since": "HEAD", "at": "HEAD"}):
        site.book.verify()
        assert verified(site, **options)[1]


def test_no_record_is_left_where_the_verdict_can_change_without_a_commit(site):
    old = site.write()
    by_hand(site, site.file_of(old).unlink)
    site.git("cherry-pick", old.commit)
    assert (site.book.verify().ok, record_of(site).exists()) == (True, False)
    site.git("clone", "--depth=1", site.path.as_uri(), "../shallow")
    shallow = Site(site.path.parent / "shallow")
    shallow.book.verify()
    assert not record_of(shallow).exists()


def test_the_record_lapses_when_a_commit_that_a_revert_names_goes(site):
    # A recent git would pack the copy after a commit, and `git prune` takes only loose objects.
    site.git("config", "maintenance.auto", "false")
    old = site.write()
    copy = site.git("commit-tree", "-p", "HEAD~", "-m", "Before a rebase", "HEAD^{tree}")
    by_hand(site, site.file_of(old).unlink, f"Revert\n\nThis reverts commit {copy}.")
    assert site.book.verify().ok
    assert outcome(site) == ("stretch",)
    site.git("prune")
    assert outcome(site) == ("whole",)
