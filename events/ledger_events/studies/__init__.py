"""Pre-registered studies: the plan, and each step taken under it."""

from ledger_events.studies.plan import (
    Baseline,
    Diagnostic,
    Gate,
    Plan,
    Reference,
    Sensitivity,
    StudyRegistered,
)
from ledger_events.studies.statistic import Statistic
from ledger_events.studies.steps import (
    Arm,
    DataFile,
    DebtCarried,
    DebtClosed,
    Figure,
    JudgedGate,
    OwnRecords,
    StudyAmended,
    StudyDecided,
    StudyMeasured,
    StudyStep,
)

__all__ = [
    "PAYLOADS",
    "Arm",
    "Baseline",
    "DataFile",
    "DebtCarried",
    "DebtClosed",
    "Diagnostic",
    "Figure",
    "Gate",
    "JudgedGate",
    "OwnRecords",
    "Plan",
    "Reference",
    "Sensitivity",
    "Statistic",
    "StudyAmended",
    "StudyDecided",
    "StudyMeasured",
    "StudyRegistered",
    "StudyStep",
]

PAYLOADS = (StudyRegistered, StudyMeasured, StudyAmended, StudyDecided, DebtCarried, DebtClosed)
