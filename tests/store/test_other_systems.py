"""macOS, Windows, and file systems that lack what a write needs."""

import errno
import fcntl
import os
import stat

import pytest

from tests.store_support import failure


def refusing(number):
    def call(*_, **__):
        raise OSError(number, os.strerror(number))

    return call


@pytest.mark.parametrize("is_offered", [True, False])
def test_a_full_sync_is_used_where_it_exists_and_a_plain_one_where_it_fails(site, monkeypatch, is_offered):
    full, plain = [], []

    def control(descriptor, command):
        assert command == fcntl.F_FULLFSYNC
        full.append(stat.S_IFMT(os.fstat(descriptor).st_mode))
        if not is_offered:
            refusing(errno.ENOTSUP)()

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda fd: plain.append(stat.S_IFMT(os.fstat(fd).st_mode)))
    site.write()
    assert {*full} == {stat.S_IFREG, stat.S_IFDIR}
    assert plain == ([] if is_offered else full)


def test_windows_gets_a_sentence_and_no_traceback(site, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['fcntl'] = None\n")
    windows = {"PYTHONPATH": str(tmp_path)}
    assert "Usage: ledger" in site.ledger("--help", env=windows).stdout
    said = site.ledger("init", tmp_path / "new", env=windows, expect=2).stderr
    assert ("Windows" in said, "WSL" in said, (tmp_path / "new").exists()) == (True, True, False)


@pytest.mark.parametrize(
    ("owner", "name", "number", "cause"),
    [(os, "link", errno.EPERM, "no hard links"), (fcntl, "flock", errno.ENOLCK, "no file locks")],
    ids=["links", "locks"],
)
def test_a_file_system_that_lacks_something_is_read_but_not_written(
    site, monkeypatch, owner, name, number, cause
):
    first = site.write()
    # After a commit, newer gits repack in the background, which would change the objects.
    site.git("config", "maintenance.auto", "false")
    # A read would like to take this commit on, which needs both.
    site.commit_file("notes.txt")
    known = site.tip(), {*site.git_dir.glob("objects/**/*")}, site.views()
    monkeypatch.setattr(owner, name, refusing(number))
    error = failure(site.write)
    assert (error.exit_code, error.code, cause in str(error)) == (2, "unsupported_system", True)
    assert "ledger clone" in error.problems[0].hint
    assert (site.tip(), {*site.git_dir.glob("objects/**/*")}, site.views()) == known
    assert (site.leftovers(), site.changes()) == ([], "")
    assert [event.id for event in site.book.events()] == [first.event_id]
