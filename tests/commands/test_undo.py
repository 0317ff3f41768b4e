import re

import pytest

from ledger import Refused
from tests.support import calibration, decision, run

FIRST = "2026-05-04-lineup-01"


def state_views(folder):
    return {name: text for name, text in folder.views().items() if name != "undo-recipes.md"}


def test_undo_shows_what_would_go_and_acts_only_with_apply(book, here):
    book.submit(decision())
    tip = book.submit(calibration()).commit
    preview = here.ledger("undo", FIRST, "--reason", "wrong player").stdout
    assert f"decide {FIRST}" in preview.partition("Removes:")[2]
    assert f"calibrate {FIRST}" in preview.partition("Rest on these")[2]
    assert "total 1 -> 0" in preview
    assert here.git("rev-parse", "HEAD") == tip

    assert here.json("undo", FIRST, "--apply", expect=1)["field"] == "reason"
    here.ledger("undo", FIRST, "--reason", "wrong player", "--apply")
    assert "Reason: wrong player" in here.git("log", "-1")
    assert "was reverted" in here.view("calibration-review.md")
    assert here.json("scoreboard")["agents"] == []


@pytest.mark.parametrize("kind", ["commit", "short commit", "revision", "batch", "events"])
def test_undoing_an_undo_restores_the_events(book, here, kind):
    empty = state_views(here)
    made = book.submit([decision(), calibration()])
    full = here.views()
    targets = {
        "commit": [made.commit],
        "short commit": [made.commit[:9]],
        "revision": ["HEAD"],
        "batch": [made.batch],
        "events": [result.event_id for result in made.results],
    }[kind]
    undone = book.undo(*targets, reason="a trial")
    assert state_views(here) == empty
    assert book.undo(made.batch, reason="again").status == "duplicate"
    assert book.undo(undone.commit, reason="it was right").status == "restored"
    assert here.views() == full
    assert book.verify().ok


def test_an_undo_with_a_key_is_not_repeated_after_a_restore(book):
    book.submit(decision())
    first = book.undo(FIRST, reason="wrong", key="u1")
    book.undo(first.commit, reason="right after all")
    again = book.undo(FIRST, reason="wrong", key="u1")
    assert (again.status, again.commit) == ("duplicate", first.commit)
    assert len(book.decisions.search().decisions) == 1


def test_a_name_that_means_nothing_or_two_things_is_refused(book):
    book.submit([decision(), decision(confidence=0.5)])
    for target, code in [
        ("2026-05-04-lineup", "ambiguous_id"),
        ("nothing", "not_found"),
        ("HEAD~1", "not_found"),
    ]:
        with pytest.raises(Refused) as refusal:
            book.undo(target, reason="a trial")
        assert refusal.value.code == code


def test_head_is_no_target_while_another_branch_is_checked_out(book, here):
    book.submit(decision())
    here.git("switch", "--quiet", "--create", "feature")
    book.submit(decision(confidence=0.5))
    assert "ledger undo main" in here.json("undo", "HEAD", "--reason", "oops", "--apply", expect=1)["hint"]
    assert "the ledger is on main" in here.ledger("decisions", "--at", "HEAD").stderr
    assert "lineup-02" in book.undo("main", reason="oops").removed[0].summary


def test_a_reason_must_be_text(book):
    book.submit(decision())
    with pytest.raises(Refused, match="reason"):
        book.undo(FIRST, reason="caf\udce9")


def test_the_recipe_runs_as_written_for_a_whole_and_a_partly_undone_batch(book, here):
    def follow_recipe():
        [command] = re.findall(r"```sh\n(.*)\n", here.view("undo-recipes.md"))
        run("sh", "-c", command, cwd=here.path)
        return command

    book.submit(decision(decision_type="trade"))
    before = state_views(here)
    book.submit([decision(), decision(confidence=0.5), calibration()])
    assert follow_recipe().startswith("git revert")
    assert state_views(here) == before

    here.git("revert", "--no-edit", "HEAD")
    book.undo("2026-05-04-lineup-02", reason="one of them")
    assert "partly undone (2 of 3 events stand)" in here.view("undo-recipes.md")
    assert follow_recipe().startswith("ledger undo")
    assert state_views(here) == before
