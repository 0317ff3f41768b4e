"""Writers killed at random moments, whose successors retry with the same keys."""

import itertools
import os
import random
import signal
import time
from collections import Counter
from functools import partial

from ledger import Ledger
from tests.store_support import Site, exit_code, fork
from tests.torture.checks import Journal, tally

FULL_SIZE = 1000
ACTORS = ("first", "second")


def _next_keys(journal, actor):
    done = sum(note["actor"] == actor for note in journal.notes("key"))
    return (f"{actor}-{count}" for count in itertools.count(done))


def _write_until_killed(site, journal, killer, actor, keys):
    book = Ledger.open(site.path, notify=lambda warning: journal.note(warning=warning))
    for key in keys:
        # An interrupted run must leave no writer behind.
        if os.getppid() != killer:
            return
        journal.write(book, key, actor=actor)


def _kill(pid, chance):
    """Half of the time, the git process that a writer may have started outlives it."""
    os.setpgid(pid, pid)
    (os.killpg if chance.random() < 0.5 else os.kill)(pid, signal.SIGKILL)
    assert exit_code(pid) == -signal.SIGKILL


def run(folder, size, seed):
    site, journal, chance = Site.new(folder, hooks=True), Journal(folder / "journal"), random.Random(seed)
    (site.path / "staged.txt").write_text("the user's staged work\n")
    site.git("add", "staged.txt")
    journal.write(site.book, "warm-up", actor="operator")
    counts, lifetime_seconds = Counter(), 0.05
    while counts["kills"] < size:
        site.book.close()
        known = len(journal.notes("key"))
        write = partial(_write_until_killed, site, journal, os.getpid())
        writers = [fork(partial(write, actor, _next_keys(journal, actor))) for actor in ACTORS]
        for pid in writers:
            time.sleep(chance.uniform(0, lifetime_seconds))
            _kill(pid, chance)
            counts["kills"] += 1
        # On any machine, about half of the rounds get as far as an acknowledgement.
        lifetime_seconds *= 0.9 if len(journal.notes("key")) > known else 1.1
        counts["rounds that left git's index locked"] += (site.git_dir / "index.lock").exists()
        if chance.random() < 0.3:
            # A dead writer's child shares its lock until it has become git.
            site.wait_for("lock")
            site.book.decisions.due()
            assert not (site.git_dir / "index.lock").exists()
            assert site.changes() == "A  staged.txt"
    for actor in ACTORS:
        journal.write(site.book, next(_next_keys(journal, actor)), actor=actor)
    assert site.changes() == "A  staged.txt"
    assert (site.warnings, journal.notes("warning")) == ([], [])
    return {**counts, **tally(journal, site)}
