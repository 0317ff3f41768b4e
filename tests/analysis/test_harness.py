"""Steps, trust, hooks and the library, with real processes."""

import json
import os
import subprocess
import time

import psutil
import pytest

from ledger import Ledger
from ledger.analysis import library
from ledger.errors import Refused
from tests.analysis.samples import answer, install, meta_inputs, output, python, run_own, step_of, write_page
from tests.support import BIN, decision, run

TOKEN = "ghp_" + "a1" * 18


def hooks(book, trust=True, **moments):
    folder = book.path / "analyses/hooks"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "hooks.yaml").write_text(json.dumps({name: [{"command": c}] for name, c in moments.items()}))
    if trust:
        book.analyses.trust("hooks")


def log_to(file):
    return ["sh", "-c", 'cat >> "$0"', str(file)]


def logged(file):
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def hang(file):
    """Leaves an orphan in its group, and a child in a group of its own."""
    script = '(sleep 300 & echo $! >> "$0"); timeout 300 sleep 300 & echo $! $$ >> "$0"; wait'
    return ["sh", "-c", script, str(file)]


def wait_until(is_so):
    deadline = time.monotonic() + 20
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def all_are_dead(file):
    pids = set(map(int, file.read_text().split()))
    found = (each.info for each in psutil.process_iter(["pid", "status"]))
    return all(each["status"] == psutil.STATUS_ZOMBIE for each in found if each["pid"] in pids)


def test_a_step_gets_its_context_and_only_the_outputs_that_it_depends_on(book):
    echo = {"command": python("reply({'got': context})"), "dependencies": ["a"], "version": "2"}
    install(book, {"a": answer(), "b": echo, "other": python("reply(1)")}, inputs=["notes"])
    reply = book.analyses.run("Đội đã sẵn sàng chưa?", {"notes": {"games": 3}}, analysis="own")
    got = step_of(reply, "b")["output"]["got"]
    assert (got["name"], got["language"], got["degradation"]) == ("b", "vi", 0)
    assert got["ids"] == {"analysis": "own", "analysis_id": reply.analysis_id}
    assert (got["inputs"], got["outputs"]) == ({"notes": {"games": 3}}, {"a": output()})
    assert got["instructions"] == "Do the b part."
    assert step_of(reply, "b")["duration_ms"] > 0


def test_independent_steps_run_at_once_and_outside_the_write_lock(book, tmp_path):
    def meet(mine, theirs):
        script = 'touch "$0"; until [ -e "$1" ]; do sleep 0.02; done; echo \'{"status": "success"}\''
        return {"command": ["sh", "-c", script, str(tmp_path / mine), str(tmp_path / theirs)], "timeout": 30}

    write = [str(BIN / "ledger"), "knowledge", "add", "--title=T", "--text=x", "--source=s", "--tier=1"]
    writer = ["sh", "-c", '"$@" >&2 && echo \'{"status": "success"}\'', "sh", *write]
    reply = run_own(book, {"a": meet("a", "b"), "b": meet("b", "a"), "c": writer, "d": answer()})
    assert [step["status"] for step in reply.steps] == ["success"] * 4
    assert len(book.analyses.search_knowledge("x")) == 1


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["no-such-program"], "could not start no-such-program"),
        (["sh", "-c", "echo out of credit >&2; exit 3"], "exited with 3: out of credit"),
        (["echo", "Sure! Here is the JSON"], "did not print one JSON document"),
        (["echo", '{"status": "fine"}'], "status: must be"),
        (["echo", '{"status": "success", "output": 1e999}'], "gave an invalid reply"),
        (["echo", '{"status": "success", "output": ' + "[" * 99 + "]" * 99 + "}"], "nested more than"),
        (["echo", '{"status": "success", "output": {"sections": [{"id": "x"}]}}'], "sections.0.title"),
        (["echo", '{"status": "error", "errors": ["no data"]}'], "no data"),
        (["head", "-c", "5000000", "/dev/zero"], "printed more than"),
    ],
)
def test_a_bad_step_degrades_the_run(book, command, said):
    reply = run_own(book, {"bad": command, "good": {"command": answer(), "dependencies": ["bad"]}})
    assert (reply.degradation_level, reply.verdict) == (3, "Yes")
    assert any(text.startswith("Step bad failed") and said in text for text in reply.limitations)


