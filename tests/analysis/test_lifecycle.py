from ledger import Ledger
from tests.analyses_support import answer, hooks, install, log_to, logged, meta_inputs, run_own, step_of
from tests.store_support import failure, write_program
from tests.support import decision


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


def add_remote_with_news(here, path):
    here.git("clone", "--bare", ".", path)
    here.git("remote", "add", "origin", path)
    with Ledger.open(path) as hub:
        hub.analyses.add_knowledge({"title": "T", "text": "x", "source": "s", "tier": 1})


def test_after_commit_hears_of_an_undo_a_restore_and_a_sync(book, here, tmp_path):
    add_remote_with_news(here, tmp_path / "hub.git")
    first = book.submit(decision())
    hooks(book, after_commit=log_to(tmp_path / "log"))
    commits = [book.sync().commit, book.undo(first.decision_id, reason="wrong").commit]
    here.git("-c", "ledger.guard=off", "reset", "--hard", first.commit)
    commits.append(book.restore().commit)
    book.restore()
    assert [told["commit"] for told in logged(tmp_path / "log")] == commits


def test_after_commit_hears_of_what_a_failed_sync_has_pulled(book, here, tmp_path):
    add_remote_with_news(here, tmp_path / "hub.git")
    book.submit(decision())
    hooks(book, after_commit=log_to(tmp_path / "log"))
    write_program(tmp_path / "hub.git/hooks/pre-receive", "exit 1")
    assert failure(book.sync).code == "push_refused"
    assert [told["commit"] for told in logged(tmp_path / "log")] == [here.git("rev-parse", "HEAD").strip()]


def test_a_hook_that_writes_does_not_loop_and_one_that_fails_only_warns(book, capsys):
    hooks(
        book,
        after_commit=["sh", "-c", "ledger knowledge add --title=$$ --text=echo --source=s --tier=4; exit 9"],
    )
    assert book.submit(decision()).commit
    assert len(book.analyses.search_knowledge("echo")) == 1
    assert "warning: the after_commit hook exited with 9" in capsys.readouterr().err
