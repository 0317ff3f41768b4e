"""Renders `adjudications.md`, and tells one game's story."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ledger_events.memos import MemoRatified
from ledger_projections.lists import bullets
from ledger_projections.markdown import counted, inline, page, table
from ledger_projections.matches.games import WINS, Game, Result
from ledger_projections.matches.gates import unclear_pairs
from ledger_projections.matches.ladder import why_unrated
from ledger_projections.matches.league import League, league_of
from ledger_projections.matches.review import GameCard, card, irregularities, unclear_games
from ledger_projections.matches.rulings import FLAGS, Ruling
from ledger_projections.projection import Story
from ledger_projections.state import State

BY_RULE = "The review was by rule: no person looked at these games one by one."


@dataclass(frozen=True)
class GameStory:
    """`recorded` is what the recordings know, and `result` what counts."""

    game: GameCard
    recordings: tuple[str, ...]
    recorded: Result | None
    result: Result | None
    not_rated_because: str | None
    rulings: tuple[Ruling, ...]


def verdict_text(league: League, ruling: Ruling) -> str:
    return f"{league.names.players.name(ruling.winner)} won" if ruling.winner else ruling.verdict


def render(state: State) -> str:
    league = league_of(state)
    batches: dict[str | None, list[Ruling]] = {}
    for ruling in league.rulings:
        if ruling.evidence:
            batches.setdefault(ruling.batch, []).append(ruling)
    by_hand = [ruling for ruling in league.rulings if not ruling.evidence]
    oddities = bullets(oddity.text for oddity in irregularities(league))
    return page(
        "# Adjudications",
        f"Standing rulings: {len(league.rulings)}. "
        f"Unclear games that a ruling would put on the ladder: {len(unclear_games(league))}.",
        oddities and f"## For review\n\n{oddities}",
        *(part for batch, rulings in batches.items() for part in _batch(state, league, batch, rulings)),
        *_skipped(league),
        *_by_hand(league, by_hand),
    )


def _standing(ruling: Ruling) -> str:
    flagged = f"flagged: {', '.join(ruling.flags)}" if ruling.flags else None
    return flagged or ("holds" if ruling.holds else "replaced")


def _batch(state: State, league: League, batch: str | None, rulings: Sequence[Ruling]) -> Iterator[str]:
    cited = [(ruling, ruling.evidence) for ruling in rulings if ruling.evidence]
    first = cited[0][1]
    memo = state.find(first.memo, MemoRatified)
    rule = f"{memo.data.memo_id if memo else 'a memo that was undone'} (event {first.memo})"
    yield f"## Batch {inline(batch or 'without an id')}"
    yield (
        f'{counted(len(rulings), "ruling")} from sheet "{inline(first.source)}" (event {first.sheet}), under '
        f"{rule}, applied by {inline(rulings[0].ruled_by)}. The sheet agreed with "
        f"{first.trust_agree} of {first.trust_pairs} recordings that know their winner. {BY_RULE}"
    )
    yield "Jaccard is the share of all players that both the row and the recording name."
    yield table(
        ["Match", "Ruling", "Row", "Jaccard", "Time gap (s)", "Standing", "Event"],
        (
            (
                r.match_id,
                verdict_text(league, r),
                e.row.row,
                e.jaccard,
                e.duration_diff_sec,
                _standing(r),
                r.event,
            )
            for r, e in cited
        ),
    )


def _skipped(league: League) -> Iterator[str]:
    if skipped := [pair for pair in unclear_pairs(league).values() if pair.failed_gates]:
        yield "## Skipped by the gates"
        yield "These unclear games pair with a row, but a batch leaves them for a person to rule on."
        yield table(
            ["Match", "Sheet", "Row", "Failed gates"],
            ((pair.match_id, pair.source, pair.row, pair.failures) for pair in skipped),
        )


def _by_hand(league: League, rulings: Sequence[Ruling]) -> Iterator[str]:
    if rulings:
        yield "## Ruled one by one"
        yield table(
            ["Match", "Ruling", "By", "Note", "Batch", "Standing", "Event"],
            (
                (r.match_id, _with_overrule(league, r), r.ruled_by, r.note, r.batch, _standing(r), r.event)
                for r in rulings
            ),
        )


def _with_overrule(league: League, ruling: Ruling) -> str:
    return verdict_text(league, ruling) + (", overruling the recording" if ruling.overrule else "")


def story(league: League, game: Game) -> Story:
    details = GameStory(
        game=card(league, game, unclear_pairs(league).get(game)),
        recordings=tuple(each.recording.match_id for each in game.recordings),
        recorded=game.recorded,
        result=league.result(game),
        not_rated_because=why_unrated(game, league.ruling_on.get(game), league.parameters.ladder),
        rulings=league.rulings_on(game),
    )
    lines = [*details.game.lines(), f"{counted(len(game.recordings), 'recording')}: {_told(game.recorded)}"]
    for ruling in details.rulings:
        lines.append(f"ruled by {ruling.ruled_by}: {_with_overrule(league, ruling)} ({ruling.note})")
        lines += [f"  flagged: {FLAGS[flag]}" for flag in ruling.flags]
    why = details.not_rated_because
    return Story(
        "match", details, [*lines, f"not rated: {why}" if why else f"rated: {_told(details.result)}"]
    )


def _told(result: Result | None) -> str:
    return f"{result} won" if result in WINS else result or "unclear"
