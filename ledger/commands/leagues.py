"""The name of a league, as matches and memos take it."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ledger.errors import Problem, Refused, did_you_mean, invalid
from ledger_events.leagues import LEAGUE_PATTERN
from ledger_projections.matches.index import league_names
from ledger_projections.memos.parameters import LATEST_MEMO
from ledger_projections.state import State

DEFAULT = "default"
_FORM = "must be up to 40 letters a-z, digits, - and _, starting with a letter or digit"


def _stored_name(name: Any) -> str | None:
    if name is None or (plain := str(name).strip().lower()) == DEFAULT:
        return None
    if not re.fullmatch(LEAGUE_PATTERN, plain):
        raise ValueError(_FORM)
    return plain


def is_unset(value: Any) -> bool:
    """For a field that is newer than its request: leaving it out keeps the digests of stored requests."""
    return value is None


LeagueField = Annotated[
    str | None,
    BeforeValidator(_stored_name),
    Field(exclude_if=is_unset, description="A named league; without it, the default one."),
]


def checked_league(name: str | None) -> str | None:
    """As it is stored: in lower case, and None for the default league."""
    try:
        return _stored_name(name)
    except ValueError:
        raise invalid(Problem(_FORM, "league", name, "write it as in table-tennis")) from None


def known_leagues(state: State) -> list[str]:
    """The named ones that have a game, a name or a memo."""
    return sorted({*league_names(state), *(name for name, _ in state.tables[LATEST_MEMO].items() if name)})


def existing_league(state: State, name: str | None) -> str | None:
    name, known = checked_league(name), known_leagues(state)
    if name is None or name in known:
        return name
    hint = did_you_mean(name, known) or f"the leagues are {', '.join([DEFAULT, *known])}"
    raise Refused("not_found", Problem("is not a league of this ledger", "league", name, hint))


def new_league_warnings(state: State, name: str | None) -> list[str]:
    """For a write that is about to start a league, in case the name is mistyped."""
    known = known_leagues(state)
    if name is None or name in known or not (hint := did_you_mean(name, known)):
        return []
    return [f'this starts the new league "{name}"; {hint}']
