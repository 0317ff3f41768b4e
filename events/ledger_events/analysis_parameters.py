"""The thresholds and weights of the built-in analyses. Only a memo changes them."""

from typing import Annotated

from pydantic import Field

from ledger_events.base import Model, Number, Whole

Share = Annotated[Number, Field(ge=0, le=1)]
Level = Annotated[Number, Field(ge=0.5, le=0.9999)]
Count = Annotated[Whole, Field(ge=1, le=1_000_000)]
Weight = Annotated[Number, Field(gt=0, le=1000)]
Stat = Annotated[Number, Field(ge=0, le=1_000_000)]
Score = Annotated[Number, Field(ge=0, le=100)]


class MetaParameters(Model):
    """Of the `meta` analysis."""

    confidence: Level = 0.95
    min_games: Count = 30
    min_rated_heroes: Count = 3
    min_matchup_games: Count = 5
    min_presence: Share = 0.25
    s_min_rate: Share = 0.53
    a_min_rate: Share = 0.52
    a_min_lower: Share = 0.45
    prior_games: Count = 100
    clear_edge_rate: Level = 0.55
    target_health: Count = 2500
    target_armor: Stat = 100.0
    target_magic_resist: Stat = 50.0
    physical_share: Share = 0.5
    crit_multiplier: Weight = 1.75
    dps_weight: Weight = 0.5
    hp_weight: Weight = 0.3
    synergy_weight: Weight = 0.2


class FairnessParameters(Model):
    """Of the `fairness` analysis."""

    confidence: Level = 0.95
    min_games: Count = 30
    max_ruled_share: Share = 0.1
    min_stated_share: Share = 0.4
    fair_score: Score = 75.0
    unfair_score: Score = 50.0
    max_winner_share: Share = 0.6
    max_dispute_hours: Count = 72
    format_weight: Weight = 2.0
    integrity_weight: Weight = 2.0
    rules_weight: Weight = 1.5
    disputes_weight: Weight = 1.5
    incentives_weight: Weight = 1.0
    inclusion_weight: Weight = 1.0
    accessibility_weight: Weight = 1.0
