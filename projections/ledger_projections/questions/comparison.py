"""Whether one side forecasts better than another, on the questions that both answered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum, sqrt
from typing import NamedTuple

from ledger_projections.intervals import Z_95, mean_interval
from ledger_projections.markdown import counted
from ledger_projections.questions.scored import Position, by_question, consensus_chances
from ledger_projections.scoring import scores
from ledger_projections.scoring.scores import rounded

CONSENSUS = "consensus"
_Z_ONE_SIDED_95 = 1.645


class _Call(NamedTuple):
    """One side's chances on a question, and the Brier score that each answer would have given it."""

    chances: list[float]
    briers: list[float]
    right: int


Side = Mapping[str, _Call]
"""By question."""


@dataclass(frozen=True)
class Comparison:
    """`difference` is a's Brier score minus b's, so below 0 favours a. `better` is None if it may be luck."""

    a: str
    b: str
    shared: int
    a_brier: float | None
    b_brier: float | None
    difference: float | None
    interval: tuple[float, float] | None
    better: str | None
    text: str


def _call(forecasts: Sequence[Sequence[float]], right: int) -> _Call:
    count, answers = len(forecasts), range(len(forecasts[0]))
    chances = [fsum(each[answer] for each in forecasts) / count for answer in answers]
    return _Call(
        chances, [fsum(scores.brier(f, answer) for f in forecasts) / count for answer in answers], right
    )


def side_of(found: Sequence[Position]) -> Side:
    """Where a side has several forecasters on a question, it gets the mean of their scores."""
    return {
        key: _call([each.chances for each in all_], all_[0].right) for key, all_ in by_question(found).items()
    }


def consensus_side(found: Sequence[Position]) -> Side:
    pools = ((key, consensus_chances(all_), all_[0].right) for key, all_ in by_question(found).items())
    return {key: _call([chances], right) for key, chances, right in pools if chances}


def _variance_by_luck(a: _Call, b: _Call) -> float:
    """Of the difference, were the truth halfway between the two, so that neither is better."""
    outcomes = [
        ((p + q) / 2, x - y) for p, q, x, y in zip(a.chances, b.chances, a.briers, b.briers, strict=True)
    ]
    expected = fsum(chance * difference for chance, difference in outcomes)
    return fsum(chance * (difference - expected) * (difference - expected) for chance, difference in outcomes)


def compared(a: str, a_side: Side, b: str, b_side: Side) -> Comparison:
    pairs = [(call, b_side[key]) for key, call in a_side.items() if key in b_side]
    if not pairs:
        text = f"Cannot tell yet: {a} and {b} share no resolved question."
        return Comparison(a, b, 0, None, None, None, None, None, text)
    a_briers, b_briers = ([call.briers[call.right] for call in calls] for calls in zip(*pairs, strict=True))
    differences = [round(x - y, 12) for x, y in zip(a_briers, b_briers, strict=True)]
    difference = fsum(differences) / len(pairs)
    # A run with no surprise in it varies too little: 99% beats 90% on every question until the first miss.
    by_luck = sqrt(fsum(_variance_by_luck(*pair) for pair in pairs)) / len(pairs)
    bounds = mean_interval(differences)
    if bounds is None and len(pairs) > 1:
        bounds = difference - Z_95 * by_luck, difference + Z_95 * by_luck
    excludes_zero = bounds is not None and (bounds[0] > 0 or bounds[1] < 0)
    is_clear = excludes_zero and abs(difference) > _Z_ONE_SIDED_95 * by_luck
    better = (a if difference < 0 else b) if is_clear else None
    interval = clipped(bounds, -1, 1)
    a_brier, b_brier = fsum(a_briers) / len(pairs), fsum(b_briers) / len(pairs)
    verdict = f"{better} is better." if better else "Cannot tell yet."
    text = (
        f"{verdict} On {counted(len(pairs), 'shared question')}, {a} has a Brier score of {a_brier:.4f}"
        f" and {b} of {b_brier:.4f}; lower is better. The difference is {rounded(difference):+.4f}"
    )
    text += f" (95% interval {interval[0]:+.4f} to {interval[1]:+.4f})." if interval else "."
    if excludes_zero and not is_clear:
        text += " So few outcomes went against the leader that a lucky run could explain it."
    return Comparison(
        a, b, len(pairs), rounded(a_brier), rounded(b_brier), rounded(difference), interval, better, text
    )


def clipped(bounds: tuple[float, float] | None, least: float, most: float) -> tuple[float, float] | None:
    """An interval, rounded, without what the score cannot reach."""
    if bounds is None:
        return None
    return round(max(bounds[0], least), scores.DIGITS) + 0.0, round(min(bounds[1], most), scores.DIGITS) + 0.0
