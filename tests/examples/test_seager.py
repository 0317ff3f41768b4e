import csv
import sys

import pytest

from ledger import Ledger
from tests.studies_support import section
from tests.support import PROJECT, Folder, run, shared

RUN = (sys.executable, "-B", PROJECT / "examples" / "seager" / "run.py")
HEADER = "batter,balls,strikes,zone,description,delta_run_exp\n"


def scores(table):
    done = run(*RUN, "score", "-", input=table, cwd=PROJECT)
    return {row["batter"]: row for row in csv.DictReader(done.stdout.splitlines())}, done.stderr


def test_without_run_values_the_strike_zone_decides():
    calls = ["5,foul", "5,hit_into_play", "1,called_strike", "13,ball", "14,ball", "11,blocked_ball"]
    calls += ["12,swinging_strike", "null,ball", "11,pitchout"]
    found, note = scores(HEADER + "".join(f"a,0,0,{call},\n" for call in calls) + "b,0,0,5,foul,\n")
    assert float(found["a"]["per_pitch_average"]) == (1 + 1 - 1 - 1) / 7
    assert float(found["a"]["rate_based"]) == 3 / 4 - 1 / 4
    assert (found["b"]["per_pitch_average"], found["b"]["rate_based"]) == ("1.0", "")
    assert "8 pitches, 2 left out; hittable by the strike zone" in note


def test_run_values_can_make_a_strike_not_worth_a_swing():
    table = (
        HEADER + "eager,3,0,1,foul,-0.25\npatient,3,0,1,called_strike,-0.125\n" * 10 + "other,0,0,5,foul,0\n"
    )
    found, _ = scores(table)
    assert (found["eager"]["per_pitch_average"], found["patient"]["rate_based"]) == ("-0.125", "1.0")
    assert found["other"]["per_pitch_average"] == "0.125"


def test_an_unknown_call_is_refused_with_its_row():
    done = run(*RUN, "score", "-", input=HEADER + "a,0,0,5,swung,\n", cwd=PROJECT, expect=1)
    assert "line 2: description: is not a swing or a take" in done.stderr


def test_real_pitches_match_a_plain_count():
    table = shared("hitters/pitches.csv").read_text()
    found, note = scores(table)
    assert "2507 pitches, 0 left out" in note
    seen = [row for row in csv.DictReader(table.splitlines()) if row["batter"] == "572228"]
    taken = [
        int(row["zone"]) for row in seen if row["description"].endswith(("ball", "called_strike", "by_pitch"))
    ]
    good, outside = sum(zone > 9 for zone in taken), sum(int(row["zone"]) > 9 for row in seen)
    assert float(found["572228"]["rate_based"]) == pytest.approx(good / outside - 1 + good / len(taken))


def test_the_whole_study_runs_on_generated_seasons(tmp_path):
    run(*RUN, "study", "seager", "--hitters", 50, cwd=tmp_path)
    here = Folder(tmp_path / "seager")
    with Ledger.open(here.path) as book:
        study = book.studies.get("seager")
    assert [each.recommendation for each in study.rounds] == ["REJECT", "HUMAN-JUDGMENT-NEEDED"]
    assert (study.decision.decision, len(study.misses), study.gates[0].n) == ("promote", 2, 50)
    assert "def rate_based" in here.git("show", f"{study.amendments[0].code_commit}:metrics.py")
    assert "generated" in section(here.view("studies/seager.md"), "Why it was investigated")
