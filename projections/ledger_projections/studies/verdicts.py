"""The mechanical judgment: a status for each gate, and the recommendation that follows."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ledger_events.studies import Figure, Gate, Statistic
from ledger_events.studies.steps import Recommendation, Status

_COMPARE = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le, "below": operator.lt}
_DESCRIPTIONS = {
    "pearson": "Pearson r of {x} against {y}",
    "spearman": "Spearman r of {x} against {y}",
    "rmse": "RMSE of {y} fitted on {x}",
    "rmse_ratio": "RMSE of {y} fitted on {x}, over that of {baseline}",
    "stabilization": "sample per {subject} at which split-half r of {x} reaches {level}",
    "reported": "a figure computed elsewhere",
}
STATUS_WORDS = {
    "passed": "passed",
    "judgment": "missed, within the judgment band",
    "missed": "missed",
    "inconclusive": "not passed, on too short a sample",
    "unmeasured": "not measured",
}


@dataclass(frozen=True, kw_only=True)
class Result:
    """A figure as in `Figure`. `what` says what it is a figure of, and `shown` is its value for people."""

    name: str
    what: str
    shown: str
    value: float | None = None
    not_reached_by: int | None = None
    n: int | None = None
    dropped: int | None = None
    dropped_rows: tuple[int, ...] | None = None
    lower: float | None = None
    upper: float | None = None
    rmse: float | None = None
    baseline_rmse: float | None = None
    reported: bool = False

    @property
    def in_full(self) -> str:
        """As in `0.274 (n = 272, 95% interval 0.1603 to 0.3805, reported)`."""
        bounds = [_rounded(bound) for bound in (self.lower, self.upper) if bound is not None]
        notes = [
            self.n and f"n = {self.n}",
            self.dropped and f"{self.dropped} dropped",
            bounds and f"95% interval {' to '.join(bounds)}",
            self.rmse is not None and f"RMSE {_rounded(self.rmse)}",
            self.baseline_rmse is not None and f"the baseline's {_rounded(self.baseline_rmse)}",
            self.reported and "reported",
        ]
        said = ", ".join(note for note in notes if isinstance(note, str))
        return f"{self.shown} ({said})" if said else self.shown


@dataclass(frozen=True, kw_only=True)
class GateResult(Result):
    """A gate with its figure, if it has one. `bar` is the comparison and its band, in words."""

    status: Status
    primary: bool
    bar: str

    @property
    def statement(self) -> str:
        """The whole verdict, in a sentence."""
        gate = f"{self.name} ({'primary' if self.primary else 'secondary'}): {STATUS_WORDS[self.status]}."
        result = "" if self.status == "unmeasured" else f" Result: {self.in_full}."
        return f"{gate}{result} Required: {self.what}, {self.bar}."

    def figure(self) -> Figure | None:
        if self.status == "unmeasured":
            return None
        return Figure(**{name: value for name, value in vars(self).items() if name in Figure.model_fields})


def status_of(gate: Gate, figure: Figure | None) -> Status:
    if figure is None:
        return "unmeasured"
    if figure.value is not None:
        return _status_of_value(gate, figure.value)
    # The size is known only to be larger, which settles the gate only if any larger one misses.
    at_best = _status_of_value(gate, (figure.not_reached_by or 0) + 1)
    return "missed" if at_best == "missed" else "inconclusive"


def _status_of_value(gate: Gate, value: float) -> Status:
    if _COMPARE[gate.comparison](value, gate.threshold):
        return "passed"
    edge = gate.band_edge
    return (
        "judgment" if edge is not None and (value >= edge if gate.is_floor else value <= edge) else "missed"
    )


def recommend(gates: Sequence[GateResult]) -> Recommendation:
    if all(gate.status == "passed" for gate in gates):
        return "PROMOTE"
    rejected = any(gate.primary and gate.status == "missed" for gate in gates)
    return "REJECT" if rejected else "HUMAN-JUDGMENT-NEEDED"


def judge(gates: Sequence[Gate], figures: Mapping[str, Figure | None]) -> tuple[GateResult, ...]:
    return tuple(_judged(gate, figures.get(gate.name)) for gate in gates)


def _judged(gate: Gate, figure: Figure | None) -> GateResult:
    return GateResult(
        **(figure.model_dump(exclude={"of"}) if figure else {"name": gate.name}),
        what=_describe(gate),
        shown=_shown(figure, gate) if figure else "not measured",
        status=status_of(gate, figure),
        primary=gate.primary,
        bar=_bar(gate),
    )


def unjudged(figure: Figure) -> Result:
    """A baseline or a diagnostic."""
    what = _describe(figure.of) if figure.of else _DESCRIPTIONS["reported"]
    return Result(**figure.model_dump(exclude={"of"}), what=what, shown=_shown(figure))


def _describe(statistic: Statistic) -> str:
    return _DESCRIPTIONS[statistic.statistic].format_map(vars(statistic))


def _bar(gate: Gate) -> str:
    bar = f"{gate.comparison.replace('_', ' ')} {exact(gate.threshold)}"
    if gate.band_edge is None:
        return bar
    return f"{bar} (judgment {'from' if gate.is_floor else 'up to'} {exact(gate.band_edge)})"


def exact(value: float) -> str:
    return repr(value).removesuffix(".0")


def _rounded(value: float, digits: int = 4) -> str:
    return exact(round(value, digits) if abs(value) >= 0.1 else float(f"{value:.{digits}g}"))


def _shown(figure: Figure, gate: Gate | None = None) -> str:
    """Rounded, but never onto or across a bar: 0.29996 is not shown as 0.3."""
    if figure.value is None:
        return f"not reached by {figure.not_reached_by}"
    if figure.reported:
        return exact(figure.value)
    bars = [bar for bar in (gate.threshold, gate.band_edge) if bar is not None] if gate else []

    def sides(value: float) -> list[tuple[bool, bool]]:
        return [(value < bar, value > bar) for bar in bars]

    texts = (_rounded(figure.value, digits) for digits in range(4, 17))
    return next((text for text in texts if sides(float(text)) == sides(figure.value)), exact(figure.value))
