"""Eight writers beside an operator who reverts, switches branches, stashes and collects garbage."""

import itertools
import random
import time
from collections import Counter
from functools import partial

from ledger import Ledger
from tests.store_support import Site, exit_code, fork, wait_until
from tests.torture.checks import Journal, tally

FULL_SIZE = 400
WRITERS = 8


def _writer(site, journal, stop, seed, number):
    chance = random.Random(f"{seed} {number}")
    with Ledger.open(site.path, notify=lambda _: None) as book:
        for count in itertools.count():
            journal.write(book, f"writer-{number}-{count}", actor=f"writer-{number}")
            time.sleep(chance.uniform(0, 4) if chance.random() < 0.8 else 0)
            if stop.exists():
                return


class Operator:
    """Uses plain git alone. When git or the guard refuses, does what the guard's message says."""

    def __init__(self, site):
        self._site = site
        self.counts = Counter()

    def _insist(self, *command):
        for _ in range(200):
            done = self._site.try_git(*command)
            if done.returncode == 0:
                return
            self.counts[
                "refused by the guard" if "git-ledger refuses" in done.stderr else "refused by git"
            ] += 1
            self._site.try_git("restore", "--source=HEAD", "--staged", "--worktree", "--", ":/events/")
            time.sleep(0.05)
        raise AssertionError(f"git {command} never went through: {done.stderr}")

    def revert(self, commit):
        self._insist("revert", "--no-edit", commit)
        self.counts["reverts"] += 1

    def switch(self):
        self._insist("checkout", "side")
        self._insist("checkout", "main")
        self.counts["checkouts"] += 2

    def stash(self):
        notes = self._site.path / "notes.txt"
        notes.write_text("unfinished\n")
        self._site.git("stash", "clear")
        self._insist("stash")
        # A stash that is refused at its last step has taken the edit already, and the next try adds another.
        first = self._site.git("stash", "list", "--format=%H").split()[-1]
        # `git stash pop` would also bring back whatever a writer had half staged.
        self._insist("restore", f"--source={first}", "notes.txt")
        assert notes.read_text() == "unfinished\n"
        self._insist("restore", "notes.txt")
        self.counts["stashes"] += 1

    def collect_garbage(self):
        self._insist("gc", "--quiet", "--prune=now")
        self.counts["gc runs"] += 1


def run(folder, size, seed):
    site, journal, stop = Site.new(folder, hooks=True), Journal(folder / "journal"), folder / "stop"
    site.commit_file("notes.txt")
    journal.write(site.book, "first")
    site.git("branch", "side")
    site.book.close()
    writers = [fork(partial(_writer, site, journal, stop, seed, number)) for number in range(WRITERS)]
    operator, chance, undone = Operator(site), random.Random(seed), set()
    chores = itertools.cycle([operator.switch, operator.stash, operator.collect_garbage])

    def standing():
        return [note for note in journal.notes("key") if note["event"] not in undone]

    try:
        for count in range(size):
            wait_until(standing)
            target = chance.choice(standing())
            operator.revert(target["commit"])
            undone.add(target["event"])
            journal.note(undone=target["event"])
            if count < 3 or count % 4 == 0:
                next(chores)()
    finally:
        stop.touch()
        codes = [exit_code(writer) for writer in writers]
    assert codes == [0] * WRITERS
    return {"writers": WRITERS, **operator.counts, **tally(journal, site)}
