"""Git and ledger commands in a random order, with the power cut in several ways after every reply."""

import random
from collections import Counter

from tests.store.power_cut import CUTS, faults_after, replies, why_not_traceable
from tests.store.power_cut_script import PLACEMENTS
from tests.torture.checks import FAULTS

FULL_SIZE = 6
# Each leaves an event standing for the next to take back.
ROUNDS = (
    "commit write",
    "write revert write",
    "write undo",
    "write revert gc write",
    "gc write",
    "settle write undo",
    "switch commit write",
    "rival pull write",
    "rival write sync",
    "rival fetch write sync",
    "rival commit sync",
)
_ROUNDS_PER_SCRIPT = 6
_RANDOM_CUTS = 2


def run(folder, size, seed):
    """`size` is the number of scripts. They take the placements in turn, with the hooks and without."""
    if reason := why_not_traceable():
        return {f"skipped, since {reason}": 1, **dict.fromkeys(FAULTS, 0)}
    chance, counts = random.Random(seed), Counter(dict.fromkeys(FAULTS, 0))

    def is_lucky():
        return chance.random() < 0.5

    cuts = CUTS | {f"at random {number}": (is_lucky, is_lucky) for number in range(_RANDOM_CUTS)}
    for number in range(size):
        placement, home = [*PLACEMENTS][number % len(PLACEMENTS)], folder / str(number)
        steps = " ".join(["init write", *chance.sample(ROUNDS, _ROUNDS_PER_SCRIPT)]).split()
        home.mkdir()
        for reply, disk in replies(home, placement, steps, hooks=number % 2 == 0):
            counts["acknowledged"] += 1
            for name, cut in cuts.items():
                counts["power cuts"] += 1
                faults = faults_after(cut, disk, reply, home / "image")
                assert not faults, f"{home / 'image'}, {placement}, {name}, after {reply['step']}: {faults}"
    return dict(counts)