def test_a_hanging_step_is_killed_with_its_children_and_not_retried(book, tmp_path):
    reply = run_own(
        book, {"hang": {"command": hang(tmp_path / "pids"), "timeout": 1, "sections": ["findings"]}}
    )
    assert (step_of(reply, "hang")["errors"], step_of(reply, "hang")["attempts"]) == (
        ["timed out after 1 s"],
        1,
    )
    assert (reply.degradation_level, reply.verdict) == (4, "Inconclusive")
    assert "No step gave a verdict." in reply.limitations
    wait_until(lambda: all_are_dead(tmp_path / "pids"))


def test_ending_the_command_ends_its_steps_and_records_nothing(book, here, tmp_path):
    pids, before = tmp_path / "pids", here.git("rev-parse", "HEAD")
    install(book, {"hang": hang(pids)})
    with subprocess.Popen([BIN / "ledger", "analyze", "Ready?", "--analysis=own"], cwd=book.path) as ledger:
        wait_until(lambda: pids.exists() and len(pids.read_text().split()) == 3)
        ledger.terminate()
    wait_until(lambda: all_are_dead(pids))
    assert here.git("rev-parse", "HEAD") == before


def test_no_child_touches_our_input_or_output(book):
    install(book, {"a": ["sh", "-c", 'grep -q typed && exit 1; echo noise >&2; exec "$@"', "sh", *answer()]})
    hooks(book, after_step=["echo", "noise"], after_commit=["sh", "-c", "cat; echo noise >&2"])
    done = run(
        "sh", "-c", "ledger analyze Ready --analysis own --json; cat >&2", cwd=book.path, input="typed"
    )
    assert (json.loads(done.stdout)["verdict"], done.stderr) == ("Yes", "typed")


def test_a_degraded_step_is_level_1(book):
    reply = run_own(book, {"a": python(f"reply({output()!r}, 'degraded', errors=['used the cache'])")})
    assert reply.degradation_level == 1
    assert "Step a was degraded: used the cache." in reply.limitations


def test_a_step_whose_condition_fails_is_skipped_with_its_sections_and_gates(book):
    gate = {"id": "never", "check": "language == vi"}
    extra = {"command": ["false"], "condition": "audience == coach", "sections": ["plan"], "gates": [gate]}
    reply = run_own(book, {"a": answer(), "extra": extra}, sections=["plan"])
    assert (step_of(reply, "extra")["status"], reply.degradation_level) == ("skipped", 0)
    assert [gate["status"] for gate in reply.gates] == ["passed"] * 6


def test_an_undeclared_verdict_is_inconclusive_and_flagged(book):
    reply = run_own(book, {"a": answer(verdict="Superb")})
    assert (reply.verdict, reply.rejected_verdict) == ("Inconclusive", "Superb")
    assert 'The verdict "Superb" is not one' in reply.markdown


def test_a_step_cannot_grade_itself_through_its_figures(book):
    figures = {"gates": [], "verdict": "Superb", "status": "fine", "degradation_level": 9, "own": 1}
    reply = run_own(book, {"a": answer(figures=figures)})
    assert (len(reply.gates), reply.verdict, reply.status, reply.degradation_level) == (
        6,
        "Yes",
        "recorded",
        0,
    )
    assert reply.own == 1


def test_credentials_are_removed_from_all_that_is_stored(book, here, monkeypatch):
    monkeypatch.setenv("MODEL_API_KEY", 'plain "looking" välue')
    said = {"url": "https://x.test/?api_key=hunter22", TOKEN: 1, "advice": "The secret: ban Rell"}
    kept = {"password": "hunter22", "accessToken": "hunter22", "input_tokens": 5}
    code = f"reply([os.environ['MODEL_API_KEY'], {said!r}], metadata={kept!r})"
    complaint = '{"api_key": "hunter22"} --auth-token hunter22 Authorization: Basic hunter22'
    steps = {
        "a": python(code),
        "b": ["sh", "-c", f"echo {TOKEN} {'x' * 280}; exit 1"],
        "c": ["sh", "-c", 'echo "$0"; exit 1', complaint, "-u", "me:hunter22"],
    }
    install(book, steps)
    reply = book.analyses.run(f"Ready with {TOKEN}?", analysis="own")
    stored = here.git("log", "-p", "-1")
    assert step_of(reply, "a")["metadata"] == {**dict.fromkeys(kept, "[redacted]"), "input_tokens": 5}
    assert [secret for secret in (TOKEN[-12:], "hunter22", "looking") if secret in stored] == []
    assert "The secret: ban Rell" in stored


