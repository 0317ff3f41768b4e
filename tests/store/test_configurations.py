"""Git as people really set it up."""

import os

import pytest

from ledger import Ledger
from tests.store_support import Site, failure, project
from tests.support import Folder


@pytest.fixture
def configure(tmp_path, monkeypatch):
    """Sets the user's global configuration."""
    monkeypatch.setenv("HOME", str(tmp_path))

    def configure(*settings):
        for setting in settings:
            Folder(tmp_path).git("config", "--global", *setting.split("=", 1))

    configure("user.name=operator", "user.email=operator@example.com")
    return configure


@pytest.mark.parametrize(
    "setting",
    [
        "core.splitIndex=true",
        "index.skipHash=true",
        "feature.manyFiles=true",
        "core.fileMode=false",
        "init.defaultRefFormat=reftable",
        "init.defaultObjectFormat=sha256",
        "diff.renames=copies",
        "core.abbrev=4",
    ],
)
def test_the_users_settings_do_no_harm(tmp_path, configure, setting):
    configure(setting)
    site = Site.new(tmp_path)
    first = site.write()
    site.commit_file("notes.txt")
    second = site.write()
    site.git("revert", "--no-edit", first.commit)
    assert [second.event_id, site.write().event_id] == site.ids()
    site.assert_sound()


@pytest.mark.parametrize("attributes", [None, "* text=auto eol=crlf\n"])
def test_line_endings_are_pinned(tmp_path, configure, attributes):
    host = project(tmp_path / "book")
    if attributes:
        (host.path / ".gitattributes").write_text(attributes)
        host.git("add", ".")
        host.git("commit", "-m", "Convert line endings")
    configure("core.autocrlf=true")
    Ledger.init(host.path, hooks=False).close()
    receipt = Site(host.path).write()
    host.git("clone", ".", tmp_path / "clone")
    clone = Site(tmp_path / "clone")
    assert b"\r" not in clone.file_of(receipt).read_bytes()
    assert b"\r" in (clone.path / "README.md").read_bytes()
    clone.write()
    clone.assert_sound()


@pytest.mark.parametrize("wanted", ["our records", "elsewhere"])
def test_a_sparse_index_with_or_without_the_ledgers_folder(tmp_path, wanted):
    site = Site.new(tmp_path, "subfolder")
    site.commit_file("elsewhere/notes.txt")
    first = site.write()
    site.git("sparse-checkout", "set", "--sparse-index", wanted)
    sparse = Site(site.path, prefix=site.prefix)
    second = sparse.write()
    sparse.undo(first.event_id)
    sparse.commit_file("more.txt")
    assert sparse.ids() == [second.event_id]
    sparse.assert_sound()


def test_a_partial_clone_fetches_what_it_lacks_and_is_repacked(hub, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    monkeypatch.setattr("ledger.store.upkeep.MAX_PACKS", 4)
    hub.remote.git("config", "uploadpack.allowFilter", "true")
    hub.remote.git("config", "uploadpack.allowAnySHA1InWant", "true")
    hub.remote.undo(hub.remote.write().event_id)
    partial = hub.clone("partial", "--filter=blob:none", "-c", "gc.autoPackLimit=4")
    with hub.line("down"):
        assert failure(partial.write).code == "missing_object"
    assert partial.write(push=True).decision_id == "2026-05-04-lineup-02"
    for _ in range(6):
        partial.write()
        partial.wait_for("repacking")
    assert len([*partial.git_dir.glob("objects/pack/*.idx")]) < 7
    partial.assert_sound()


@pytest.mark.parametrize(
    ("option", "remedy"), [("--object-format=sha256", "SHA-1"), ("--ref-format=reftable", "git refs migrate")]
)
def test_a_format_that_cannot_be_read_is_refused_with_the_remedy(tmp_path, option, remedy):
    folder = Folder(tmp_path)
    if folder.try_git("init", option).returncode:
        pytest.skip(f"this git has no {option}")
    assert remedy in failure(Ledger.init, tmp_path).problems[0].hint
    assert folder.git("for-each-ref") == ""


def test_writes_work_with_an_empty_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "nowhere"))
    site = Site.new(tmp_path)
    site.undo(site.write().event_id)
    assert site.git("rev-list", "--count", "main") == "3"
    site.assert_sound()


def test_an_actor_with_angle_brackets_gets_a_message(site):
    assert "angle brackets" in str(failure(site.write, actor="scout <scout@example.com>"))
    assert site.ids() == []


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_someone_elses_repository_gets_a_message_until_it_is_trusted(site, configure):
    os.chown(site.path, 12345, 12345)
    assert "safe.directory" in site.ledger("status", expect=2).stderr
    site.git("config", "--global", "safe.directory", site.path)
    assert site.json("status")["events"] == 0


def test_variables_meant_for_another_repository_are_ignored(site, tmp_path, monkeypatch):
    other = project(tmp_path / "other")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(other.path / ".git"))
        patch.setenv("GIT_INDEX_FILE", str(other.path / ".git" / "index"))
        patch.setenv("GIT_ICASE_PATHSPECS", "1")
        site.undo(site.write().event_id)
    assert other.git("status", "--porcelain") == ""
    site.assert_sound()


def test_a_git_folder_that_is_kept_elsewhere(tmp_path):
    Folder(tmp_path).git("init", "--initial-branch=main", "--separate-git-dir=kept", "book")
    Ledger.init(tmp_path / "book").close()
    site = Site(tmp_path / "book")
    first, second = site.write(), site.write()
    site.git("revert", "--no-edit", first.commit)
    assert first.decision_id not in site.view("decisions-log.md")
    assert site.file_of(second).is_file()
    site.assert_sound()
