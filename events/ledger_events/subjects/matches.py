"""Matches: games, the rulings on them, and ratings."""

from ledger_events.subject import OPERATORS, REVIEWERS, DetailedSubject

SUBJECT = DetailedSubject(
    name="matches",
    prefixes=["match"],
    also_reads=["memos"],
    events="ledger_events.matches:PAYLOADS",
    projection="ledger_projections.matches.projection:MatchesProjection",
    views={
        "imports.md": "ledger_projections.matches.imports:render",
        "ratings.md": "ledger_projections.matches.ratings_page:render",
        "community.md": "ledger_projections.matches.community:render",
        "adjudications.md": "ledger_projections.matches.adjudications:render",
        "leagues/": "ledger_projections.matches.named:render",
    },
    tables="ledger_projections.matches.tables:tables",
    pages="ledger_projections.report.matches.pages:part",
    cli={
        REVIEWERS: {
            "ratings": "ledger.cli.ratings:ratings",
            "predict": "ledger.cli.ratings:predict",
            "backtest": "ledger.cli.ratings:backtest",
            "games": "ledger.cli.games:games",
            "leagues": "ledger.cli.ratings:leagues",
            "funnel": "ledger.cli.matches:funnel",
        },
        OPERATORS: {
            "game": "ledger.cli.games:game",
            "dispute": "ledger.cli.games:dispute",
            "alias": "ledger.cli.matches:alias",
            "adjudicate": "ledger.cli.adjudicate:adjudicate",
        },
    },
    imports={
        "identities": "ledger.cli.matches:import_identities",
        "matches": "ledger.cli.matches:import_matches",
        "sheet": "ledger.cli.matches:import_sheet",
    },
    tools="ledger.mcp.matches:tools",
    demo="ledger.demo.matches:walk",
)
