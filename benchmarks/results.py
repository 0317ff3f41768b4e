"""What a measure reports: rows of the table, or that the work it timed did not happen."""

from dataclasses import dataclass

HEADER = "| Work / compared with | Measured | Ratio | Target | Holds |\n|---|---|---|---|---|"


class MeasureFailed(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise MeasureFailed(otherwise)


@dataclass(frozen=True)
class Result:
    """Without a `baseline`, the target is for the figure itself. Without a `target`, it is only reported."""

    work: str
    ours: float
    baseline: float | None
    unit: str
    target: float | None = None
    at_least: bool = False

    def row(self) -> str:
        measured, figure, ratio, unit = _number(self.ours), self.ours, "", f" {self.unit}"
        if self.baseline is not None:
            measured += f" / {_number(self.baseline)}"
            figure /= self.baseline
            ratio, unit = f"{figure:.2f}×", "×"
        target = verdict = ""
        if self.target is not None:
            target = f"{'≥' if self.at_least else '≤'} {self.target:,g}{unit}"
            holds = figure >= self.target if self.at_least else figure <= self.target
            verdict = "yes" if holds else "NO"
        return f"| {self.work} | {measured} {self.unit} | {ratio} | {target} | {verdict} |"


def _number(value: float) -> str:
    return f"{value:,.2f}" if value < 20 and not isinstance(value, int) else f"{value:,.0f}"
