"""The defaults that git is moving to, and repositories that are not wholly ours."""

import json
import os
import shutil

import pytest

from ledger import Ledger
from tests.store.hint_support import ledger
from tests.store.project_support import Host, assert_works, standing
from tests.store_support import Site, failure, numbered, project
from tests.support import BIN, Folder, run

NEW_DEFAULTS = {
    "safe.bareRepository": "explicit",
    "init.defaultRefFormat": "reftable",
    "init.defaultObjectFormat": "sha256",
    "init.defaultBranch": "trunk",
    "clone.defaultRemoteName": "upstream",
}
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    shutil.copy(os.path.expanduser("~/.gitconfig"), tmp_path / "home")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return Folder(tmp_path / "home")


def use_new_defaults(home):
    for setting in NEW_DEFAULTS.items():
        home.git("config", "--global", *setting)


def test_a_bare_ledger_works_and_is_guarded_where_git_will_not_find_it(tmp_path, home):
    use_new_defaults(home)
    hub = Ledger.init(tmp_path / "hub", bare=True, hooks=False)
    Folder(hub.path).try_git("log", expect=128)
    copy = Ledger.clone(hub.path, tmp_path / "copy", bare=True)
    status = copy.status()
    assert (status.guard, status.unpushed) == ("on", 0)
    copy.submit(numbered("a"), push=True)
    assert len([*hub.events()]) == 1
    assert_works(hub.path)


@pytest.mark.parametrize("placement", [{"inside": "records"}, {"branch": "ledger"}], ids=str)
def test_a_clone_has_hooks_and_views_whatever_the_defaults_are(tmp_path, home, placement):
    host = Host(tmp_path, **placement)
    first = host.first.write(push=True)
    # As on a remote that was made under another default name.
    host.git("symbolic-ref", "HEAD", "refs/heads/trunk")
    use_new_defaults(home)
    reply = json.loads(ledger(tmp_path, "clone", host.url, "--json"))
    assert reply["path"] == str(tmp_path / "host" / placement.get("inside", ""))
    assert {hook["state"] for hook in reply["hooks"]} == {"installed"}
    assert first.decision_id in Folder(reply["path"]).view("decisions-log.md")
    site = Site(tmp_path / "host")
    assert (site.git("branch", "--show-current"), site.changes()) == ("main", "")
    assert site.write(push=True).commit in site.git("ls-remote", host.url)


def test_an_own_branch_is_found_under_the_new_defaults(tmp_path, home):
    host = Host(tmp_path, branch="minutes")
    first = host.first.write(push=True)
    clone = host.plain_clone("clone", "--single-branch", "--origin=upstream")
    use_new_defaults(home)
    assert standing(Site(clone.path)) == [first.event_id]


def test_a_clone_that_cannot_be_used_is_refused_and_removed(tmp_path):
    project(tmp_path / "code")
    Folder(tmp_path).git("init", "--object-format=sha256", "newer")
    Folder(tmp_path / "newer").git("commit", "--allow-empty", "-m", "Start")
    for source, code in (("code", "no_ledger"), ("newer", "unusable_repository"), ("nothing", "no_remote")):
        assert failure(Ledger.clone, tmp_path / source, tmp_path / "clone").code == code
        assert not (tmp_path / "clone").exists()
    assert failure(Ledger.clone, tmp_path / "newer", tmp_path / "code").code == "folder_not_empty"
    assert (tmp_path / "code/README.md").exists()


@pytest.mark.parametrize(("extension", "value"), [("refStorage", "reftable"), ("objectFormat", "sha256")])
def test_another_format_is_refused_although_libgit2_has_the_repository_open(site, extension, value):
    refs = site.git_dir / "refs"
    site.write()
    before = {file: file.read_bytes() for file in refs.rglob("*") if file.is_file()}
    with open(site.git_dir / "config", "a") as config:
        config.write(f"[core]\nrepositoryformatversion = 1\n[extensions]\n{extension} = {value}\n")
    error = failure(site.write)
    assert (error.code, value[:3] in error.problems[0].hint.lower()) == ("unusable_repository", True)
    assert {file: file.read_bytes() for file in refs.rglob("*") if file.is_file()} == before


@pytest.fixture
def theirs(site, home):
    site.book.close()
    os.chown(site.path, 12345, 12345)
    os.chown(site.git_dir, 12345, 12345)
    assert "safe.directory" in failure(Ledger.open, site.path).problems[0].hint
    return site


def trust_by_variables(monkeypatch, path):
    for name, value in (("COUNT", "1"), ("KEY_0", "safe.directory"), ("VALUE_0", str(path))):
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)


@needs_root
@pytest.mark.parametrize("way", ["star", "folder/*", "variables", "include", "xdg", "GIT_CONFIG_GLOBAL"])
def test_safe_directory_is_honoured_wherever_git_reads_it(theirs, home, monkeypatch, way):
    file = home.path / "elsewhere/git/config"
    file.parent.mkdir(parents=True)
    home.git("config", "--file", file, "safe.directory", theirs.path)
    if way == "variables":
        trust_by_variables(monkeypatch, theirs.path)
    elif way == "include":
        home.git("config", "--global", "include.path", file)
    elif way == "xdg":
        monkeypatch.setenv("XDG_CONFIG_HOME", str(file.parent.parent))
    elif way == "GIT_CONFIG_GLOBAL":
        monkeypatch.setenv(way, str(file))
    else:
        home.git("config", "--global", "safe.directory", "*" if way == "star" else f"{theirs.path.parent}/*")
    if way == "folder/*" and theirs.try_git("status").returncode:
        # This git is too old to know the form.
        assert failure(Ledger.open, theirs.path).code == "unusable_repository"
    else:
        assert Site(theirs.path).write().status == "appended"


@needs_root
def test_trust_lasts_when_the_repository_is_opened_again(theirs, monkeypatch):
    monkeypatch.setattr("ledger.store.repository._WRITES_BETWEEN_REOPENING", 0)
    trust_by_variables(monkeypatch, theirs.path)
    site = Site(theirs.path)
    assert [site.write().event_id, site.write().event_id] == site.ids()


@pytest.mark.parametrize("kind", ["used", "fresh clone of an own branch"])
def test_verify_works_in_a_read_only_checkout(tmp_path, kind):
    # Root may write anywhere until it gives that up.
    unprivileged = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"]
    if unprivileged and (
        not shutil.which("setpriv") or run(*unprivileged, "true", cwd=tmp_path, expect=None).returncode
    ):
        pytest.skip("root can write anywhere, and setpriv cannot take that away here")
    host = Host(tmp_path, hooks=kind == "used", **({"branch": "ledger"} if kind != "used" else {}))
    host.first.write(push=True)
    path = host.first.path if kind == "used" else host.plain_clone("clone").path
    run("chmod", "-R", "a-w", path, cwd=tmp_path)
    try:
        run(*unprivileged, "touch", ".git/trial", cwd=path, expect=1)
        reply = json.loads(run(*unprivileged, BIN / "ledger", "verify", "--json", cwd=path).stdout)
    finally:
        run("chmod", "-R", "u+w", path, cwd=tmp_path)
    assert (reply["ok"], reply["events"]) == (True, 1)
