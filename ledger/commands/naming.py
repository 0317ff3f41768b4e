"""Resolves a name to one meaning, or refuses with the candidates."""

from ledger.errors import Problem, Refused, did_you_mean
from ledger_projections.history import History
from ledger_projections.lists import abridged
from ledger_projections.lookup import Meaning, meanings
from ledger_projections.recipes import INCOMPLETE

_MAX_CANDIDATES_SHOWN = 8


def resolve(history: History, name: str, commit: str | None = None, field: str = "target") -> Meaning:
    found = meanings(history, name, commit) if name else []
    if len(found) == 1:
        return found[0]
    if found:
        raise ambiguous(name, [f"{meaning.kind} {meaning.id}" for meaning in found], field)
    near = [*history.refs(name[:7])[:500], *history.batches(name[:3])]
    hint = did_you_mean(name, near) or "`ledger log` lists what there is"
    problem = Problem(
        "names no commit, batch, event or id", field, name, hint if history.complete else INCOMPLETE
    )
    raise Refused("not_found", problem)


def ambiguous(name: str, candidates: list[str], field: str) -> Refused:
    shown = "; ".join(abridged(candidates, _MAX_CANDIDATES_SHOWN))
    return Refused("ambiguous_id", Problem(f"could mean {shown}", field, name, "give one of these ids"))
