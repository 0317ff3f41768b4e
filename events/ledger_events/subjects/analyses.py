"""Analyses: gated runs, and the knowledge that they draw on."""

from ledger_events.subject import AGENTS, DetailedSubject

SUBJECT = DetailedSubject(
    name="analyses",
    prefixes=["analysis", "knowledge"],
    events="ledger_events.analyses:PAYLOADS",
    projection="ledger_projections.analyses.projection:AnalysesProjection",
    views={"analyses/": "ledger_projections.analyses.projection:render_all"},
    tables="ledger_projections.analyses.tables:tables",
    pages="ledger_projections.report.analyses:part",
    cli={
        AGENTS: {
            "analyze": "ledger.cli.analyses:analyze",
            "analyses": "ledger.cli.analyses:analyses",
            "knowledge": "ledger.cli.analyses:knowledge",
        }
    },
    tools="ledger.mcp.analyses:tools",
    inputs={"knowledge": "ledger.commands.analyses:KnowledgeRequest"},
    demo="ledger.demo.analyses:walk",
)
