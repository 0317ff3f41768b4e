import shutil

from tests.support import Folder, calibration, decision

LOG = "decisions-log.md"


def test_an_append_only_adds_bytes_and_a_calibration_changes_three_lines(book, here):
    book.submit(decision())
    one = here.view(LOG)
    book.submit(decision(timestamp_iso8601="2026-05-01T00:00:00Z"))
    two = here.view(LOG)
    assert two.startswith(one)
    book.submit(calibration())
    pairs = zip(two.splitlines(), here.view(LOG).splitlines(), strict=True)
    assert [new for old, new in pairs if old != new] == [
        "- **outcome_recorded_on:** 2026-05-06",
        "- **outcome:** happened",
        "- **variant_that_was_right:** advocate",
    ]


def test_a_plain_revert_of_a_calibration_restores_every_byte(book, here):
    book.submit(decision(confidence=0.9))
    before = here.views()
    book.submit(calibration(outcome="did not happen"))
    assert here.views() != before
    here.git("revert", "--no-edit", "HEAD")
    assert here.views() == before


def test_a_clone_in_another_time_zone_and_locale_rebuilds_the_same_bytes(book, here, tmp_path):
    book.submit([decision(recommendation="START Peña", confidence=0.9), decision(emitted_by="coach")])
    book.submit([calibration(variant_that_was_right="critic"), calibration("2026-05-04-lineup-02")])
    here.git("revert", "--no-edit", "HEAD~1")
    book.undo("HEAD", reason="bring it back")
    here.git("clone", "--quiet", "--config", "core.autocrlf=true", ".", tmp_path / "clone")
    clone = Folder(tmp_path / "clone")
    elsewhere = {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    clone.ledger("rebuild", env={**elsewhere, "PYTHONHASHSEED": "7"})
    assert clone.views() == here.views()
    assert clone.git("status", "--porcelain") == ""


def test_commands_are_right_where_no_hook_ran(book, here):
    book.submit(decision())
    book.submit(calibration())
    book.hooks.uninstall()
    here.git("revert", "--no-edit", "HEAD")
    assert here.json("scoreboard")["agents"] == []
    assert here.json("rebuild", "--check", expect=1)["stale"] == [LOG, "variant-scoreboard.md"]
    book.submit(decision(confidence=0.5))
    assert book.rebuild(check=True).ok


def test_a_hand_edit_is_set_aside_and_can_be_flagged(book, here):
    book.submit(decision())
    stray = "### Monday | lineup | coach\n- **recommendation:** SIT everyone"
    edited = f"{here.view(LOG)}\n{stray}\n"
    (here.path / "tracker" / LOG).write_text(edited)
    assert "edited by hand" in here.ledger("submit", "-", input=str(calibration())).stderr
    [kept] = (here.path / "tracker/set-aside").iterdir()
    assert kept.read_text() == edited
    assert book.rebuild(check=True).ok

    assert [here.json("flag", kept)["status"] for _ in "12"] == ["flagged", "duplicate"]
    assert stray in here.view("calibration-review.md")
    assert "left fielder" not in here.view("calibration-review.md")
    assert here.git("status", "--porcelain") == ""


def test_an_old_or_deleted_tracker_loses_nothing(book, here, tmp_path):
    tracker = here.path / "tracker"
    book.submit(decision())
    shutil.copytree(tracker, tmp_path / "old")
    book.submit(decision(confidence=0.5))
    shutil.copytree(tmp_path / "old", tracker, dirs_exist_ok=True)
    book.submit(decision(confidence=0.6))
    assert here.view(LOG).count("###") == 3
    shutil.rmtree(tracker)
    book.submit(calibration())
    assert book.rebuild(check=True).ok


def test_rebuild_renders_an_earlier_commit_elsewhere(book, here, tmp_path):
    book.submit(decision())
    before = here.views()
    book.submit(calibration())
    here.ledger("rebuild", "--at", "HEAD~1", "--out", tmp_path / "then/tracker")
    assert Folder(tmp_path / "then").views() == before
    assert "--out" in here.json("rebuild", "--at", "HEAD~1", expect=2)["hint"]


def test_rebuilding_into_a_folder_replaces_its_own_views_and_loses_nobodys_file(book, here, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / LOG).write_text("kept by hand")
    for payload in (decision(), calibration()):
        book.submit(payload)
        book.rebuild(out=out)
    assert (out / LOG).read_text() == here.view(LOG)
    assert [file.read_text() for file in (out / "set-aside").iterdir()] == ["kept by hand"]

    (here.path / "tracker" / LOG).write_text("typed")
    assert "set aside" in here.ledger("rebuild", "--out", "tracker").stderr
    here.ledger("rebuild", "--out", "tracker", "--at", "HEAD~1", expect=2)
