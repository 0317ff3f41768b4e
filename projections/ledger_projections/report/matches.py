"""The pages about a league: the ladder, each leader, the funnel and the rulings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import pairwise

from ledger_events.base import AnyEvent, Event
from ledger_events.matches import MatchAdjudicated
from ledger_events.memos import BatchParameters, MemoRatified
from ledger_projections.matches import imports
from ledger_projections.matches.index import landmarks
from ledger_projections.matches.ladder import Duel
from ledger_projections.matches.league import League, league_names, league_of
from ledger_projections.matches.review import unclear_games
from ledger_projections.matches.sheets import sides_text
from ledger_projections.matches.standings import Standing, ratings
from ledger_projections.memos.parameters import in_force
from ledger_projections.recipes import Recipe
from ledger_projections.report import datafiles
from ledger_projections.report.charts import Axis, Chart, day_axis, number_axis
from ledger_projections.report.links import link, page_of
from ledger_projections.report.pages import Page, Part, Piece, Render, count_of
from ledger_projections.state import State
from ledger_projections.trail import Trail

_LEADERS_COMPARED = 5
_SECTION = "League"


@dataclass(frozen=True)
class Leader:
    """`path` is their rating after each duel, starting from the anchor."""

    standing: Standing
    path: Sequence[tuple[date, float]]

    @property
    def page(self) -> str:
        return page_of("leader", self.standing.player)

    def sparkline(self) -> Chart:
        """By duel and on its own scale: it shows the shape of a career."""
        values = [rating for _, rating in self.path]
        chart = Chart("", Axis(0, len(values) - 1), Axis(min(values), max(values)))
        chart.level(values[0])
        chart.line("series-1", enumerate(values))
        return chart


def history_chart(leaders: Sequence[Leader]) -> Chart:
    days, values = zip(*(point for leader in leaders for point in leader.path), strict=True)
    chart = Chart("Rating over time", day_axis(min(days), max(days)), number_axis(values, title="Rating"))
    chart.level(leaders[0].path[0][1])
    # The first is drawn last, so that it lies on top.
    for number, leader in reversed(list(enumerate(leaders, 1))):
        # Where lines cross, the swings within a day are only clutter.
        path = leader.path if len(leaders) == 1 else [leader.path[0], *dict(leader.path).items()]
        chart.line(f"series-{number}", _steps([*path, (max(days), path[-1][1])]))
    return chart


def _steps(path: Sequence[tuple[date, float]]) -> Iterator[tuple[float, float]]:
    """A rating stays as it is until the next duel."""
    for (_, before), (day, after) in pairwise(path):
        yield from ((day.toordinal(), before), (day.toordinal(), after))


def _leaders(known: League, standings: Sequence[Standing]) -> list[Leader]:
    paths: dict[str, list[tuple[date, float]]] = {}
    for duel in known.duels:
        for leader, before, after in duel.moves():
            paths.setdefault(leader, [(duel.played.day, before)]).append((duel.played.day, after))
    # Someone who has only forfeited has no duel.
    return [
        Leader(standing, paths.get(standing.player) or [(standing.last_played, standing.rating)] * 2)
        for standing in standings
    ]


def part(trail: Trail, render: Render) -> Part:
    views, on_batch = render(), partial(_gates, trail)
    if not views:
        return Part(on_batch=on_batch)
    known = league_of(trail.state)
    ladder = ratings(known)
    leaders = _leaders(known, ladder.everyone)
    top = leaders[:_LEADERS_COMPARED]
    shown = {
        "ladder": ladder,
        "leaders": leaders,
        "top": top,
        "top_chart": history_chart(top) if top else None,
        "rules": known.parameters.ladder,
    }
    funnel = {"report": imports.funnel_report(known), "meanings": imports.MEANINGS}
    waiting = [(game, known.game_with_id[game.match_id].first.event) for game in unclear_games(known)]
    rulings = {"view": views["adjudications.md"], "waiting": waiting}
    pages = [
        Page("ladder.html", _SECTION, "Ladder", "ladder.html", shown),
        Page("duels.html", _SECTION, "Duels", "duels.html"),
        Page("funnel.html", _SECTION, "Funnel", "funnel.html", funnel),
        Page("rulings.html", _SECTION, "Rulings", "rulings.html", rulings),
        Page("imports.html", _SECTION, "Imports", "prose.html", {"view": views["imports.md"]}),
        Page("community.html", _SECTION, "Community", "prose.html", {"view": views["community.md"]}),
        *_named_leagues(trail, views),
    ]
    pages = [replace(page, is_tab=True) for page in pages]
    if not landmarks(trail.state, None)[0]:
        pages = [page for page in pages if page.name.startswith("league-")]
        return Part(pages=pages, on_batch=on_batch)
    for leader in leaders:
        own = {"leader": leader, "history": history_chart([leader]), "of": len(leaders)}
        pages.append(Page(leader.page, _SECTION, leader.standing.name, "leader.html", own))
    return Part(
        pages=pages,
        files=dict(_listings(known)),
        figures=[count_of(ladder.duels, "rated duel", "rated duels", link("duels"))],
        concerns=[
            count_of(len(waiting), "game awaits a ruling", "games await a ruling", "rulings.html#waiting")
        ],
        cards=[Piece("ladder-card.html", shown)] if top else [],
        on_batch=on_batch,
    )


def _listings(known: League) -> Iterator[tuple[str, str]]:
    names = known.names.players.names
    duels = (
        {
            "event": duel.played.event,
            "day": duel.played.day.isoformat(),
            "leader": duel.played.leaders,
            "names": tuple(map(names, duel.played.teams)),
            "pages": tuple(page_of("leader", leader) for leader in duel.played.leaders),
            "score": duel.played.score,
            "expected": round(duel.expected, 4),
            "before": tuple(round(rating, 2) for rating in duel.before),
            "after": tuple(round(rating, 2) for rating in duel.after),
            "map": duel.played.map,
            "source": duel.played.source,
            "text": duel.played.match_id or f"{duel.played.sheet}, row {duel.played.row}",
            "item": duel.played.match_id or duel.played.row,
        }
        | _players_in(duel)
        for duel in reversed(known.duels)
    )
    yield datafiles.listing("duels", duels)
    rows = (
        {
            "event": fate.event,
            "sheet": fate.source,
            "row": fate.row,
            "date": fate.cells.date,
            "text": sides_text(fate.cells),
            "map": fate.cells.map,
            "bucket": fate.bucket,
            "reason": fate.reason,
            "players": tuple(player for roster in fate.cells.rosters or () for player in roster),
        }
        for fate in known.funnel.fates
    )
    yield datafiles.listing("rows", rows)


def _players_in(duel: Duel) -> dict[str, object]:
    """Where more than two are rated, a player's page needs their side and their own rating."""
    if len(duel.ratings_after) == 2:
        return {"firsts": 1, "own": None}
    moves = list(duel.moves())
    return {
        "leader": tuple(player for player, _, _ in moves),
        "firsts": len(duel.sides[0]),
        "own": tuple((round(before, 2), round(after, 2)) for _, before, after in moves),
    }


