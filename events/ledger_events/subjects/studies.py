"""Studies: gates that are fixed before the data is seen."""

from ledger_events.subject import AGENTS, DetailedSubject

SUBJECT = DetailedSubject(
    name="studies",
    prefixes=["study"],
    events="ledger_events.studies:PAYLOADS",
    projection="ledger_projections.studies.projection:StudiesProjection",
    views={"studies/": "ledger_projections.studies.summary:render_all"},
    tables="ledger_projections.studies.tables:tables",
    pages="ledger_projections.report.studies:part",
    cli={AGENTS: {"study": "ledger.cli.studies:study"}},
    tools="ledger.mcp.studies:tools",
    inputs={"study": "ledger.commands.studies.requests:StudyRequest"},
    demo="ledger.demo.studies:walk",
)
