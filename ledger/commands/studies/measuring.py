"""Turns a request to measure into figures. It is the slow part, so it runs before the write lock is taken."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ledger.commands.studies.requests import MeasurementRequest
from ledger.commands.transaction import digest
from ledger.errors import Problem, Refused, did_you_mean, invalid
from ledger_events.studies import DataFile, Diagnostic, Figure, Gate, Plan, Statistic, StudyRegistered
from ledger_events.studies.plan import CORRELATIONS
from ledger_projections.studies.figures import Sample, compute
from ledger_projections.studies.statistics import MIN_ROWS, Unmeasurable, interval

_NOT_REACHED = re.compile(r"not[ _-]reached(?:[ _-]by[ _-]([1-9][0-9]{0,14}))?", re.IGNORECASE)

ReadTable = Callable[[Sequence[Statistic], Sequence[Statistic]], tuple[DataFile, Sample]]
"""Reads the columns of the statistics that are required, and of the optional ones that it has."""


@dataclass(frozen=True)
class Findings:
    """`skipped` says, for the user, what the table could not give."""

    plan: StudyRegistered
    request: str
    data: DataFile | None
    gates: tuple[Figure, ...]
    baselines: tuple[Figure, ...]
    diagnostics: tuple[Figure, ...]
    note: str | None
    skipped: tuple[str, ...]


def findings(plan: StudyRegistered, wanted: MeasurementRequest, read: ReadTable | None) -> Findings:
    gates = _reported(plan, wanted)
    diagnostics = [Figure(name=name, value=x, reported=True) for name, x in wanted.diagnostic_values.items()]
    baselines: list[Figure] = []
    data, skipped = None, []
    if read:
        chosen = [_computable(plan, name, gates) for name in wanted.gates]
        pending = chosen or [gate for gate in plan.gates if gate.columns and gate.name not in gates]
        extras = [extra for extra in plan.diagnostics if extra.columns and extra not in wanted.diagnostics]
        rivals = _baselines(plan)
        data, sample = read([*chosen, *wanted.diagnostics], [*pending, *extras, *rivals])
        gates |= {gate.name: _required(gate, sample, data) for gate in pending if sample.has(gate)}
        skipped += [f"gate {_lacks(data, gate, sample)}" for gate in pending if not sample.has(gate)]
        diagnostics += [_required(extra, sample, data) for extra in wanted.diagnostics]
        diagnostics += _if_possible(extras, sample, skipped)
        baselines += _if_possible(rivals, sample, skipped)
        # Where the table has the target, a missing rival is more likely a typo than another table's column.
        absent = [each for each in (*rivals, *extras) if each.y in sample.present and not sample.has(each)]
        skipped += dict.fromkeys(_lacks(data, each, sample) for each in absent)
        if not gates and not diagnostics:
            read(pending[:1], ())  # Refuses, naming the missing column and the likely header.
    elif wanted.gates or wanted.diagnostics:
        raise invalid(
            Problem("is required to compute a gate or a diagnostic", "data", hint="give --data FILE")
        )
    if not gates and not diagnostics:
        hint = "give a table with --data FILE, or a figure with --value GATE=X"
        raise invalid(Problem("there is nothing to measure", "values", hint=hint))
    asked = wanted.model_dump(exclude_defaults=True, exclude={"data"})
    request = digest("study.measure", asked, data and [data.sha256, data.worksheet])
    ordered = tuple(gates[gate.name] for gate in plan.gates if gate.name in gates)
    return Findings(plan, request, data, ordered, (*baselines,), (*diagnostics,), wanted.note, (*skipped,))


def _gate(plan: Plan, name: str, field: str) -> Gate:
    if gate := next((gate for gate in plan.gates if gate.name == name), None):
        return gate
    names = [gate.name for gate in plan.gates]
    hint = did_you_mean(name, names) or f"its gates are {', '.join(names)}"
    raise invalid(Problem("the study has no such gate", field, name, hint))


def _computable(plan: Plan, name: str, reported: dict[str, Figure]) -> Gate:
    gate = _gate(plan, name, "gates")
    if name in reported:
        raise invalid(Problem("is both to be computed and reported", "gates", name, "keep one of the two"))
    if not gate.columns:
        raise invalid(Problem("is computed elsewhere", "gates", name, f"give it with --value {name}=X"))
    return gate


def _baselines(plan: Plan) -> list[Diagnostic]:
    """Each baseline's column in the place of x, once for each statistic and target of a gate."""
    targets = dict.fromkeys(
        ("rmse" if gate.statistic == "rmse_ratio" else gate.statistic, gate.y) for gate in plan.gates
    )
    return [
        Diagnostic.model_validate({"name": rival.name, "statistic": statistic, "x": rival.x, "y": y})
        for rival in plan.baselines
        for statistic, y in targets
        if rival.x and y and rival.x.casefold() != y.casefold()
    ]


