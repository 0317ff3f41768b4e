"""What to tell the author of a plan, who can try it with a dry run before it is fixed for good."""

from collections.abc import Iterator

from ledger_events.studies import Gate, Plan


def warnings(plan: Plan) -> Iterator[str]:
    for gate in plan.gates:
        yield from (f"gate {gate.name} {text}" for text in _about_gate(gate, plan))
    for diagnostic in plan.diagnostics:
        if diagnostic.base == "rmse":
            yield f"diagnostic {diagnostic.name} {_refits(diagnostic.statistic)}"


def _about_gate(gate: Gate, plan: Plan) -> Iterator[str]:
    if gate.base == "rmse":
        yield _refits(gate.statistic)
    if gate.contrast and not gate.bound:
        yield (
            "judges the point alone, so chance can pass it;"
            f" `bound: {'lower' if gate.is_floor else 'upper'}` requires the 95% interval to clear the bar"
        )
    if plan.source and not plan.retrospective and gate.has_interval and not gate.first:
        yield "can be measured again as records arrive, until chance passes it; `first: N` fixes its sample"


def _refits(statistic: str) -> str:
    return (
        f"uses {statistic}, which first fits a line, so a prediction and its opposite score alike;"
        f" {statistic.replace('rmse', 'plain_error')} gives the plain error of the prediction as it stands"
    )