def test_commands_run_only_while_their_folder_is_as_it_was_trusted(book, tmp_path, capsys):
    folder = install(book, {"a": ["./step.sh"]}, trust=False)
    script = f'#!/bin/sh\necho ran >> {tmp_path}/runs\necho \'{{"status": "success"}}\'\n'
    (folder / "step.sh").write_text(script)

    def status():
        return step_of(book.analyses.run("Ready?", analysis="own"), "a")["status"]

    assert status() == "error"
    assert "ledger analyses trust own" in capsys.readouterr().err
    book.analyses.trust("own")
    assert status() == "success"
    (folder / "step.sh").write_text(script + "# changed\n")
    assert status() == "error"
    book.analyses.trust("own")
    book.analyses.distrust("own")
    assert status() == "error"
    assert (tmp_path / "runs").read_text() == "ran\n"


def test_a_gate_or_a_hook_that_is_untrusted_or_has_changed_does_not_run(book, tmp_path):
    log = tmp_path / "log"
    hooks(book, before_step=log_to(log), after_commit=log_to(log))
    (book.path / "analyses/hooks/new.sh").write_text("true")
    install(book, {"a": {"builtin": "evidence"}}, trust=False, gates=[{"id": "x", "command": log_to(log)}])
    reply = book.analyses.run("Ready?", analysis="own")
    assert ("not trusted" in reply.gates[-1]["problem"], logged(log)) == (True, [])


def test_trust_does_not_travel_with_a_clone_and_a_bare_one_reads_the_branch(book, here, tmp_path):
    install(book, {"a": answer()})
    here.git("add", "analyses")
    here.git("commit", "-m", "Add our analysis")
    here.git("clone", "--bare", ".", tmp_path / "bare.git")
    with Ledger.open(tmp_path / "bare.git") as clone:
        assert clone.analyses.run("Ready?", analysis="own").verdict == "Inconclusive"
        clone.analyses.trust("own")
        assert clone.analyses.run("Ready?", analysis="own").verdict == "Yes"


def test_hooks_fire_around_steps_and_on_failures(book, tmp_path):
    log = tmp_path / "log"
    hooks(book, **dict.fromkeys(["before_step", "after_step", "on_error", "on_gate_failed"], log_to(log)))
    claims = [{"id": "findings", "title": "Findings", "claims": ["We will win."]}]
    run_own(book, {"a": answer(sections=claims), "b": {"command": ["false"], "dependencies": ["a"]}})
    assert [(entry["hook"], entry["name"]) for entry in logged(log)] == [
        ("before_step", "a"),
        ("after_step", "a"),
        ("before_step", "b"),
        ("on_error", "b"),
        ("after_step", "b"),
        ("on_gate_failed", "U6"),
    ]


def test_a_before_hook_can_refuse_even_a_built_in_step(book):
    hooks(
        book,
        before_step=["sh", "-c", 'if grep -q \'"name": "core", "ids"\'; then echo not today; exit 1; fi'],
    )
    reply = book.analyses.run("Strong heroes?", meta_inputs())
    assert step_of(reply, "core")["errors"] == ["refused: the before_step hook exited with 1: not today"]
    assert (reply.verdict, reply.hero_stats, reply.degradation_level) == ("Insufficient Data", [], 3)


def test_after_commit_hears_of_any_commit_once_trusted(book, tmp_path, capsys):
    log = tmp_path / "log"
    install(book, {"a": answer()})
    hooks(book, trust=False, after_commit=log_to(log))
    book.submit(decision())
    assert (logged(log), "ledger analyses trust hooks" in capsys.readouterr().err) == ([], True)
    book.analyses.trust("hooks")
    reply = book.submit(decision(confidence=0.6))
    [told] = logged(log)
    assert (told["commit"], told["events"][0]["type"]) == (reply.commit, "decision.recorded")


def test_after_commit_hears_of_an_undo_a_restore_and_a_sync(book, here, tmp_path):
    here.git("clone", "--bare", ".", tmp_path / "hub.git")
    here.git("remote", "add", "origin", tmp_path / "hub.git")
    with Ledger.open(tmp_path / "hub.git") as hub:
        hub.analyses.add_knowledge({"title": "T", "text": "x", "source": "s", "tier": 1})
    first = book.submit(decision())
    hooks(book, after_commit=log_to(tmp_path / "log"))
    commits = [book.sync().commit, book.undo(first.decision_id, reason="wrong").commit]
    here.git("-c", "ledger.guard=off", "reset", "--hard", first.commit)
    commits.append(book.restore().commit)
    book.restore()
    assert [told["commit"] for told in logged(tmp_path / "log")] == commits


