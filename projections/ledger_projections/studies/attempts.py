"""How often each gate was measured before it passed. With enough tries, any bar falls to chance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ledger_projections.markdown import counted
from ledger_projections.studies.ladder import Rung
from ledger_projections.studies.verdicts import GateResult

_FATES = {"passed": "passing for a while", "inconclusive": "inconclusive"}


@dataclass(frozen=True)
class Attempts:
    """Of a gate that stands as passed. Undone measurements count, as do those before an amendment."""

    gate: str
    measured: int
    before_passing: int
    text: str


def attempts(gates: Sequence[GateResult], rungs: Sequence[Rung]) -> tuple[Attempts, ...]:
    return tuple(_of_gate(gate, rungs) for gate in gates if gate.status == "passed")


def _of_gate(gate: GateResult, rungs: Sequence[Rung]) -> Attempts:
    tries = [(result, rung.undone) for rung in rungs for result in rung.gates if result.name == gate.name]
    # A lucky first pass must not hide the misses between it and the pass that stands.
    stands = max(
        (at for at, (result, undone) in enumerate(tries) if result == gate and not undone), default=0
    )
    before = max((at + 1 for at in range(stands) if tries[at][0].status != "passed"), default=0)
    if before:
        fates = Counter(_FATES.get(result.status, "missed") for result, _ in tries[:before])
        fates["since undone"] = sum(undone for _, undone in tries[:before])
        how = ", ".join(f"{count} {fate}" for fate, count in fates.items() if count)
        text = f"{gate.name} was measured {counted(before, 'time')} before it passed ({how})."
    else:
        text = f"{gate.name} passed the first time that it was measured."
    if len(tries) > before + 1:
        text += f" It was measured {counted(len(tries), 'time')} in all."
    if gate.reported and any(not result.reported and result.status != "passed" for result, _ in tries):
        text += " The figure that passed was typed; one computed from data did not pass."
    return Attempts(gate.name, len(tries), before, text)
