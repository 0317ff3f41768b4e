"""What size of effect a gate's planned n can detect: 80% power, with the 95% interval as the test."""

from collections.abc import Callable
from math import sqrt

from ledger_events.studies import Gate, Sensitivity
from ledger_events.studies.statistic import CORRELATIONS
from ledger_projections.intervals import Z_95, student_95
from ledger_projections.studies.statistics import fisher_error, fisher_shift
from ledger_projections.studies.wording import exact

_POWER = 0.8
_Z_POWER = 0.8416212335729143
_HALVINGS = 60
_ROW_VALUES = {
    "brier": "squared error",
    "plain_error": "squared error",
    "rmse": "squared residual",
    "mae": "absolute error",
    "log_loss": "log-loss",
}


def sensitivity(gate: Gate) -> Sensitivity | None:
    n = gate.expected_n
    if n is None or not gate.has_interval:
        return None
    is_standardized = not (gate.statistic in (*CORRELATIONS, "proportion") or gate.base_rate or gate.sd)
    raw = _in_standard_deviations(gate, n) if is_standardized else _effect(gate, n)
    effect = None if raw is None else float(f"{raw:.3g}")
    text = f"with n = {n}{' in two equal groups' if gate.contrast and not gate.is_paired else ''}, "
    if effect is None:
        text += "no true value can be told from the bar 4 times in 5."
    else:
        size = f"{exact(effect)} standard deviations of {_spread(gate)}" if is_standardized else exact(effect)
        text += f"a true value {size} {'above' if gate.is_floor else 'below'} the bar is told from it"
        text += f" 4 times in 5{_assumption(gate, effect)}."
    if gate.bound is None:
        text += " The gate judges the point alone, so a true value right on the bar passes half the time."
    return Sensitivity(gate=gate.name, n=n, effect=effect, in_sds=is_standardized, text=text)


def _spread(gate: Gate) -> str:
    value = _ROW_VALUES.get(gate.base, str(gate.x))
    return f"a pair's difference in {value}" if gate.is_paired else f"a row's {value}"


def _assumption(gate: Gate, effect: float) -> str:
    if gate.sd:
        return f", if the standard deviation of {_spread(gate)} is {exact(gate.sd)}"
    if gate.base_rate:
        return f", if the rate of {gate.control} is {exact(gate.base_rate)}"
    if gate.statistic == "difference":
        return f" (for a yes-or-no outcome, at most {effect / 2:.3g})"
    return ""


def _in_standard_deviations(gate: Gate, n: int) -> float:
    from scipy.special import stdtrit

    groups = 2 if gate.contrast and not gate.is_paired else 1
    return (student_95(n - groups) + round(float(stdtrit(n - groups, _POWER)), 8)) * groups / sqrt(n)


def _effect(gate: Gate, n: int) -> float | None:
    bar, sign = gate.threshold, 1 if gate.is_floor else -1
    if gate.sd:
        return gate.sd * _in_standard_deviations(gate, n)
    if gate.statistic in CORRELATIONS:
        return _of_correlation(bar, sign, n, of_ranks=gate.statistic == "spearman")
    if gate.base_rate is None:
        return _of_rate(bar, sign, lambda rate: (Z_95 * _sd(bar) + _Z_POWER * _sd(rate)) / sqrt(n))
    base, is_ratio = gate.base_rate, gate.contrast == "ratio"
    # A ratio is at its bar when the treatment's rate is the bar times the control's.
    at_bar, control_sd = (base * bar, bar * _sd(base)) if is_ratio else (base + bar, _sd(base))
    gap = _of_rate(
        at_bar,
        sign,
        lambda rate: (Z_95 + _Z_POWER) * sqrt((rate * (1 - rate) + control_sd * control_sd) * 2 / n),
    )
    return gap / base if gap and is_ratio else gap


def _of_correlation(bar: float, sign: int, n: int, *, of_ranks: bool) -> float | None:
    if abs(bar) == 1:
        return None
    r = bar
    for _ in range(5):  # The error of ranks depends a little on r itself.
        r = fisher_shift(bar, sign * (Z_95 + _Z_POWER) * fisher_error(r, n, of_ranks=of_ranks))
    return abs(r - bar)


def _sd(rate: float) -> float:
    return sqrt(rate * (1 - rate))


def _of_rate(at_bar: float, sign: int, gap_needed: Callable[[float], float]) -> float | None:
    """The distance from the bar at which a rate is as far from it as that rate needs to be."""
    near, far = at_bar, float(sign > 0)
    if not 0 <= at_bar <= 1 or abs(far - at_bar) <= gap_needed(far):
        return None
    for _ in range(_HALVINGS):
        rate = (near + far) / 2
        near, far = (near, rate) if abs(rate - at_bar) >= gap_needed(rate) else (rate, far)
    return abs(far - at_bar)
