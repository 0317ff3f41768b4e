"""What differs between two leagues in rulings, funnel, ratings and ranks."""

from collections.abc import Iterator

from ledger_projections.matches.adjudications import verdict_text
from ledger_projections.matches.league import League
from ledger_projections.matches.standings import moves
from ledger_projections.projection import Change


def changes(before: League, after: League) -> list[Change]:
    return [*_totals(before, after), *_rulings(before, after), *_ladder(before, after)]


def _totals(before: League, after: League) -> Iterator[Change]:
    old, new = ({"games": len(each.games), "duels": len(each.duels)} for each in (before, after))
    for name in old:
        if old[name] != new[name]:
            yield Change("league", name, old[name], new[name], f"{name}: {old[name]} -> {new[name]}")
    old, new = before.funnel.counts(), after.funnel.counts()
    for name in old:
        if old[name] != new[name]:
            yield Change("funnel", name, old[name], new[name], f"rows in {name}: {old[name]} -> {new[name]}")


def _rulings(before: League, after: League) -> Iterator[Change]:
    old, new = (
        {game.match_id: verdict_text(each, ruling) for game, ruling in each.ruling_on.items()}
        for each in (before, after)
    )
    for match_id in sorted(old | new):
        was, now = old.get(match_id), new.get(match_id)
        if was != now:
            text = f"ruling on {match_id}: {was or 'none'} -> {now or 'none'}"
            yield Change("ruling", match_id, was, now, text)


def _ladder(before: League, after: League) -> Iterator[Change]:
    for move in moves(before, after):
        if move.before != move.after:
            was, now = ("unrated" if value is None else f"{value:.2f}" for value in (move.before, move.after))
            yield Change(
                "rating", move.player, move.before, move.after, f"rating of {move.name}: {was} -> {now}"
            )
        if move.rank_before and move.rank_after and move.rank_before != move.rank_after:
            text = f"rank of {move.name}: {move.rank_before} -> {move.rank_after}"
            yield Change("rank", move.player, move.rank_before, move.rank_after, text)
