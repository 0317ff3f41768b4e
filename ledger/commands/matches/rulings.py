"""Rules on one game."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from ledger.commands.command import by_first_event, decider
from ledger.commands.matches.lookups import game_named
from ledger.commands.transaction import Outcome, Receipt, Transaction, digest
from ledger.errors import Problem, Refused, invalid
from ledger_events.base import AnyEvent, Model, Text
from ledger_events.matches import MatchAdjudicated, Name, Verdict
from ledger_projections.matches.games import WINS, Game
from ledger_projections.matches.ladder import why_unrated
from ledger_projections.matches.league import League, league
from ledger_projections.matches.standings import Move, moves

Call = Literal["team1", "team2", "draw", "cancelled", "unknown"]


class RulingRequest(Model):
    """`review` is the batch id of a review, in which only a game that is still unclear can be ruled on."""

    match_id: Name
    call: Call
    note: Text
    overrule: bool = False
    review: Annotated[str, Field(pattern="^review-[a-z0-9-]{1,60}$")] | None = None


@dataclass(frozen=True, kw_only=True)
class RulingReceipt(Receipt):
    """`winner` is the winning leader as the recording names them, and `winner_name` the name shown."""

    match_id: str
    verdict: Verdict
    winner: str | None
    winner_name: str | None
    event: str
    batch: str | None
    not_rated_because: str | None = None
    moves: tuple[Move, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.match_id}: {f'{self.winner_name} won' if self.winner else self.verdict}"


def _ruled_before(tx: Transaction, event: AnyEvent) -> RulingReceipt:
    said = event.data.model_dump(include={"match_id", "verdict", "winner"})
    said["winner_name"] = _shown(tx.state.derive(league), said["winner"])
    return RulingReceipt(**tx.repeat_of(event), **said, event=event.id, batch=event.batch)


@decider(request=partial(digest, "match.adjudicate"), replay=by_first_event(_ruled_before))
def adjudicate(tx: Transaction, wanted: RulingRequest) -> Outcome[RulingReceipt]:
    before = tx.state.derive(league)
    game = game_named(before, wanted.match_id)
    held = before.ruling_on.get(game)
    if held and (holder := tx.state.get(held.event, MatchAdjudicated)).request == tx.request:
        return Outcome(_ruled_before(tx, holder))
    _check_open(before, game, wanted)
    verdict: Verdict = "win" if wanted.call == "team1" or wanted.call == "team2" else wanted.call
    payload = MatchAdjudicated(
        match_id=wanted.match_id,
        verdict=verdict,
        winner=_leader(before, game, wanted) if verdict == "win" else None,
        note=wanted.note,
        overrule=game.recorded is not None,
        replaces=tuple(ruling.event for ruling in before.rulings_on(game)),
    )
    event = tx.record(payload, batch=wanted.review)
    after = tx.state.derive(league)
    game = after.game_with_id[wanted.match_id]
    reply = RulingReceipt(
        status="adjudicated",
        match_id=payload.match_id,
        verdict=verdict,
        winner=payload.winner,
        winner_name=_shown(after, payload.winner),
        event=event.id,
        batch=event.batch,
        not_rated_because=why_unrated(game, after.ruling_on[game], after.parameters.ladder),
        moves=moves(before, after),
    )
    overruled = [f"Overrules the recording, which says {game.recorded}."] if payload.overrule else []
    return Outcome(reply, f"adjudicate {reply.text}", [wanted.note, *overruled])


def _shown(known: League, leader: str | None) -> str | None:
    players = known.names.players
    return players.name(players.key_of_id(leader)) if leader else None


def _check_open(known: League, game: Game, wanted: RulingRequest) -> None:
    if wanted.review and not known.is_unclear(game):
        reason = "was settled since the review began"
        hint = f"see `ledger show {wanted.match_id}`"
        raise Refused("already_settled", Problem(reason, "match_id", wanted.match_id, hint))
    if game.recorded and not wanted.overrule:
        winner = game.leaders[WINS.index(game.recorded)] if game.recorded in WINS else None
        result = f"{known.names.players.name(winner)} won" if winner else game.recorded
        reason = f"has a result in its recording ({result})"
        hint = "add --overrule to set that result aside"
        raise Refused("known_result", Problem(reason, "match_id", wanted.match_id, hint))


def _leader(known: League, game: Game, wanted: RulingRequest) -> str:
    """Teams are numbered as in the recording that was named, which a twin may do the other way round."""
    recording = next(each.recording for each in game.recordings if each.recording.match_id == wanted.match_id)
    leader = recording.teams[wanted.call == "team2"].leader
    if leader is None or not game.won_by(known.names.players.key_of_id(leader)):
        hint = "import the recording again with its leaders, or rule draw, cancelled or unknown"
        raise invalid(
            Problem("that team has no known leader to name as the winner", "call", wanted.call, hint)
        )
    return leader
