"""Tiers, counters and changes between patches, from counts of games."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from ledger_events.analysis_parameters import MetaParameters
from ledger_events.base import Model, Text
from ledger_projections.analyses.language import name_key
from ledger_projections.analyses.rates import (
    Figure,
    Interval,
    beyond_chance,
    interval,
    p_value,
    p_value_of_even,
)

HeroTier = Literal["S", "A", "B", "C", "?"]
_TIERS = "SABC?"
Rate = Annotated[Figure, Field(ge=0, le=1)]


class Hero(Model):
    """A hero's record on one patch, in one role if the table has roles. No games, no `win_rate`."""

    name: Text
    role: str | None = None
    games: int = Field(ge=0)
    win_rate: Rate | None = None
    pick_rate: Rate | None = None
    ban_rate: Rate | None = None
    total_games: int | None = None

    @property
    def key(self) -> tuple[str, str]:
        return name_key(self.name), name_key(self.role or "")

    @property
    def label(self) -> str:
        return f"{self.name} ({self.role})" if self.role else self.name

    @property
    def presence(self) -> float | None:
        """The share of games in which it was picked or banned."""
        return None if self.pick_rate is None else min(1.0, self.pick_rate + (self.ban_rate or 0))


class Matchup(Model):
    """`win_rate` is the hero's, against the opponent."""

    hero: Text
    opponent: Text
    role: str | None = None
    games: int = Field(ge=1)
    win_rate: Rate


class HeroStat(Hero):
    """`main_role` is the table's role, or else the one in which the matchups show it most."""

    ci: Interval
    tier: HeroTier
    main_role: str | None = None


class Counter(Model):
    """`win_rate` and `ci` are the counter's; `advantage` is its lead over an even matchup."""

    hero: str
    counter: str
    advantage: Figure
    games: int
    win_rate: Figure
    ci: Interval
    beyond_chance: bool

    @property
    def record(self) -> str:
        wins = round(self.win_rate * self.games)
        return f"{wins}–{self.games - wins}"


class PatchDelta(Model):
    """`p_value` is absent where either patch has too few games to test the win rate."""

    name: str
    direction: Literal["buff", "nerf", "neutral"]
    win_rate_change: Figure | None = None
    pick_rate_change: Figure | None = None
    presence_change: Figure | None = None
    presence_shifted: bool
    win_rate_before: Figure | None = None
    win_rate: Figure | None = None
    presence_before: Figure | None = None
    presence: Figure | None = None
    games_before: int
    games: int
    p_value: Figure | None = None


def _change(before: float | None, now: float | None) -> float | None:
    return None if before is None or now is None else now - before


def _tier(hero: Hero, ci: Interval, rules: MetaParameters) -> HeroTier:
    if hero.win_rate is None or hero.games < rules.min_games:
        return "?"
    if ci.lower > 0.5:
        return "S" if hero.win_rate >= rules.s_min_rate else "A"
    if ci.upper < 0.5:
        return "C"
    return "A" if hero.win_rate >= rules.a_min_rate and ci.lower >= rules.a_min_lower else "B"


def _main_roles(matchups: Sequence[Matchup]) -> dict[str, str]:
    games: dict[tuple[str, str], int] = defaultdict(int)
    for row in matchups:
        for name in (row.hero, row.opponent) if row.role else ():
            games[name_key(name), row.role or ""] += row.games
    return dict(sorted(games, key=lambda key: (games[key], key)))


def hero_stats(
    heroes: Sequence[Hero], rules: MetaParameters, matchups: Sequence[Matchup] = ()
) -> list[HeroStat]:
    """Best first: by tier, then by the low end of the interval."""
    stats, roles = [], _main_roles(matchups)
    for hero in heroes:
        ci = interval((hero.win_rate or 0) * hero.games, hero.games, rules.confidence)
        role = hero.role or roles.get(name_key(hero.name))
        stats.append(HeroStat(**hero.model_dump(), ci=ci, tier=_tier(hero, ci, rules), main_role=role))
    return sorted(stats, key=lambda stat: (_TIERS.index(stat.tier), -stat.ci.lower, stat.key))


