"""The code behind the `fairness` analysis."""

from ledger.analysis.declaration import SHARED_STEPS, Declaration
from ledger.readers import analyses_fairness
from ledger_projections.analyses.fairness import advice, core, gates, signals

DECLARATION = Declaration(
    steps={
        **SHARED_STEPS,
        "requirements": core.requirements,
        "knowledge": core.knowledge,
        "core": core.core,
        "advice": advice.advice,
    },
    gates=gates.GATES,
    read_ledger=signals.read_ledger,
    read_inputs=analyses_fairness.read_inputs,
)