def _named_leagues(trail: Trail, views: dict[str, str]) -> Iterator[Page]:
    for name in league_names(trail.state):
        text = "\n".join(views[f"leagues/{name}/{view}.md"] for view in ("ratings", "adjudications"))
        yield Page(page_of("league", name), _SECTION, name, "prose.html", {"view": text})


def _gates(trail: Trail, recipe: Recipe, events: Sequence[AnyEvent]) -> Piece | None:
    # Read from the events, so that a batch that was undone still shows what it rested on.
    by_rule = [event for event in events if isinstance(event.data, MatchAdjudicated) and event.data.evidence]
    if not by_rule:
        return None
    name = vars(by_rule[0].data)["league"]
    known = league_of(trail.state, name)
    shown = {
        "rulings": by_rule,
        "limits": _limits_at(trail, recipe.commit, name) if trail.history.complete else None,
        "players": known.names.players,
        "now": {ruling.event: ruling for ruling in known.rulings},
    }
    return Piece("gates.html", shown)


def _limits_at(trail: Trail, commit: str, league: str | None) -> BatchParameters:
    """The gates as they were when the commit was made, whatever later memos and undos did to them."""

    def stood(memo: Event[MemoRatified]) -> bool:
        moves = [added for move, added in trail.moves[memo.id] if trail.history.is_ancestor(move, commit)]
        return bool(moves) and moves[-1]

    return in_force(
        State.of(memo for memo in trail.history.events(MemoRatified) if stood(memo)), league
    ).batch