def pairings(matchups: Sequence[Matchup], rules: MetaParameters) -> list[Counter]:
    """Each hero's opponents with enough games, surest threat first. A pair listed one way is mirrored."""
    names = {name_key(name): name for row in matchups for name in (row.opponent, row.hero)}
    stated: dict[tuple[str, str], tuple[float, int]] = {}
    for row in matchups:
        pair = name_key(row.hero), name_key(row.opponent)
        wins, games = stated.get(pair, (0.0, 0))
        stated[pair] = wins + round(row.win_rate * row.games, 6), games + row.games
    mirrored = {(second, first): (games - wins, games) for (first, second), (wins, games) in stated.items()}
    judged = {
        pair: (wins, games)
        for pair, (wins, games) in (mirrored | stated).items()
        if games >= rules.min_matchup_games and pair[0] != pair[1]
    }
    # A pair stands here both ways round, and is one test.
    tests = [
        p_value_of_even(wins, games) if (2 * wins, one) > (games, two) else None
        for (one, two), (wins, games) in judged.items()
    ]
    found = [
        Counter(
            hero=names[hero],
            counter=names[opponent],
            advantage=wins / games - 0.5,
            games=games,
            win_rate=wins / games,
            ci=interval(wins, games, rules.confidence),
            beyond_chance=is_real,
        )
        for ((opponent, hero), (wins, games)), is_real in zip(
            judged.items(), beyond_chance(tests, rules.confidence), strict=True
        )
    ]
    return sorted(found, key=lambda counter: (counter.hero, -counter.ci.lower, counter.counter))


def patch_deltas(before: Sequence[Hero], now: Sequence[Hero], rules: MetaParameters) -> list[PatchDelta]:
    """For the heroes in both tables, the least likely by chance first."""
    earlier = {hero.key: hero for hero in before}
    pairs = [(earlier[hero.key], hero) for hero in now if hero.key in earlier]
    p_values = [_win_rate_test(old, new, rules) for old, new in pairs]
    moved = beyond_chance(p_values, rules.confidence)
    shifted = beyond_chance([_presence_test(old, new) for old, new in pairs], rules.confidence)
    deltas = []
    for at, (old, new) in enumerate(pairs):
        change = _change(old.win_rate, new.win_rate)
        deltas.append(
            PatchDelta(
                name=new.label,
                direction="neutral" if not (moved[at] and change) else "buff" if change > 0 else "nerf",
                win_rate_change=change,
                pick_rate_change=_change(old.pick_rate, new.pick_rate),
                presence_change=_change(old.presence, new.presence) if _comparable(old, new) else None,
                presence_shifted=shifted[at],
                win_rate_before=old.win_rate,
                win_rate=new.win_rate,
                presence_before=old.presence if _comparable(old, new) else None,
                presence=new.presence,
                games_before=old.games,
                games=new.games,
                p_value=p_values[at],
            )
        )
    return sorted(deltas, key=lambda delta: (2 if delta.p_value is None else delta.p_value, delta.name))


def _win_rate_test(old: Hero, new: Hero, rules: MetaParameters) -> float | None:
    if old.win_rate is None or new.win_rate is None or min(old.games, new.games) < rules.min_games:
        return None
    return p_value(old.win_rate, old.games, new.win_rate, new.games)


def _comparable(old: Hero, new: Hero) -> bool:
    """A presence with bans cannot be set against one without."""
    return (old.ban_rate is None) == (new.ban_rate is None)


def _all_games(hero: Hero) -> int | None:
    return hero.total_games or (round(hero.games / hero.pick_rate) if hero.pick_rate else None)


def _presence_test(old: Hero, new: Hero) -> float | None:
    before, now = _all_games(old), _all_games(new)
    if old.presence is None or new.presence is None or not (before and now and _comparable(old, new)):
        return None
    return p_value(old.presence, before, new.presence, now)
