"""Generated seasons. No hitter here is real.

Two things are built in, for the study to find: a good eye goes with some power, and pitchers throw
fewer strikes to hitters who have power.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from pitches import IN_ZONE, OUT_OF_ZONE, Pitch

PLATE_APPEARANCES = 200
_WALK, _OUT, _PER_BALL, _PER_STRIKE = 0.32, -0.27, 0.06, -0.06
_RUNS_OF_HIT = (0.46, 0.77, 1.05, 1.40)  # By its extra bases.


@dataclass(frozen=True)
class Hitter:
    """Both traits are in standard deviations from the usual."""

    name: str
    eye: float
    power: float


@dataclass(frozen=True)
class Appearance:
    """A walk is no at-bat, and has no `extra_bases`."""

    pitches: list[Pitch]
    extra_bases: int | None


Season = dict[str, list[Appearance]]


def two_seasons(size: int, seed: int) -> tuple[Season, Season]:
    random = Random(seed)
    eyes = [random.gauss() for _ in range(size)]
    hitters = [
        Hitter(f"generated-{n:03}", eye, 0.3 * eye + 0.95 * random.gauss()) for n, eye in enumerate(eyes, 1)
    ]
    first, second = (
        {hitter.name: [_appearance(hitter, random) for _ in range(PLATE_APPEARANCES)] for hitter in hitters}
        for _ in range(2)
    )
    return first, second


def pitches_of(season: Season) -> Iterator[Pitch]:
    return (pitch for appearances in season.values() for each in appearances for pitch in each.pitches)


def isolated_power(appearances: list[Appearance]) -> float:
    at_bats = [each.extra_bases for each in appearances if each.extra_bases is not None]
    return sum(at_bats) / len(at_bats)


def _appearance(hitter: Hitter, random: Random) -> Appearance:
    pitches: list[Pitch] = []
    balls = strikes = 0
    while True:
        in_zone = random.random() < 0.48 - 0.015 * hitter.power + 0.03 * (balls - strikes)
        zones = IN_ZONE if in_zone else OUT_OF_ZONE
        eagerness = 0.66 + 0.01 * hitter.eye if in_zone else 0.28 - 0.025 * hitter.eye
        swung = random.random() < eagerness + 0.08 * (strikes - 1)
        thrown = (hitter.name, balls, strikes, zones[int(random.random() * len(zones))], swung)
        before, contact = balls * _PER_BALL + strikes * _PER_STRIKE, random.random()
        if swung and contact < (0.45 if in_zone else 0.2):
            runs, extra_bases = _batted_ball(hitter, in_zone, random)
            return Appearance([*pitches, Pitch(*thrown, runs - before)], extra_bases)
        if not swung and not in_zone:
            balls += 1
        elif not (swung and strikes == 2 and contact < (0.85 if in_zone else 0.55)):  # Else fouled off.
            strikes += 1
        after = _WALK if balls == 4 else _OUT if strikes == 3 else balls * _PER_BALL + strikes * _PER_STRIKE
        pitches.append(Pitch(*thrown, after - before))
        if balls == 4 or strikes == 3:
            return Appearance(pitches, None if balls == 4 else 0)


def _batted_ball(hitter: Hitter, in_zone: bool, random: Random) -> tuple[float, int]:
    if random.random() > (0.36 if in_zone else 0.24):
        return _OUT, 0
    homers, draw = 0.14 + 0.055 * hitter.power, random.random()
    extra_bases = 3 if draw < homers else 2 if draw < homers + 0.02 else 1 if draw < homers + 0.22 else 0
    return _RUNS_OF_HIT[extra_bases], extra_bases
