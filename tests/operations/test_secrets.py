"""Keeping a secret out, and the procedure in docs/guarantees.md for one that got in."""

import re
import subprocess

import pytest

from tests.store_support import Hub, failure, numbered
from tests.support import run

SECRET = "correct-horse-battery"


def holds(site, text):
    files = (file for file in site.path.rglob("*") if file.is_file())
    objects = subprocess.check_output(["git", "cat-file", "--batch-all-objects", "--batch"], cwd=site.path)
    return text.encode() in objects or any(text.encode() in file.read_bytes() for file in files)


@pytest.mark.parametrize(
    "credential", ["ghp_" + "a1" * 18, "postgres://scout:" + SECRET + "@db.example.com"], ids=["token", "url"]
)
def test_an_evident_credential_is_refused_before_it_reaches_the_disk(site, credential):
    error = failure(site.book.submit, numbered("a", dialectical_synthesis=f"read with {credential}"))
    assert (error.code, error.problems[0].field) == ("credential_found", "dialectical_synthesis")
    assert credential not in str(error.as_json())
    assert not holds(site, credential)


def forget(site):
    site.git("reflog", "expire", "--expire=now", "--all")
    site.git("gc", "--prune=now")


@pytest.mark.slow
def test_a_purge_removes_a_secret_everywhere_and_a_stale_clone_cannot_bring_it_back(tmp_path):
    hub = Hub(tmp_path, hooks=True)
    site, stale = hub.clone("clone", hooks=True), hub.clone("stale")
    leak = site.write(SECRET, push=True)
    stale.book.sync()
    kept = [site.write(), stale.write()]
    assert all(holds(each, SECRET) for each in (site, stale, hub.remote))

    site.git("-c", "ledger.guard=off", "rebase", "--rebase-merges", "--onto", f"{leak.commit}~", leak.commit)
    site.book.restore(accept=True)
    site.book.rebuild()
    hub.remote.git("config", "ledger.guard", "off")
    site.git("push", "--force")
    hub.remote.git("config", "--unset", "ledger.guard")
    hub.remote.book.restore(accept=True)

    error = failure(stale.book.sync)
    assert (error.code, leak.event_id in str(error)) == ("remote_rewritten", True)
    for command in re.findall("`(.*?)`", error.problems[0].hint):
        run(*command.split(), cwd=stale.path)
    stale.book.sync()
    stale.book.rebuild()
    site.book.sync()
    for each in (site, stale, hub.remote):
        forget(each)
        assert not holds(each, SECRET)
        assert each.ids() == sorted(receipt.event_id for receipt in kept)
        each.assert_sound()
