"""Whatever a user's package gets wrong, no event is lost and the other subjects go on."""

import json
import shutil
import sys

import pytest

from tests.subjects.support import Machine, new_ledger
from tests.support import decision, run

REPORT = "acme_incidents", "report", "--ticket", "INC-1", "--service", "search", "--minutes", "5"


@pytest.fixture
def team(tmp_path, site_packages):
    here = new_ledger(tmp_path / "team", shutil.copytree(site_packages, tmp_path / "packages"))
    here.json(*REPORT)
    return here


def edit(team, old, new):
    source = team.path.parent / "packages/acme_incidents/__init__.py"
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))


@pytest.mark.slow
def test_a_package_that_cannot_be_used_is_named_with_its_fault(team):
    for old, new, fault in [
        ("from collections import", "from nowhere import", "ModuleNotFoundError"),
        ('"acme_incidents.reported"', '"decision.recorded"', 'needs a TYPE such as "acme_incidents.opened"'),
        ("    service: str", "    actor: str", "may not have a field called actor"),
        ('"downtime.md"', '"../../ledger.yaml"', "a name such as open.md"),
        ("request: Reported", "request: dict", "annotated with a pydantic model"),
    ]:
        edit(team, old, new)
        assert fault in team.json("status")["missing_subjects"]["acme_incidents"]
        edit(team, new, old)
    assert team.json("status")["missing_subjects"] == {}


def test_an_event_that_the_package_no_longer_reads_is_kept_and_listed(team):
    edit(team, "gt=0", "gt=10")
    team.json("submit", "-", input=json.dumps(decision()))
    assert "None." in team.view("acme_incidents/downtime.md")
    verified = team.json("verify")
    assert (verified["ok"], verified["events"]) == (True, 2)
    assert "the installed package rejects it: data.minutes" in verified["notes"][0]
    assert team.json("show", "00000001")["details"]["data"]["minutes"] == 5


def test_a_failing_view_or_command_harms_nothing_else(team):
    edit(team, "    minutes: Counter[str] = Counter()", "    1 / 0")
    assert team.json(*REPORT[:3], "INC-2", *REPORT[4:])["status"] == "recorded"
    assert "This view failed with ZeroDivisionError" in team.view("acme_incidents/downtime.md")
    edit(team, "    return [request]", "    return ['text']")
    tip = team.git("rev-parse", "HEAD")
    assert team.json(*REPORT[:3], "INC-3", *REPORT[4:], expect=2)["error"] == "subject_failed"
    assert team.git("rev-parse", "HEAD") == tip


def test_several_events_are_one_batch_that_a_retry_finds(team):
    edit(team, "return [request]", "return [request, request.model_copy(update={'ticket': 'INC-9'})]")
    first, again = (team.json(*REPORT[:3], "INC-2", *REPORT[4:], "--key", "k") for _ in "12")
    assert (len(first["events"]), again) == (2, {**first, "status": "duplicate"})
    assert "| search | 15 |" in team.view("acme_incidents/downtime.md")
    assert f"git revert --no-edit {first['commit']}" in team.view("undo-recipes.md")


def test_code_in_the_repository_is_never_a_subject(team, site_packages):
    shutil.copytree(site_packages, team.path, dirs_exist_ok=True)
    assert Machine(team.path).json("status")["missing_subjects"]
    as_module = run(sys.executable, "-m", "ledger", "status", "--json", cwd=team.path).stdout
    assert json.loads(as_module)["missing_subjects"]
    as_library = "import ledger; print(*ledger.Ledger.open().status().missing_subjects)"
    assert run(sys.executable, "-c", as_library, cwd=team.path).stdout.split() == ["acme_incidents"]
