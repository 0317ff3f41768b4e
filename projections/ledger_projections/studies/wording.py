"""Statistics, bars and numbers in words."""

from collections.abc import Mapping, Sequence

from ledger_events.studies import Gate, OwnRecords, Statistic
from ledger_projections.markdown import counted

_DESCRIPTIONS = {
    "mean": "mean of {x}",
    "proportion": "proportion of {x}",
    "brier": "Brier score of {x} against {y}",
    "log_loss": "log-loss of {x} against {y}",
    "plain_error": "root mean square error of {x} against {y}",
    "mae": "mean absolute error of {x} against {y}",
    "pearson": "Pearson r of {x} against {y}",
    "spearman": "Spearman r of {x} against {y}",
    "rmse": "RMSE of {y} fitted on {x}",
    "stabilization": "sample per {subject} at which split-half r of {x} reaches {level}",
    "reported": "a figure computed elsewhere",
}


def describe(statistic: Statistic | None) -> str:
    if statistic is None:
        return _DESCRIPTIONS["reported"]
    parts = [_DESCRIPTIONS[statistic.base].format_map(vars(statistic))]
    versus = "over" if statistic.contrast == "ratio" else "minus"
    if statistic.baseline:
        parts.append(f"{versus} that of {statistic.baseline}")
    if statistic.group:
        parts.append(f"{statistic.group} {statistic.treatment} {versus} {statistic.control}")
    if statistic.pair:
        parts.append(f"paired by {statistic.pair}")
    if statistic.unit:
        parts.append(f"averaged per {statistic.unit}")
    if statistic.where:
        conditions = (f"{column} is {' or '.join(values)}" for column, values in statistic.where.items())
        parts.append(f"where {' and '.join(conditions)}")
    if statistic.first:
        parts.append(f"on the first {statistic.first}")
    return ", ".join(parts)


def bar_of(gate: Gate) -> str:
    bar = f"{gate.comparison.replace('_', ' ')} {exact(gate.threshold)}"
    if gate.bound:
        bar = f"{gate.bound} 95% bound {bar}"
    if gate.band_edge is not None:
        bar += f" (judgment {'from' if gate.is_floor else 'up to'} {exact(gate.band_edge)})"
    if gate.min_n:
        bar += f", n at least {gate.min_n}"
    return f"{bar}, computed from data" if gate.from_data else bar


def records_used(records: OwnRecords) -> str:
    text = f"{counted(records.rows, 'row')} of the ledger's {records.source} at commit {records.commit[:10]}"
    return f"{text} ({left_out(records.left_out)})" if records.left_out else text


def left_out(counts: Mapping[str, int]) -> str:
    return "left out: " + ", ".join(f"{count} {reason}" for reason, count in counts.items())


def exact(value: float) -> str:
    return repr(value).removesuffix(".0")


def rounded(value: float, bars: Sequence[float] = ()) -> str:
    """To four digits, but never onto or across a bar: 0.29996 is not shown as 0.3."""

    def sides(number: float) -> list[tuple[bool, bool]]:
        return [(number < bar, number > bar) for bar in bars]

    tries = (round(value, n) if abs(value) >= 0.1 else float(f"{value:.{n}g}") for n in range(4, 17))
    return exact(next((number for number in tries if sides(number) == sides(value)), value))
