"""What the markdown of the built-in analyses refers to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ledger_projections.analyses import steps
from ledger_projections.analyses.brief import Brief, Holdings
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.fairness import advice as fairness_advice
from ledger_projections.analyses.fairness import core as fairness
from ledger_projections.analyses.fairness import gates as fairness_gates
from ledger_projections.analyses.fairness import signals
from ledger_projections.analyses.gates import Gate
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.meta import advice as meta_advice
from ledger_projections.analyses.meta import core as meta
from ledger_projections.analyses.meta import gates as meta_gates
from ledger_projections.memos.parameters import in_force
from ledger_projections.state import State

_SHARED: Mapping[str, Callable[[Brief], Contribution]] = {
    "requirements": steps.requirements,
    "evidence": steps.evidence,
    "knowledge": steps.knowledge,
}


@dataclass(frozen=True)
class Kit:
    """The code behind an analysis. A user's own has the shared steps only."""

    steps: Mapping[str, Callable[[Brief], Contribution]] = field(default_factory=lambda: _SHARED)
    gates: tuple[Gate, ...] = ()
    holdings: Callable[[State, Voice], Holdings] = lambda state, say: Holdings()


KITS = {
    "fairness": Kit(
        {
            **_SHARED,
            "requirements": fairness.requirements,
            "knowledge": fairness.knowledge,
            "core": fairness.core,
            "advice": fairness_advice.advice,
        },
        fairness_gates.GATES,
        signals.holdings,
    ),
    "meta": Kit(
        {
            **_SHARED,
            "requirements": meta.requirements,
            "knowledge": meta.knowledge,
            "core": meta.core,
            "advice": meta_advice.advice,
        },
        meta_gates.GATES,
        lambda state, say: Holdings(in_force(state).meta),
    ),
}
