"""The tables that an export has of analyses."""

from ledger_events.analyses import AnalysisCompleted
from ledger_events.subject import DetailedSubject
from ledger_projections.export import ORIGIN, ExportTable, Rows, origin
from ledger_projections.trail import Trail


def _analyses(trail: Trail) -> Rows:
    for run in trail.state.events(AnalysisCompleted):
        failed = [gate.id for gate in run.data.gates if gate.status == "failed"]
        written = {"actor": run.actor, "recorded_at": run.recorded_at}
        yield {**vars(run.data), "failed_gates": failed, **written, **origin(trail, run.id)}


def tables(_subject: DetailedSubject) -> dict[str, ExportTable]:
    return {
        "analyses": ExportTable(
            _analyses,
            "analysis_id analysis query verdict degradation_level:int failed_gates:json audience language"
            f" decision_id actor recorded_at {ORIGIN}",
        ),
    }
