import signal

import pytest

from ledger import Ledger
from ledger.store.writer import Writer
from tests.store_support import Hub, Site, die, exit_code, failure, fork, project


def test_init_in_a_project_commits_its_own_files_and_nothing_else(tmp_path):
    host = project(tmp_path / "host")
    host.git("branch", "--move", "trunk")
    (host.path / "staged.txt").touch()
    host.git("add", ".")
    assert host.json("init", "records")["status"] == "created"
    added = host.git("show", "--format=", "--name-only", "trunk").split()
    assert added == ["records/.gitattributes", "records/.gitignore", "records/ledger.yaml"]
    assert host.git("status", "--porcelain") == "A  staged.txt"
    with Ledger.init(host.path / "records") as again:
        assert (again.created, again.status().branch, again.status().guard) == (False, "trunk", "on")
    assert failure(Ledger.init, host.path / "another").code == "ledger_exists"


@pytest.mark.parametrize("name", ["events", "ledger.yaml"])
def test_init_takes_over_no_file_of_the_projects(tmp_path, name):
    host = project(tmp_path / "host")
    (host.path / name).write_text("theirs\n")
    assert failure(Ledger.init, host.path).code == "folder_in_use"
    assert host.git("rev-list", "--count", "HEAD") == "1"


def test_init_that_was_killed_can_be_run_again(tmp_path):
    def init():
        Writer._set_refs = die
        Ledger.init(tmp_path / "book")

    assert exit_code(fork(init)) == -signal.SIGKILL
    assert Ledger.init(tmp_path / "book", hooks=False).created
    Site(tmp_path / "book").assert_sound()


def test_status_says_what_is_here_due_unpushed_edited_and_wrong(tmp_path):
    site = Hub(tmp_path).clone("clone")
    file = site.file_of(site.write())
    for edited in (file, site.path / "tracker" / "decisions-log.md"):
        edited.write_text("By hand\n")
    assert site.ledger("status").stdout.splitlines() == [
        f"1 event on main at {site.tip()[:10]}",
        "1 decision, 1 open",
        "1 due: `ledger due`",
        "1 commit unpushed, 0 to take in: `ledger sync`",
        "edited by hand: tracker/decisions-log.md",
        f"edited by hand: {file.relative_to(site.path)}",
        "  events never change; in the ledger's folder: `git restore --staged --worktree events`",
        "the guard is off: `ledger hooks status`",
    ]
    site.git("commit", "-am", "By hand")
    wrong = [line for line in site.ledger("status", expect=1).stdout.splitlines() if "WRONG" in line]
    assert ["was altered" in line and "ledger restore" in line for line in wrong] == [True]
