import json
import sys

import pytest

from tests.support import Folder, calibration, decision, run, shared

FIRST = "2026-05-04-lineup-01"


def test_options_take_the_same_fields_as_a_payload(here):
    finding = {"severity": 2, "likelihood": 2, "note": "Rain", "mitigation": "Wait"}
    payload = decision(red_team_findings=[finding], extra={"budget": "$9"})
    options = [
        f"--{name.replace('_', '-')}={value if isinstance(value, str) else json.dumps(value)}"
        for name, value in payload.items()
    ]
    reply = here.json("append", *options)
    assert (reply["decision_id"], reply["status"]) == (FIRST, "appended")
    assert reply["commit"] == here.git("rev-parse", "HEAD")
    assert here.json("submit", "-", input=json.dumps(payload)) == {**reply, "status": "duplicate"}

    reply = here.json("calibrate", FIRST, "--outcome", "Did not happen", "--variant", "critic")
    assert (reply["status"], reply["scoreboard_row"]["critic_correct"]) == ("calibrated", 1)


@pytest.mark.parametrize(
    "spell",
    [
        json.dumps,
        lambda items: "\n".join(map(json.dumps, items)),
        lambda items: "\n---\n".join(map(str, items)),
    ],
    ids=["list", "JSON Lines", "YAML stream"],
)
def test_many_payloads_are_one_commit(here, spell):
    reply = here.json("submit", "-", input=spell([decision(), calibration()]))
    assert [result["status"] for result in reply["results"]] == ["appended", "calibrated"]
    assert here.git("rev-list", "HEAD").split()[:-1] == [reply["commit"]]


def test_a_list_of_one_gets_a_lists_reply(here):
    assert len(here.json("submit", "-", input=json.dumps([decision()]))["results"]) == 1


def test_a_refusal_names_file_line_field_value_and_reason(here):
    (here.path / "in.jsonl").write_text(f"{json.dumps(decision())}\n{json.dumps(decision(confidence=2))}\n")
    error = here.json("submit", "in.jsonl", expect=1)
    shown = {name: error[name] for name in ("error", "file", "line", "field", "received")}
    assert shown == {
        "error": "validation_failed",
        "file": "in.jsonl",
        "line": 2,
        "field": "confidence",
        "received": 2,
    }
    assert here.json("decisions")["decisions"] == []


@pytest.mark.parametrize(
    "arguments", [["submit", "absent.yaml"], ["due", "--on", "soon"], ["due", "--at", "x"]]
)
def test_wrong_usage_exits_with_2_and_a_message(here, arguments):
    assert here.json(*arguments, expect=2)["reason"]


def test_decisions_are_filtered(book, here):
    waiver = {"decision_type": "waiver", "emitted_by": "coach", "timestamp_iso8601": "2026-05-08T23:59:00Z"}
    book.submit([decision(), decision(**waiver, recommendation="ADD the Closer"), calibration()])

    def listed(*filters):
        return [found["decision_type"] for found in here.json("decisions", *filters)["decisions"]]

    assert listed("--agent", "coach") == listed("--open") == listed("--text", "closer") == ["waiver"]
    assert listed("--type", "lineup") == listed("--until", "2026-05-04") == ["lineup"]
    assert listed("--since", "2026-05-08") == ["waiver"]
    assert [found["decision_type"] for found in here.json("due", "--on", "2026-05-05")["decisions"]] == [
        "waiver"
    ]


def test_the_ledger_is_found_by_folder_option_or_variable(book, tmp_path):
    book.submit(decision())
    outside = Folder(tmp_path)
    assert outside.json("decisions", expect=2)["error"] == "no_ledger"
    assert outside.json("-C", "book", "decisions") == outside.json("decisions", env={"LEDGER_DIR": "book"})
    assert len(Folder(book.path / "events").json("decisions")["decisions"]) == 1


@pytest.mark.slow
def test_the_real_forecasts_give_the_expected_scoreboard(tmp_path):
    payloads = run(sys.executable, shared("forecasts/payloads.py"), cwd=tmp_path).stdout
    folder = Folder(tmp_path)
    folder.ledger("init", "--preset", "open", "--bare")
    assert len(folder.json("submit", "-", input=payloads)["results"]) == 2 * 15_748
    expected = json.loads(shared("forecasts/expected.json").read_text())
    board = folder.json("scoreboard")
    assert board["agents"] == expected["agents"]
    # These forecasts are well calibrated, so a correction can only add a little noise.
    costs = [board["corrected_brier"][row["agent"]] - row["brier"] for row in board["agents"]]
    assert all(0 < abs(cost) < 0.003 for cost in costs)
    assert sum(costs) / len(costs) < 0.001


@pytest.mark.parametrize(("name", "item"), [("bad.jsonl", "{}\n"), ("bad.yaml", "- {}\n")])
def test_a_file_of_bad_payloads_is_refused_before_it_is_read_to_its_end(here, name, item):
    (here.path / name).write_text(item * 1000 + "}")
    errors = here.json("submit", name, expect=1)["errors"]
    assert errors[0]["line"] == 1 and "were not checked" in errors[-1]["reason"]
