"""Whatever a user's package gets wrong, no event is lost and the other subjects go on."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.subjects.support import Machine, new_ledger
from tests.support import decision, run

REPORT = "acme_incidents", "report", "--ticket", "INC-1", "--service", "search", "--minutes", "5"
SECOND = *REPORT[:3], "INC-2", *REPORT[4:]
SERVICE = "    service: str\n"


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
        ('{"report": report}', "[report]", "commands and views must be dicts"),
        ("    service: str", "    service: list[set[str]]", "may not hold a set"),
        ("    service: str", "    service: str; UPCASTERS = [dict]", "UPCASTERS must be a dict"),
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
    assert team.json(*SECOND)["status"] == "recorded"
    assert "This view failed with ZeroDivisionError" in team.view("acme_incidents/downtime.md")
    edit(team, "    return [request]", "    return ['text']")
    tip = team.git("rev-parse", "HEAD")
    assert team.json(*REPORT[:3], "INC-3", *REPORT[4:], expect=2)["error"] == "subject_failed"
    assert team.git("rev-parse", "HEAD") == tip


def test_several_events_are_one_batch_that_a_retry_finds(team):
    edit(team, "return [request]", "return [request, request.model_copy(update={'ticket': 'INC-9'})]")
    first, again = (team.json(*SECOND, "--key", "k") for _ in "12")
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


@pytest.mark.slow
def test_a_newcomers_mistake_in_a_command_is_named_and_writes_nothing(team):
    tip = team.git("rev-parse", "HEAD")
    prefixing = '    service: Annotated[str, AfterValidator(lambda name: "the " + name)]\n'
    edit(team, "from pydantic import", "from typing import Annotated\nfrom pydantic import AfterValidator,")
    for old, new, fault in [
        (SERVICE, prefixing, "Reported.service would read back as another value"),
        ("return [request]", "return None", "to record nothing, return []"),
        ("return [request]", "raise Refused('it is there')", "must give a code and a Problem"),
        ("return [request]", "raise Refused('taken', 'it is there')", "must give a code and a Problem"),
        ("return self.ticket", "return self.tikket", "has no attribute 'tikket'"),
        ("return self.ticket", "return self.minutes", "display_id() must return text"),
        (SERVICE, SERVICE + "    def serial(self): return self.number\n", "has no attribute 'number'"),
        ('return f"incident', 'print; f"incident', "summary() must return text"),
    ]:
        edit(team, old, new)
        refusal = team.json(*SECOND, expect=2)
        assert refusal["error"] == "subject_failed" and fault in refusal["reason"]
        edit(team, new, old)
    assert team.git("rev-parse", "HEAD") == tip


def test_a_null_an_alias_and_a_huge_number_are_kept_as_they_were_given(team):
    fields = '    retries: int | None = 5\n    from_: str = Field("", alias="from")\n'
    edit(team, SERVICE, SERVICE + fields)
    edit(team, "return [request]", "return [request.model_copy(update={'retries': None})]")
    event = team.json(*SECOND[:-1], str(2**70 + 1), "--from", "eu")["events"][0]
    data = team.json("show", event)["details"]["data"]
    assert (data["retries"], data["from"], data["minutes"]) == (None, "eu", 2**70 + 1)

    team.json("export", "--out", str(team.path.parent / "all.db"))
    with closing(sqlite3.connect(team.path.parent / "all.db")) as database:
        rows = database.execute("SELECT minutes, retries FROM acme_incidents_reported").fetchall()
    assert [(int(minutes), retries) for minutes, retries in rows] == [(5, 5), (2**70 + 1, None)]


def test_show_does_not_choose_between_events_with_one_display_id(team):
    edit(team, "return self.ticket", "return self.service")
    second = team.json(*SECOND)["events"][0]
    refusal = team.json("show", "search", expect=1)
    assert refusal["error"] == "ambiguous_id" and second in refusal["reason"]
