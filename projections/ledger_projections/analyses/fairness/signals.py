"""What the ledger's own matches show. A signal is a reason to look, never an accusation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal

from ledger_events.analyses import Evidence
from ledger_events.analysis_parameters import FairnessParameters
from ledger_events.base import Model
from ledger_projections.analyses.brief import LedgerData
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.rates import Figure, Interval, interval
from ledger_projections.matches.ladder import Duel
from ledger_projections.matches.league import League, league
from ledger_projections.state import State

MATCHES = "matches"
Kind = Literal["side", "faction", "upsets", "ruled", "participant_rulings"]


class Signal(Model):
    """`count` of `games`, set against a `benchmark`. `predicted` is the rate that the ratings expected."""

    kind: Kind
    name: str | None = None
    status: Literal["look", "clear", "too few games"]
    count: int
    games: int
    rate: Figure | None = None
    ci: Interval
    benchmark: Figure
    predicted: Figure | None = None
    matches: tuple[str, ...] = ()


def read_ledger(state: State, say: Voice) -> LedgerData:
    played = state.derive(league)
    rules = played.parameters.fairness
    if not (played.duels or played.ruling_on):
        return LedgerData(rules, ())
    return LedgerData(rules, tuple(_signals(played, rules)), tuple(_sources(played, say)))


def _signals(played: League, rules: FairnessParameters) -> Iterator[Signal]:
    decided = [duel for duel in played.duels if duel.played.score != 0.5]
    yield _advantage("side", None, [(duel, 0) for duel in decided], rules.confidence, rules)
    by_faction: dict[str, list[tuple[Duel, int]]] = {}
    for duel in decided:
        one, two = duel.played.factions
        if one and two and one != two:
            by_faction.setdefault(one, []).append((duel, 0))
            by_faction.setdefault(two, []).append((duel, 1))
    for faction, sides in sorted(by_faction.items()):
        # Bonferroni: the more factions, the likelier that one looks strong by luck.
        confidence = round(1 - (1 - rules.confidence) / len(by_faction), 6)
        yield _advantage("faction", faction, sides, confidence, rules)
    yield _upsets(played, rules)
    ruled = sum(duel.played.source == "adjudication" for duel in played.duels)
    yield _excess("ruled", ruled, len(played.duels), rules.max_ruled_share, rules)
    yield _participant_rulings(played, rules)


def _rate(count: int, games: int) -> float | None:
    return count / games if games else None


def _advantage(
    kind: Kind,
    name: str | None,
    sides: Sequence[tuple[Duel, int]],
    confidence: float,
    rules: FairnessParameters,
) -> Signal:
    wins, games = sum(duel.played.score != side for duel, side in sides), len(sides)
    ci = interval(wins, games, confidence)
    chances = [1 - duel.expected if side else duel.expected for duel, side in sides]
    return Signal(
        kind=kind,
        name=name,
        status="too few games"
        if games < rules.min_games
        else "clear"
        if ci.lower <= 0.5 <= ci.upper
        else "look",
        count=wins,
        games=games,
        rate=_rate(wins, games),
        ci=ci,
        benchmark=0.5,
        predicted=fmean(chances) if chances else None,
    )


def _excess(kind: Kind, count: int, games: int, benchmark: float, rules: FairnessParameters) -> Signal:
    ci = interval(count, games, rules.confidence)
    return Signal(
        kind=kind,
        status="too few games" if games < rules.min_games else "look" if ci.lower > benchmark else "clear",
        count=count,
        games=games,
        rate=_rate(count, games),
        ci=ci,
        benchmark=benchmark,
    )


def _upsets(played: League, rules: FairnessParameters) -> Signal:
    """Only between leaders whose ratings had settled: a newcomer's win surprises nobody."""
    earlier: Counter[str] = Counter()
    judged = []
    for duel in played.duels:
        settled = all(
            earlier[leader] >= played.parameters.ladder.settle_games for leader in duel.played.leaders
        )
        if settled and 0.5 not in (duel.played.score, duel.expected):
            judged.append(duel)
        earlier.update(duel.played.leaders)
    upsets = sum((duel.expected > 0.5) != (duel.played.score == 1) for duel in judged)
    expected = fmean(min(duel.expected, 1 - duel.expected) for duel in judged) if judged else 0.5
    return _excess("upsets", upsets, len(judged), expected, rules)


def _participant_rulings(played: League, rules: FairnessParameters) -> Signal:
    """One is enough: this is a count of facts, not a sample."""
    own = tuple(
        game.match_id
        for game, ruling in played.ruling_on.items()
        if played.names.players.find(ruling.ruled_by)
        in {*game.leaders, *game.first.members[0], *game.first.members[1]}
    )
    signal = _excess("participant_rulings", len(own), len(played.ruling_on), 0, rules)
    status = "look" if own else "clear" if played.ruling_on else "too few games"
    return signal.model_copy(update={"status": status, "matches": own})


def _sources(played: League, say: Voice) -> Iterator[Evidence]:
    """Recordings are first-hand; a sheet is counted by hand. Each is dated by its last game."""
    kinds: dict[tuple[int, str], list[Duel]] = {}
    recordings = say("the ledger's recordings and rulings", "các bản ghi và phán quyết trong sổ cái")
    for duel in played.duels:
        sheet = duel.played.sheet
        name = say(f'the ledger\'s sheet "{sheet}"', f'bảng kết quả "{sheet}" trong sổ cái')
        kinds.setdefault((2, name) if sheet else (1, recordings), []).append(duel)
    if played.ruling_on:
        kinds.setdefault((1, recordings), [])
    for (tier, name), duels in sorted(kinds.items()):
        days = [duel.played.day for duel in duels] or [game.day for game in played.ruling_on]
        relevance = say(
            f"{len(duels)} rated games since {min(days)}", f"{len(duels)} trận được tính từ {min(days)}"
        )
        yield Evidence(
            id="S",
            source=name,
            tier=tier,
            date=max(days),
            relevance=relevance,
            origin="ledger",
            inputs=(MATCHES,),
        )
