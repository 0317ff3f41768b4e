"""Decisions: recommendations with their debate, and how they turned out."""

from ledger_events.subject import AGENTS, OPERATORS, REVIEWERS, DetailedSubject

LOG, SCOREBOARD, REVIEW = "decisions-log.md", "variant-scoreboard.md", "calibration-review.md"

SUBJECT = DetailedSubject(
    name="decisions",
    prefixes=["decision", "agent"],
    is_in_every_ledger=True,
    events="ledger_events.decisions:PAYLOADS",
    projection="ledger_projections.decisions.projection:DecisionsProjection",
    views={
        LOG: "ledger_projections.decisions.log:render",
        SCOREBOARD: "ledger_projections.decisions.scoreboard:render",
        REVIEW: "ledger_projections.decisions.review:render",
    },
    tables="ledger_projections.decisions.tables:tables",
    pages="ledger_projections.report.decisions:part",
    cli={
        AGENTS: {
            "submit": "ledger.cli.decisions:submit",
            "append": "ledger.cli.decisions:append",
            "calibrate": "ledger.cli.decisions:calibrate",
            "postpone": "ledger.cli.decisions:postpone",
            "correct": "ledger.cli.correct:correct",
            "due": "ledger.cli.decisions:due",
            "decisions": "ledger.cli.decisions:decisions",
            "brief": "ledger.cli.agents:brief",
        },
        REVIEWERS: {"scoreboard": "ledger.cli.decisions:scoreboard"},
        OPERATORS: {"agent": "ledger.cli.roster:agent", "flag": "ledger.cli.decisions:flag"},
    },
    imports={"decisions": "ledger.cli.decisions:import_decisions"},
    tools="ledger.mcp.decisions:tools",
    inputs={
        "append": "ledger.commands.decisions.schemas:of_append",
        "calibrate": "ledger.commands.decisions.schemas:of_calibrate",
    },
    reword="ledger.commands.decisions.rewording:reword",
    demo="ledger.demo.decisions:walk",
)
