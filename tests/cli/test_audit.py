import json
import signal
import subprocess

from tests.support import BIN, Folder, calibration, decision

FIRST = "2026-05-04-lineup-01"


def interruptible_and_bounded():
    """A test run in the background ignores SIGINT, and a follower never ends by itself."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.alarm(120)


def test_follow_streams_events_and_plain_reverts_until_interrupted(book, here):
    start = book.submit(decision()).commit
    book.submit(calibration())
    with subprocess.Popen(
        [BIN / "ledger", "log", "--follow", "--json", "--after", start],
        cwd=book.path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=interruptible_and_bounded,
    ) as process:

        def landed():
            entry = json.loads(process.stdout.readline())
            return entry["action"], entry["type"], entry["resume_after"]

        assert landed() == ("recorded", "decision.calibrated", here.git("rev-parse", "HEAD"))
        here.git("revert", "--no-edit", "HEAD")
        assert landed() == ("undone", "decision.calibrated", here.git("rev-parse", "HEAD"))
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate()
    assert (process.returncode, rest, b"Traceback" in errors) == (130, b"", False)


def test_log_show_and_diff_as_text(book, here):
    book.submit(decision(recommendation="START \x1b[2Jhim\nUNDONE"))
    book.submit(calibration(outcome="did not happen"))
    preview = [change.text for change in book.undo(FIRST, dry_run=True).changes]
    book.undo(FIRST, reason="wrong team", actor="auditor")
    assert "[UNDONE by auditor: wrong team]" in here.ledger("log", "--undone").stdout
    shown = here.ledger("show", FIRST).stdout
    assert shown.startswith(f"UNDONE: this no longer counts.\n{FIRST}: START \ufffd[2Jhim UNDONE\n")
    assert "\x1b" not in shown
    *changes, total = here.ledger("diff", "HEAD~1..HEAD").stdout.splitlines()
    assert changes == [text.replace("\x1b", "\ufffd").replace("\n", " ") for text in preview]
    assert total.endswith("0 events added, 1 removed, 2 changes")
    assert here.json("log", "--follow", "--limit", "1", expect=2)["error"] == "usage"


def test_schema_needs_no_ledger_but_uses_the_one_it_is_in(here, tmp_path):
    assert "coach" in here.json("schema", "append")["properties"]["emitted_by"]["enum"]
    assert (
        "enum"
        not in json.loads(Folder(tmp_path).ledger("schema", "append").stdout)["properties"]["emitted_by"]
    )
    assert here.json("schema", "-C", tmp_path, expect=2)["error"] == "no_ledger"
