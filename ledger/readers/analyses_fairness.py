"""Reads the input of the `fairness` analysis: how a tournament is run."""

from collections.abc import Mapping

from ledger.commands.analyses import RunRequest
from ledger.readers.analyses import Given
from ledger.readers.documents import read_model
from ledger_projections.analyses.brief import Input
from ledger_projections.analyses.fairness.tournament import Tournament


def read_inputs(given: Mapping[str, Given], request: RunRequest) -> dict[str, Input]:
    if not (tournament := given.get("tournament")):
        return {}
    return {"tournament": Input(tournament.digest, read_model(Tournament, tournament.source))}
