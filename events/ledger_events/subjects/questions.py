"""Questions: forecasts by several forecasters, and whom to trust."""

from ledger_events.subject import AGENTS, REVIEWERS, DetailedSubject

LOG, LEADERBOARD = "forecasts-log.md", "leaderboard.md"

SUBJECT = DetailedSubject(
    name="questions",
    prefixes=["question"],
    also_reads=["agent.renamed", "agent.merged"],
    events="ledger_events.questions:PAYLOADS",
    projection="ledger_projections.questions.projection:QuestionsProjection",
    views={
        LEADERBOARD: "ledger_projections.questions.page:render",
        LOG: "ledger_projections.questions.log:render",
    },
    tables="ledger_projections.questions.tables:tables",
    pages="ledger_projections.report.questions:part",
    cli={
        AGENTS: {
            "forecast": "ledger.cli.questions:forecast",
            "resolve": "ledger.cli.questions:resolve",
            "withdraw": "ledger.cli.questions:withdraw",
            "questions": "ledger.cli.questions:questions",
        },
        REVIEWERS: {
            "leaderboard": "ledger.cli.leaderboard:leaderboard",
            "compare": "ledger.cli.leaderboard:compare",
        },
    },
    imports={
        "forecasts": "ledger.cli.questions:import_forecasts",
        "resolutions": "ledger.cli.questions:import_resolutions",
    },
    tools="ledger.mcp.questions:tools",
    inputs={"forecast": "ledger.commands.questions.requests:ForecastRequest"},
    reword="ledger.commands.questions.rewording:reword",
    demo="ledger.demo.questions:walk",
)
