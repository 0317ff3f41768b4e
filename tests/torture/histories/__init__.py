"""Four kinds of clone and a hookless host make a random history in each placement, against a plain model."""

from collections import Counter

from tests.hosting import PLACEMENTS
from tests.torture.histories.team import Team

FULL_SIZE = 1920
_STEPS_PER_TEAM = 60


def run(folder, size, seed):
    counts = Counter()
    for placement in PLACEMENTS:
        for start in range(0, size // len(PLACEMENTS), _STEPS_PER_TEAM):
            team = Team(folder / f"{placement} {start}", placement, f"{seed} {start}")
            counts += team.work(min(_STEPS_PER_TEAM, size // len(PLACEMENTS) - start))
    return Counter(dict(sorted(counts.items())))
