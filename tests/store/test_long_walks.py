"""A long history is read in pieces, and little is kept of each."""

import tracemalloc

import pytest

from ledger.store import events, log
from ledger.store.trees import FILE
from tests.store_support import Site

COMMITS = 6000


def path_of(number):
    """Each in a folder of its own."""
    digits = f"{number:06}"
    return f"{digits[:2]}/{digits[2:4]}/{digits[4:]}/{digits}00-aaaaaaaa-decision.recorded.json"


@pytest.fixture
def place(tmp_path):
    site = Site.new(tmp_path, "bare")
    place = site.book._engine.place
    commit = "commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata 0\n"
    stream = [f"{commit}M 100644 inline events/{path_of(n)}\ndata 0\n" for n in range(COMMITS)]
    stream += [f"{commit}D events/{path_of(0)}\n"]
    start = "reset refs/heads/main\nfrom refs/heads/main^0\n"
    place.repo.git("fast-import", "--quiet", stdin="".join([start, *stream]).encode())
    return place


def with_bytes_kept(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_a_long_history_is_walked_whole_and_in_little_memory(place):
    deltas, kept = with_bytes_kept(lambda: log.walk(place, place.tip()))
    listed = place.repo.git("rev-list", "--reverse", "--parents", "main").decode().splitlines()
    assert [" ".join([delta.commit, *delta.parents]) for delta in deltas] == listed
    assert [list(delta.added) for delta in deltas[1:-1]] == [[path_of(n)] for n in range(COMMITS)]
    assert (deltas[-1].removed, deltas[1].added[path_of(0)].mode) == (deltas[1].added, FILE)
    assert kept < 500 * COMMITS

    tree = events.EventTree(place.repo, place.events_tree(place.tip()))
    found, kept = with_bytes_kept(lambda: sum(bool(tree.file_at(path_of(n))) for n in range(1500)))
    assert (found, kept < 600_000) == (1499, True)
