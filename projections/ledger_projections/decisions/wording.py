"""A decision's texts as they read after corrections. Of two corrections of one text, the later holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ledger_events.base import Event
from ledger_events.codec import utc_text
from ledger_events.decisions import DecisionRecorded, DecisionReworded
from ledger_projections.state import State

REWORDED = "decisions.reworded"  # decision -> its corrections, oldest first

EARLIER = "before correction"
"""Follows the name of a text where its earlier wording is shown."""

_OWN_TEXTS = ("recommendation", "signals_in", "dialectical_synthesis")
_OF_A_FINDING = ("note", "mitigation")


@dataclass(frozen=True)
class Rewording:
    """One correction of a text, with what it read before."""

    field: str
    was: str
    text: str
    reason: str | None
    actor: str
    recorded_at: str
    event_id: str


def texts_of(decision: DecisionRecorded) -> dict[str, str]:
    """What may be corrected, by name. The first finding's texts are `note_1` and `mitigation_1`."""
    findings = enumerate(decision.red_team_findings or (), 1)
    return {
        **{name: getattr(decision, name) for name in _OWN_TEXTS},
        **(vars(decision.variants) if decision.variants else {}),
        **{f"{name}_{n}": getattr(finding, name) for n, finding in findings for name in _OF_A_FINDING},
    }


def rewordings(state: State, decision: Event[DecisionRecorded]) -> list[Rewording]:
    ids = state.tables[REWORDED].get(decision.id)
    if not ids:
        return []
    texts, found = texts_of(decision.data), []
    for event in (state.get(event_id, DecisionReworded) for event_id in ids):
        new, when = event.data, utc_text(event.recorded_at)
        found.append(
            Rewording(new.field, texts[new.field], new.text, new.reason, event.actor, when, event.id)
        )
        texts[new.field] = new.text
    return found


def as_worded(decision: DecisionRecorded, corrections: Sequence[Rewording]) -> DecisionRecorded:
    if not corrections:
        return decision
    texts = texts_of(decision) | {each.field: each.text for each in corrections}
    changed: dict[str, Any] = {name: texts[name] for name in _OWN_TEXTS}
    if variants := decision.variants:
        changed["variants"] = variants.model_copy(update={side: texts[side] for side in vars(variants)})
    if findings := decision.red_team_findings:
        changed["red_team_findings"] = tuple(
            finding.model_copy(update={name: texts[f"{name}_{n}"] for name in _OF_A_FINDING})
            for n, finding in enumerate(findings, 1)
        )
    return decision.model_copy(update=changed)


def current(state: State, decision: Event[DecisionRecorded]) -> DecisionRecorded:
    return as_worded(decision.data, rewordings(state, decision))
