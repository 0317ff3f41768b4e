"""The time limit of a fetch or push is on silence, and what git says of its progress stays out of errors."""

import os
import subprocess
import sys
import tempfile

import pytest

from tests.store_support import Hub, failure, write_program

TRICKLE = """
import os, time
while piece := os.read(0, 2**15):
    os.write(1, piece)
    time.sleep(len(piece) / 2**19)
"""
BEATING = """
import time
from ledger.store.heartbeat import heartbeat
with heartbeat("Checking events"):
    end = time.monotonic() + {seconds}
    while time.monotonic() < end:
        {work}
"""


@pytest.fixture
def hub(tmp_path):
    return Hub(tmp_path)


def on_receiving(hub, commands):
    write_program(hub.remote.git_dir / "hooks/pre-receive", f"#!/bin/sh\n{commands}\n")


@pytest.mark.slow
def test_a_push_outlasts_the_limit_while_the_remote_is_at_work(hub, monkeypatch):
    site = hub.clone("clone")
    on_receiving(hub, f"'{sys.executable}' -c '{BEATING.format(seconds=4, work='pass')}'")
    monkeypatch.setenv("LEDGER_TIMEOUT", "3")
    assert [site.write(push=True).event_id] == hub.remote.ids()


@pytest.mark.slow
def test_a_fetch_of_one_large_file_outlasts_the_limit_while_data_arrives(hub, monkeypatch):
    site, other = hub.clone("clone"), hub.clone("other")
    other.commit_file("large.txt", os.urandom(2**21).hex())
    other.git("push")
    monkeypatch.setenv("LEDGER_TIMEOUT", "2")
    with hub.line("slow", f"exec '{sys.executable}' -c '{TRICKLE}'"):
        site.book.sync()
    assert site.tip() == other.tip()


def test_a_remote_that_falls_silent_in_a_push_is_given_up_on(hub, monkeypatch):
    site = hub.clone("clone")
    on_receiving(hub, "echo checking; exec sleep 600")
    monkeypatch.setenv("LEDGER_TIMEOUT", "1")
    error = failure(site.write, push=True)
    assert (error.exit_code, "no answer" in str(error)) == (75, True)


def test_a_sync_needs_no_folder_for_temporary_files(hub, monkeypatch, tmp_path):
    site, theirs = hub.clone("clone"), hub.remote.write()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    site.book.sync()
    assert site.ids() == [theirs.event_id]


def test_a_check_that_is_stuck_shows_no_sign_of_life():
    stuck = BEATING.format(seconds=1, work="time.sleep(1.2)")
    assert subprocess.run([sys.executable, "-c", stuck], capture_output=True, check=True).stderr == b""


def test_a_refusal_is_quoted_without_the_progress_before_it(hub, monkeypatch):
    site = hub.clone("clone")
    monkeypatch.setenv("COLUMNS", "20")
    meter = r"Checking events: 1 s\rChecking events: 1 s, done.\n"
    on_receiving(hub, rf"printf '{meter}Checks run: 2, done.\r\nnot today\n'; exit 1")
    reason = failure(site.write, push=True).problems[0].reason
    assert "declined): Checks run: 2, done. not today error: failed to push" in reason.replace("remote: ", "")