def _figure(wanted: Gate | Diagnostic, sample: Sample) -> Figure:
    figure = compute(wanted.name, wanted, sample)
    if isinstance(wanted, Gate):
        return figure
    return figure.model_copy(update={"of": Statistic(**wanted.model_dump(exclude={"name"}))})


def _required(wanted: Gate | Diagnostic, sample: Sample, data: DataFile) -> Figure:
    if not wanted.columns:
        hint = "give its figure with --diagnostic NAME=X"
        raise invalid(Problem("names no columns to compute from", "diagnostics", wanted.name, hint))
    try:
        return _figure(wanted, sample)
    except Unmeasurable as why:
        hint = "correct the table, or measure the other gates with --gate NAME"
        problem = Problem(f"cannot be measured: {why}", wanted.name, hint=hint, file=data.name)
        raise Refused("not_measurable", problem) from None


def _if_possible(extras: Sequence[Diagnostic], sample: Sample, skipped: list[str]) -> Iterator[Figure]:
    for extra in filter(sample.has, extras):
        try:
            yield _figure(extra, sample)
        except Unmeasurable as why:
            skipped.append(f"{extra.name} was not measured: {why}")


def _lacks(data: DataFile, wanted: Gate | Diagnostic, sample: Sample) -> str:
    absent = " or ".join(column for column in wanted.columns if column not in sample.present)
    return f"{wanted.name} was not measured: {data.name} has no column {absent}"


def _reported(plan: Plan, wanted: MeasurementRequest) -> dict[str, Figure]:
    for name in wanted.n:
        if _gate(plan, name, "n").name not in wanted.values:
            raise invalid(Problem("belongs to no reported figure", "n", name, f"add --value {name}=X"))
    return {
        name: _reported_figure(_gate(plan, name, "values"), text, wanted.n.get(name))
        for name, text in wanted.values.items()
    }


def _reported_figure(gate: Gate, text: str, n: int | None) -> Figure:
    stabilizes = gate.statistic == "stabilization"
    if stabilizes and (unreached := _NOT_REACHED.fullmatch(text)):
        size = int(unreached[1] or gate.threshold)
        return Figure(name=gate.name, not_reached_by=size, n=n, reported=True)
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if why := gate.impossible(value) if math.isfinite(value) else "must be a number":
        hint = "write a sample size, or `not reached by 200`" if stabilizes else "write it as in 0.274"
        raise invalid(Problem(why, f"values.{gate.name}", text, hint))
    lower = upper = None
    if gate.statistic in CORRELATIONS and n:
        if n < MIN_ROWS:
            raise invalid(Problem(f"too few rows: a correlation needs {MIN_ROWS}", f"n.{gate.name}", n))
        lower, upper = interval(value, n, of_ranks=gate.statistic == "spearman")
    return Figure(name=gate.name, value=value, n=n, lower=lower, upper=upper, reported=True)
