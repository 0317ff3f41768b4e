from ledger import Ledger
from tests.analyses_support import answer, hooks, install, log_to, logged, step_of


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
