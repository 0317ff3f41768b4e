"""Pre-registered studies: the plan, and each step taken under it."""

from ledger_events.studies.plan import Baseline, Diagnostic, Gate, Plan, Reference, Statistic, StudyRegistered
from ledger_events.studies.steps import (
    DataFile,
    DebtCarried,
    DebtClosed,
    Figure,
    JudgedGate,
    StudyAmended,
    StudyDecided,
    StudyMeasured,
    StudyStep,
)

__all__ = [
    "PAYLOADS",
    "Baseline",
    "DataFile",
    "DebtCarried",
    "DebtClosed",
    "Diagnostic",
    "Figure",
    "Gate",
    "JudgedGate",
    "Plan",
    "Reference",
    "Statistic",
    "StudyAmended",
    "StudyDecided",
    "StudyMeasured",
    "StudyRegistered",
    "StudyStep",
]

PAYLOADS = (StudyRegistered, StudyMeasured, StudyAmended, StudyDecided, DebtCarried, DebtClosed)
