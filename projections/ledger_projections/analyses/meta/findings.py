"""The figures of the `meta` analysis, which its core step computes and its advice step reads."""

import re

from pydantic import ConfigDict

from ledger_events import unicode14
from ledger_events.analysis_parameters import MetaParameters
from ledger_events.base import Model
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.language import name_key
from ledger_projections.analyses.meta import heroes
from ledger_projections.analyses.meta.builds import BuildRanking, build_rankings
from ledger_projections.analyses.meta.heroes import Counter, HeroStat, PatchDelta

TOP, CONTESTED, BANS = 5, 10, 3


class Leader(Model):
    """One of the top five, with how many opponents it has met often enough to judge."""

    name: str
    matchups: int


class Findings(Model):
    model_config = ConfigDict(extra="ignore")

    parameters: MetaParameters = MetaParameters()
    patch: str | None = None
    before_patch: str | None = None
    hero_stats: tuple[HeroStat, ...] = ()
    top_five: tuple[Leader, ...] = ()
    counters: tuple[Counter, ...] = ()
    patch_deltas: tuple[PatchDelta, ...] = ()
    build_rankings: tuple[BuildRanking, ...] = ()

    @property
    def rated(self) -> list[HeroStat]:
        return [stat for stat in self.hero_stats if stat.tier != "?"]

    @property
    def contested(self) -> list[HeroStat]:
        """Most often picked or banned first."""
        often = (s for s in self.hero_stats if s.presence and s.presence >= self.parameters.min_presence)
        return sorted(often, key=lambda stat: -(stat.presence or 0))

    def in_tier(self, *tiers: str) -> list[HeroStat]:
        return [stat for stat in self.hero_stats if stat.tier in tiers]

    @property
    def picks(self) -> list[HeroStat]:
        """Those that a plan recommends."""
        return self.in_tier("S", "A")[:TOP]

    def named_in(self, query: str) -> list[HeroStat]:
        words = [name_key(word) for word in re.findall(r"\w+", unicode14.masked(query))]
        phrases = {"".join(words[at : at + size]) for at in range(len(words)) for size in (1, 2, 3)}
        return [stat for stat in self.hero_stats if name_key(stat.name) in phrases]

    def counters_of(self, hero: HeroStat) -> list[Counter]:
        return [counter for counter in self.counters if name_key(counter.hero) == name_key(hero.name)]


def compute(brief: Brief) -> Findings:
    rules: MetaParameters = brief.from_ledger.parameters
    now, before, matchups, builds = (
        brief.value(name) or () for name in ("heroes", "before", "matchups", "builds")
    )
    stats, pairings = heroes.hero_stats(now, rules, matchups), heroes.pairings(matchups, rules)
    met = [name_key(pairing.hero) for pairing in pairings]
    top = [stat for stat in stats if stat.tier != "?"][:TOP]
    return Findings(
        parameters=rules,
        patch=brief.patch("heroes"),
        before_patch=brief.patch("before"),
        hero_stats=tuple(stats),
        top_five=tuple(Leader(name=stat.label, matchups=met.count(name_key(stat.name))) for stat in top),
        counters=tuple(pairing for pairing in pairings if pairing.advantage > 0),
        patch_deltas=tuple(heroes.patch_deltas(before, now, rules)),
        build_rankings=tuple(build_rankings(builds, rules)),
    )