def test_a_hook_that_writes_does_not_loop_and_one_that_fails_only_warns(book, capsys):
    hooks(
        book,
        after_commit=["sh", "-c", "ledger knowledge add --title=$$ --text=echo --source=s --tier=4; exit 9"],
    )
    assert book.submit(decision()).commit
    assert len(book.analyses.search_knowledge("echo")) == 1
    assert "warning: the after_commit hook exited with 9" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fields", "field", "reason"),
    [
        ({"name": "Not_Kebab"}, "name", "kebab-case"),
        ({"name": "a"}, "name", "is also the name"),
        ({"description": None}, "description", "string"),
        ({"dependencies": ["nobody"]}, "dependencies", "is not a step"),
        ({"dependencies": ["b"]}, "dependencies", "cycle"),
        ({"condition": "1 +"}, "condition", "must be like"),
        ({"condition": "outputs.a.games > 1"}, "condition", "runs before this"),
        ({"condition": "inputs.scrims"}, "condition", "is not an input"),
        ({"gates": ["G1"]}, "gates", "is not a gate"),
        ({"gates": [{"id": "U1", "check": "query"}]}, "gates", "another gate"),
        ({"timeout": 0}, "timeout", "greater than 0"),
        ({"command": None, "builtin": "core"}, "builtin", "is not a built-in step"),
        ({"command": None}, None, "either a command or a builtin"),
        ({"dependency": "a"}, "dependency", "not a known field"),
    ],
)
def test_a_faulty_analysis_is_listed_with_its_problem_and_does_not_run(book, fields, field, reason):
    install(book, {"a": ["true"], "b": {"command": ["true"], **fields}}, trust=False)
    listed = {each.name: each.problems for each in book.analyses.available()}
    assert (listed["meta"], listed["fairness"]) == ((), ())
    assert (listed["own"][0]["field"], reason in listed["own"][0]["reason"]) == (field, True)
    with pytest.raises(Refused):
        book.analyses.run("Ready?", analysis="own")


def test_a_step_file_reads_the_same_with_any_line_ending(book):
    text = "\ufeff---\nname: a\ndescription: A step.\nversion: 1.10\ncommand: 'true'\n---\nOne.\nTwo.\n"
    folder = install(book, {}, trust=False)
    for ending in ("\n", "\r\n", "\r"):
        (folder / "a.md").write_bytes(text.replace("\n", ending).encode())
        step = library.load(book._engine, "own").steps["a"]
        assert (step.version, step.instructions) == ("1.10", "One.\nTwo.")


def test_a_link_in_an_analysis_is_not_followed(book, tmp_path):
    write_page(tmp_path, "outside", name="outside", description="Elsewhere.", command=["true"])
    os.symlink(tmp_path / "outside.md", install(book, {"a": ["true"]}) / "outside.md")
    assert next(each.steps for each in book.analyses.available() if each.name == "own") == ("a",)


@pytest.mark.parametrize(
    ("query", "analysis", "language"),
    [
        ("Which champions are strong on this patch?", "meta", "en"),
        ("Is our spring tournament fair to Nguyễn Văn Đạt?", "fairness", "en"),
        ("Tướng nào mạnh nhất phiên bản này?", "meta", "vi"),
        ("giai dau nay co cong bang khong", "fairness", "vi"),
    ],
)
def test_the_query_picks_the_analysis_and_the_language(book, query, analysis, language):
    reply = book.analyses.run(query, dry_run=True)
    assert (reply.analysis, reply.language, reply.commit) == (analysis, language, None)


@pytest.mark.parametrize("query", ["Help me", "Is this patch fair?"])
def test_an_unclear_query_gets_at_most_two_questions_and_no_commit(book, here, query):
    before = here.git("rev-parse", "HEAD")
    reply = book.analyses.run(query)
    assert (reply.status, len(reply.questions), here.git("rev-parse", "HEAD")) == ("unclear", 2, before)


def test_a_retry_with_a_key_runs_no_step_again(book, tmp_path):
    install(book, {"a": answer(), "count": log_to(tmp_path / "log")})
    first, again = (book.analyses.run("Ready?", analysis="own", key="k") for _ in range(2))
    assert (again.status, again.commit, again.report) == ("duplicate", first.commit, first.report)
    with pytest.raises(Refused) as refused:
        book.analyses.run("Something else?", analysis="own", key="k")
    assert (refused.value.code, len(logged(tmp_path / "log"))) == ("key_reused", 1)
