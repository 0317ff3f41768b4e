"""How often a study's intervals hold the truth, and its stated sensitivity comes true, on generated data.

Run it with `python -m benchmarks.study_intervals`.
"""

from collections.abc import Callable, Mapping
from math import exp, log, sqrt
from random import Random
from typing import Any, NamedTuple

from ledger_events.studies import Figure, Gate, Statistic
from ledger_projections.studies.figures import compute
from ledger_projections.studies.selection import Sample
from ledger_projections.studies.sensitivity import sensitivity
from ledger_projections.studies.statistics import Unmeasurable
from ledger_projections.studies.verdicts import judge

RUNS, SIZES, SEED = 2000, (20, 200), 1
GROUPS = {"group": "group", "treatment": "new", "control": "old"}
Draw = Callable[[Random, bool], tuple[float, ...]]
"""Gives a row's x, y and baseline, as far as they are needed. The flag is true in the new group."""


class Case(NamedTuple):
    statistic: Mapping[str, Any]
    draw: Draw
    truth: float


def _forecast(random: Random, _: bool) -> tuple[float, float, float]:
    """A calibrated chance, the outcome, and a rival that always says a half."""
    chance = random.random()
    return chance, float(random.random() < chance), 0.5


def _prediction(random: Random, _: bool) -> tuple[float, float, float]:
    """A prediction that is off by 1, the truth, and a rival that is off by 2."""
    x = random.gauss(0, 3)
    y = x + random.gauss()
    return x, y, y + random.gauss(0, 2)


def _same_cases(random: Random, _: bool) -> tuple[float, float, float]:
    old = random.random() < 0.7
    return float(random.random() < (0.95 if old else 0.45)), 0, float(old)


def _rates(new: float, old: float) -> Draw:
    return lambda random, is_new: (float(random.random() < (new if is_new else old)),)


def _amounts(random: Random, is_new: bool) -> tuple[float]:
    return (random.gauss(12, 3) if is_new else random.gauss(10, 1),)


def _of(statistic: str, *columns: str, **more: Any) -> dict[str, Any]:
    return {"statistic": statistic, **{column: column for column in ("x", *columns)}, **more}


CASES = {
    "mean": Case(_of("mean"), lambda random, _: (random.gauss(5, 2),), 5),
    "mean, log-normal": Case(_of("mean"), lambda random, _: (exp(random.gauss()),), exp(0.5)),
    "proportion": Case(_of("proportion"), _rates(0.2, 0.2), 0.2),
    "difference of rates": Case(_of("difference", **GROUPS), _rates(0.3, 0.2), 0.1),
    "difference of means": Case(_of("difference", **GROUPS), _amounts, 2),
    "ratio of rates": Case(_of("ratio", **GROUPS), _rates(0.6, 0.4), 1.5),
    "ratio of means": Case(_of("ratio", **GROUPS), _amounts, 1.2),
    "paired_difference of outcomes": Case(_of("paired_difference", "baseline"), _same_cases, 0.1),
    "brier": Case(_of("brier", "y"), _forecast, 1 / 6),
    "brier_difference": Case(_of("brier_difference", "y", "baseline"), _forecast, 1 / 6 - 1 / 4),
    "log_loss": Case(_of("log_loss", "y"), _forecast, 0.5),
    "log_loss_ratio": Case(_of("log_loss_ratio", "y", "baseline"), _forecast, 0.5 / log(2)),
    "plain_error": Case(_of("plain_error", "y"), _prediction, 1),
    "plain_error_difference": Case(_of("plain_error_difference", "y", "baseline"), _prediction, -1),
    "plain_error_ratio": Case(_of("plain_error_ratio", "y", "baseline"), _prediction, 0.5),
    "mae_ratio": Case(_of("mae_ratio", "y", "baseline"), _prediction, 0.5),
    "rmse": Case(_of("rmse", "y"), _prediction, 1),
    "pearson": Case(_of("pearson", "y"), _prediction, 3 / sqrt(10)),
}


def _correlated(r: float) -> Draw:
    def draw(random: Random, _: bool) -> tuple[float, float]:
        x = random.gauss()
        return x, r * x + sqrt(1 - r * r) * random.gauss()

    return draw


PLANNED: dict[str, tuple[Mapping[str, Any], Callable[[float], Draw]]] = {
    "mean": (_of("mean", above=0, sd=2), lambda effect: lambda random, _: (random.gauss(effect, 2),)),
    "proportion": (_of("proportion", above=0.7), lambda effect: _rates(0.7 + effect, 0.7 + effect)),
    "difference of rates": (
        _of("difference", above=0, base_rate=0.2, **GROUPS),
        lambda effect: _rates(0.2 + effect, 0.2),
    ),
    "difference of means": (
        _of("difference", above=0, **GROUPS),
        lambda effect: lambda random, is_new: (random.gauss(effect * is_new),),
    ),
    "ratio of rates": (
        _of("ratio", above=1, base_rate=0.3, **GROUPS),
        lambda effect: _rates(0.3 * (1 + effect), 0.3),
    ),
    "pearson": (_of("pearson", "y", above=0.3), lambda effect: _correlated(0.3 + effect)),
}
"""A gate, and the data for a true value that lies some way above its bar."""


def _figure(wanted: Statistic, draw: Draw, n: int, random: Random) -> Figure | None:
    rows = [draw(random, at % 2 == 0) for at in range(n)]
    numbers = dict(zip(("x", "y", "baseline"), zip(*rows, strict=True), strict=False))
    sample = Sample([], range(n), numbers, {"group": ["old" if at % 2 else "new" for at in range(n)]})
    try:
        return compute("it", wanted, sample)
    except Unmeasurable:
        return None


def coverage(case: Case, n: int, runs: int) -> float:
    """The share of intervals that hold the truth."""
    random, wanted = Random(SEED), Statistic(**case.statistic)
    figures = (_figure(wanted, case.draw, n, random) for _ in range(runs))
    ends = [(f.lower, f.upper) for f in figures if f and f.lower is not None and f.upper is not None]
    return sum(lower <= case.truth <= upper for lower, upper in ends) / len(ends)


def passes(name: str, n: int, runs: int, *, with_effect: bool) -> float:
    """How often a gate with a bound passes: at the effect that registration states, or with none."""
    fields, data = PLANNED[name]
    gate, random = Gate(name="it", bound="lower", planned_n=n, **fields), Random(SEED)
    stated = sensitivity(gate)
    assert stated and stated.effect
    draw = data(stated.effect if with_effect else 0)
    results = (judge([gate], {"it": _figure(gate, draw, n, random)})[0] for _ in range(runs))
    return sum(result.status == "passed" for result in results) / runs


def main() -> None:
    print(f"Intervals that hold the truth, of {RUNS}, at n = {SIZES}")
    for name, case in CASES.items():
        print(f"  {name:32}", *(f"{coverage(case, n, RUNS):7.1%}" for n in SIZES))
    print(f"Gates passed at n = {SIZES[-1]}, with the stated effect and with none")
    for name in PLANNED:
        print(
            f"  {name:32}",
            *(f"{passes(name, SIZES[-1], RUNS, with_effect=each):7.1%}" for each in (True, False)),
        )


if __name__ == "__main__":
    main()
