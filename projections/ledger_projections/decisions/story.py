"""One decision and what became of it, as `ledger show` tells it."""

from collections.abc import Iterator

from ledger_projections.decisions import records
from ledger_projections.decisions.records import Decision
from ledger_projections.markdown import one_line
from ledger_projections.projection import DayOf, Story
from ledger_projections.state import State


def story(state: State, name: str, resolve: DayOf | None = None) -> Story | None:
    found = records.candidates(state, name)
    if len(found) != 1:
        return None
    decision = records.describe(state, found[0], resolve)
    facts = [*_facts(decision), ("imported from", found[0].data.imported_from)]
    lines = [f"{label}: {value}" for label, value in facts if value is not None]
    heading = f"{decision.decision_id}: {decision.recommendation}"
    return Story("decision", decision, [*map(one_line, [heading, *lines])])


def _facts(decision: Decision) -> Iterator[tuple[str, object]]:
    variants, findings = decision.variants, decision.red_team_findings
    yield "decided", f"{decision.timestamp_iso8601} by {decision.emitted_by}"
    yield "recorded late", decision.recorded_at if decision.recorded_late else None
    yield "confidence", decision.confidence
    yield "signals", decision.signals_in
    yield from [("variants", variants)] if isinstance(variants, str) else variants.items()
    yield "synthesis", decision.dialectical_synthesis
    for risk in () if isinstance(findings, str) else findings:
        size = f"{risk['score']} (severity {risk['severity']}, likelihood {risk['likelihood']})"
        yield f"risk {size}", f"{risk['note']}; mitigation: {risk['mitigation']}"
    yield from ((f"extra {name}", value) for name, value in decision.extra.items())
    moved = decision.due_on and str(decision.due_on) != decision.will_verify_on
    yield "verify on", decision.will_verify_on + (f", due {decision.due_on}" if moved else "")
    yield "outcome", f"{decision.outcome} ({decision.outcome_recorded_on})" if decision.outcome else "open"
    yield "variant that was right", decision.variant_that_was_right
    yield "evidence", decision.evidence
    yield "lesson", decision.lesson
