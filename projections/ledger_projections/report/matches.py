"""The pages about a league: the ladder, each leader, the funnel and the rulings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from ledger_projections.matches import imports
from ledger_projections.matches.league import League, league
from ledger_projections.matches.review import unclear_games
from ledger_projections.matches.standings import Standing, ratings
from ledger_projections.report import datafiles
from ledger_projections.report.charts import Axis, Chart, day_axis, number_axis
from ledger_projections.report.links import link, page_of
from ledger_projections.report.pages import Page, Part, count_of
from ledger_projections.report.trail import Trail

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
        for leader, before, after in zip(duel.bout.leaders, duel.before, duel.after, strict=True):
            paths.setdefault(leader, [(duel.bout.day, before)]).append((duel.bout.day, after))
    return [Leader(standing, paths[standing.player]) for standing in standings]


def matches_part(trail: Trail, views: Mapping[str, str]) -> Part:
    if not views:
        return Part()
    known = trail.state.derive(league)
    ladder = ratings(known)
    leaders = _leaders(known, ladder.ratings)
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
    ]
    for leader in leaders:
        own = {"leader": leader, "history": history_chart([leader]), "of": len(leaders)}
        pages.append(Page(leader.page, _SECTION, leader.standing.name, "leader.html", own))
    return Part(
        pages=pages,
        files=dict(datafiles.league_listings(known)),
        figures=[count_of(ladder.duels, "rated duel", "rated duels", link("duels"))],
        concerns=[
            count_of(len(waiting), "game awaits a ruling", "games await a ruling", "rulings.html#waiting")
        ],
        overview=shown,
    )
