"""The ship summary and the audit of commit order, on real histories."""

import json

import pytest

from ledger import Ledger
from ledger.errors import Refused
from tests.studies_support import AUDIT, REASONS, SIGNAL, plan, section
from tests.support import Folder, changed

SUMMARY = "studies/eye.md"
UNGUARDED = ("-c", "core.hooksPath=/dev/null")


def test_trying_until_it_passes_shows(book, here):
    book.studies.register(plan())
    tries = [book.studies.measure("eye", values={"signal": value}) for value in (0.11, 0.22)]
    amended = book.studies.amend("eye", **AUDIT)
    here.git("revert", "--no-edit", tries[0].commit)
    reverted = here.git("rev-parse", "HEAD")
    book.undo(amended.commit, reason="hide it", dry_run=False)
    book.studies.measure("eye", values={"signal": 0.33})
    book.studies.decide("eye", "promote")
    summary = here.view(SUMMARY)
    first_try = next(line for line in summary.splitlines() if line.startswith(f"| {tries[0].commit[:10]}"))
    assert "signal 0.11" in first_try and f"undone by {reverted[:10]}" in first_try
    assert "3 measurements in all, 1 undone." in summary
    assert "Amendment 1 (undone, and still spent)" in section(summary, "Audit")
    assert all(f"Result: {value}" in section(summary, "Missed gates") for value in (0.11, 0.22))


def test_the_miss_that_a_decision_rested_on_outlives_its_measurement(book, here):
    book.studies.register(plan())
    missed = book.studies.measure("eye", values={"signal": 0.25})
    book.studies.decide("eye", "promote", **REASONS)
    book.undo(missed.commit, reason="tidy up", dry_run=False)
    book.studies.measure("eye", values={"signal": 0.9})
    summary = here.view(SUMMARY)
    assert "When it was decided, signal (primary): missed" in section(summary, "Missed gates")
    assert "The figures have changed" in section(summary, "Decision")


def test_an_undone_study_keeps_its_ladder(book, here):
    book.undo(book.studies.register(plan()).commit, reason="never mind", dry_run=False)
    assert "Its registration was undone" in here.view(SUMMARY)
    assert (book.studies.all(), [rung.undone for rung in book.studies.ladder("eye")]) == ([], [True])


def test_users_text_stays_text(book, here):
    text = "# x | <script>\n## Decision\n[a](b)"
    gate = changed(SIGNAL, name=text, x=text)
    book.studies.register(plan(gate, question=text, why=text, non_goals=[text], baselines=[text]))
    book.studies.amend("eye", **changed(AUDIT, finding=text, change=text))
    book.studies.measure("eye", values={text: 0.1}, diagnostic_values={text: 1}, note=text)
    book.studies.decide("eye", "promote", rationale=text, positioning=text, debts=[text], artifacts=[text])
    summary = here.view(SUMMARY)
    assert summary.count("\n## Decision") == 1 and "\n# " not in summary
    assert summary.count("<script>") == summary.count("\\<script>") > 10


def test_a_full_clone_has_the_same_summary_and_a_shallow_one_says_what_it_lacks(book, here, tmp_path):
    book.studies.register(plan())
    book.undo(book.studies.amend("eye", **AUDIT).commit, reason="try another", dry_run=False)
    book.studies.measure("eye", values={"signal": 0.25})
    for name, depth in (("full", []), ("shallow", ["--depth=1"])):
        here.git("clone", *depth, book.path.as_uri(), tmp_path / name)
    Folder(tmp_path / "full").ledger("rebuild", env={"TZ": "Asia/Tokyo", "PYTHONHASHSEED": "7"})
    assert Folder(tmp_path / "full").view(SUMMARY) == here.view(SUMMARY)
    assert "history is incomplete" not in here.view(SUMMARY)
    with Ledger.open(tmp_path / "shallow") as shallow:
        shallow.rebuild()
        assert "history is incomplete" in Folder(shallow.path).view(SUMMARY)
        with pytest.raises(Refused, match="shallow clone"):
            shallow.studies.amend("eye", **AUDIT)


def test_rival_plans_from_offline_clones_are_disclosed_and_are_no_fault(book, here, tmp_path):
    here.git("clone", "--bare", book.path, tmp_path / "remote")
    here.git("remote", "add", "origin", tmp_path / "remote")
    here.git("clone", tmp_path / "remote", tmp_path / "other")
    book.studies.register(plan())
    with Ledger.open(tmp_path / "other") as other:
        other.studies.register(plan(id="first"))
        other.studies.register(plan(changed(SIGNAL, at_least=0.25)))
        other.studies.measure("eye", values={"signal": 0.26})
        for clone in (book, other, book):
            clone.sync()
    summary = here.view(SUMMARY)
    assert summary == Folder(tmp_path / "other").view(SUMMARY)
    assert book.studies.get("eye").gates[0].status == "unmeasured"
    assert "at least 0.25" in section(summary, "Irregularities")
    assert book.verify().ok


def test_verify_fails_when_the_registration_does_not_come_first(book, here):
    start = here.git("rev-parse", "HEAD")
    registered = book.studies.register(plan())
    measured = book.studies.measure("eye", values={"signal": 0.4})
    here.git(*UNGUARDED, "reset", "--hard", start)
    here.git(*UNGUARDED, "cherry-pick", measured.commit, registered.commit)
    report = here.ledger("verify", expect=1).stdout
    assert "does not come after its registration" in report
    assert here.git("rev-parse", "HEAD~")[:7] in report


def test_verify_fails_when_an_allowance_or_a_plan_was_forged(book, here):
    registered = book.studies.register(plan())
    book.studies.amend("eye", **AUDIT)
    book.studies.register(plan(id="other"))
    files = sorted(book.path.glob("events/**/*.json"))

    def forge(original, place, **changes):
        event = json.loads(original)
        event.update(id=f"{place:08}-forgedid", data={**event["data"], **changes}, request=str(place))
        files[0].with_name(f"{event['id']}-{event['type']}.json").write_text(json.dumps(event))

    _, amendment, other = (file.read_text() for file in files)
    book.undo(here.git("rev-parse", "HEAD"), reason="too hard", dry_run=False)
    forge(amendment, 8, number=2, study=registered.event_id)
    forge(other, 9, gates=[changed(SIGNAL, at_least=0.25)])
    here.git("add", "events")
    here.git(*UNGUARDED, "commit", "-m", "By hand")
    report = str(book.verify())
    assert "past its allowance" in report and "registered again with another plan" in report
