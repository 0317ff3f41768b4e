"""Four clones write through one guarded bare remote that comes and goes, and loses answers."""

import os
import random
import time
from contextlib import nullcontext, suppress
from functools import partial

from ledger import Busy, Ledger
from tests.store_support import Hub, fork
from tests.torture.checks import Journal, tally

FULL_SIZE = 200
CLONES = 4


def _machine(site, journal, writes, seed):
    chance, name = random.Random(f"{seed} {site.path.name}"), site.path.name
    with Ledger.open(site.path) as book:
        for count in range(writes):
            receipt = journal.write(book, f"{name}-{count}", actor=name, push=True)
            if chance.random() < 0.3:
                journal.write(book, f"{name}-{count}-offline", actor=name, push=False)
            if chance.random() < 0.2:
                book.undo(receipt.event_id, reason="a test", push=False)
                journal.note(undone=receipt.event_id)
            if chance.random() < 0.1:
                with suppress(Busy):
                    book.sync()
            time.sleep(chance.uniform(0, 1))


def run(folder, size, seed):
    hub, journal, chance = Hub(folder, hooks=True), Journal(folder / "journal"), random.Random(seed)
    sites = [hub.clone(f"clone-{number}", hooks=True) for number in range(CLONES)]
    for site in sites:
        site.book.close()
    running = {fork(partial(_machine, site, journal, -(-size // CLONES), seed)) for site in sites}
    outages, codes = 0, []
    while running:
        outages += 1
        for state, longest_seconds in (("down", 1), ("lossy", 2), (None, 4)):
            with hub.line(state) if state else nullcontext():
                time.sleep(chance.uniform(0.2, longest_seconds))
        ended = [(pid, status) for pid, status in (os.waitpid(pid, os.WNOHANG) for pid in running) if pid]
        running -= {pid for pid, _ in ended}
        codes += [status for _, status in ended]
    assert codes == [0] * CLONES
    written = journal.notes("key")
    assert {note["commit"] for note in written if note["push"]} <= {
        *hub.remote.git("rev-list", "main").split()
    }
    for site in (*sites, *sites):
        site.book.sync()
    assert {site.tip() for site in sites} == {hub.remote.tip()}
    assert {note["commit"] for note in written} <= {*hub.remote.git("rev-list", "main").split()}
    hub.remote.assert_sound()
    return {
        "clones": CLONES,
        "outages": outages,
        "offline writes": sum(not note["push"] for note in written),
        "undos": len(journal.notes("undone")),
        "merges": int(hub.remote.git("rev-list", "--count", "--merges", "main")),
        **tally(journal, *sites),
    }
