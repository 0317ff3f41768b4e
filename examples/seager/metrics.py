"""Which pitches are hittable, and the plate-discipline metric in both of its forms."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from pitches import IN_ZONE, Pitch

MIN_PITCHES = 10  # Of swings, and of takes, before the mean run values of a count and zone are trusted.


class ValueTable:
    """What a swing is worth more than a take, by count and zone."""

    def __init__(self, pitches: Iterable[Pitch]) -> None:
        runs: dict[tuple[int, int, int], tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
        for pitch in pitches:
            if pitch.run_value is not None:
                runs[pitch.balls, pitch.strikes, pitch.zone][pitch.swung].append(pitch.run_value)
        self.from_run_values = {
            cell: fmean(swings) - fmean(takes)
            for cell, (takes, swings) in runs.items()
            if min(len(takes), len(swings)) >= MIN_PITCHES
        }
        # Where the strike zone stands in, it weighs as much as a usual cell, so that the two can be added.
        self._usual = fmean(map(abs, self.from_run_values.values())) if self.from_run_values else 1.0

    def quality(self, pitch: Pitch) -> float:
        """Above zero, the pitch is hittable."""
        by_zone = self._usual if pitch.zone in IN_ZONE else -self._usual
        return self.from_run_values.get((pitch.balls, pitch.strikes, pitch.zone), by_zone)


@dataclass
class Tally:
    """One hitter's choices."""

    pitches: int = 0
    non_hittable: int = 0
    good_takes: int = 0
    hittable_takes: int = 0
    credit: float = 0.0

    def add(self, pitch: Pitch, table: ValueTable) -> None:
        quality = table.quality(pitch)
        self.pitches += 1
        self.non_hittable += quality <= 0
        if pitch.swung:
            self.credit += quality
        elif quality > 0:
            self.credit -= quality
            self.hittable_takes += 1
        else:
            self.good_takes += 1


def per_pitch_average(tally: Tally) -> float | None:
    """The first attempt. A good take earns nothing, so a hitter who is pitched around scores low."""
    return tally.credit / tally.pitches if tally.pitches else None


def rate_based(tally: Tally) -> float | None:
    """The corrected form: good takes / non-hittable pitches, minus hittable takes / all takes."""
    takes = tally.good_takes + tally.hittable_takes
    if not tally.non_hittable or not takes:
        return None
    return tally.good_takes / tally.non_hittable - tally.hittable_takes / takes


def tallies(pitches: Iterable[Pitch], table: ValueTable) -> dict[str, Tally]:
    by_batter: dict[str, Tally] = defaultdict(Tally)
    for pitch in pitches:
        by_batter[pitch.batter].add(pitch, table)
    return dict(by_batter)
