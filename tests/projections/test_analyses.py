"""The arithmetic of the analyses, against figures worked out by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger_events.analyses import KnowledgeAdded
from ledger_events.analysis_parameters import FairnessParameters, MetaParameters
from ledger_projections.analyses import conditions
from ledger_projections.analyses.fairness.scorecard import score
from ledger_projections.analyses.fairness.tournament import Tournament
from ledger_projections.analyses.knowledge import search
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.meta.builds import Build, build_rankings
from ledger_projections.analyses.meta.heroes import Hero, Matchup, hero_stats, pairings, patch_deltas
from ledger_projections.analyses.rates import beyond_chance

RULES = MetaParameters()


def hero(wins, games, name="Anvil"):
    return Hero(name=name, games=games, win_rate=wins / games if games else None)


@pytest.mark.parametrize(
    ("wins", "games", "tier"),
    [
        (0, 0, "?"),
        (29, 29, "?"),
        (560, 1000, "S"),
        (5150, 10000, "A"),
        (77, 139, "A"),
        (18, 30, "B"),
        (28, 79, "C"),
    ],
)
def test_a_tier_respects_the_interval(wins, games, tier):
    assert hero_stats([hero(wins, games)], RULES)[0].tier == tier


@given(st.integers(1, 5000), st.floats(0, 1))
def test_no_tier_claims_more_than_its_interval(games, share):
    [stat] = hero_stats([hero(round(share * games), games)], RULES)
    assert stat.ci.lower - 1e-12 <= stat.win_rate <= stat.ci.upper + 1e-12
    assert {"S": stat.ci.lower > 0.5, "C": stat.ci.upper < 0.5}.get(stat.tier, True)


def test_a_buff_or_nerf_is_beyond_chance():
    before = [hero(500, 1000, name) for name in "ABC"] + [hero(2, 10, "D")]
    now = [hero(600, 1000, "A"), hero(400, 1000, "B"), hero(520, 1000, "C"), hero(9, 10, "D")]
    found = {d.name: (d.direction, round(d.win_rate_change, 4)) for d in patch_deltas(before, now, RULES)}
    assert found == {"A": ("buff", 0.1), "B": ("nerf", -0.1), "C": ("neutral", 0.02), "D": ("neutral", 0.7)}


def test_what_is_a_buff_alone_can_be_luck_among_twenty():
    others = [hero(500, 1000, f"h{n}") for n in range(19)]
    before, now = [hero(500, 1000)], [hero(550, 1000)]
    assert patch_deltas(before, now, RULES)[0].direction == "buff"
    assert patch_deltas(before + others, now + others, RULES)[0].direction == "neutral"


@pytest.mark.parametrize(
    ("p_values", "expected"),
    [
        # Holm's limits for three tests are 0.05 / 3, 0.05 / 2 and 0.05. Bonferroni's are all 0.05 / 3.
        ([0.04, 0.01, 0.02], [True, True, True]),
        ([0.04, 0.01, 0.03], [False, True, False]),
        ([0.02, 0.02, 0.02], [False, False, False]),
        ([0.04, None, 0.02], [True, False, True]),
    ],
)
def test_each_finding_eases_the_limit_for_the_next_until_one_fails(p_values, expected):
    assert beyond_chance(p_values, 0.95) == expected


def test_a_matchup_counts_once_whether_listed_one_way_or_both():
    one = Matchup(hero="Anvil", opponent="Briar", games=20, win_rate=0.25)
    other = Matchup(hero="Briar", opponent="Anvil", games=20, win_rate=0.75)
    found = pairings([one], RULES)
    assert found == pairings([one, other], RULES)
    assert (found[0].hero, found[0].counter, found[0].advantage, found[0].games) == (
        "Anvil",
        "Briar",
        0.25,
        20,
    )
    assert found[0].beyond_chance


@pytest.mark.parametrize(
    ("wins", "games", "others", "is_real"), [(5, 5, 0, False), (16, 20, 0, True), (16, 20, 9, False)]
)
def test_a_counter_is_beyond_chance_only_if_it_stands_out_among_the_pairs(wins, games, others, is_real):
    even = [Matchup(hero="Briar", opponent=f"h{n}", games=20, win_rate=0.5) for n in range(others)]
    found = pairings(
        [Matchup(hero="Briar", opponent="Anvil", games=games, win_rate=wins / games), *even], RULES
    )
    assert [each.counter for each in found if each.beyond_chance] == ["Briar"] * is_real


def test_a_shift_in_picks_is_seen_without_a_total_of_games():
    before, now = ([Hero(name="A", games=n, win_rate=0.5, pick_rate=n / 1000)] for n in (100, 300))
    assert patch_deltas(before, now, RULES)[0].presence_shifted


def test_builds_are_ranked_against_the_reference_target():
    stats = {"attack_damage": 200, "attack_speed": 2, "health": 2000}
    glass = Build(
        name="Glass",
        **stats,
        crit_chance=0.5,
        crit_multiplier=2,
        armor_penetration=50,
        ability_dps=150,
        synergy=1,
    )
    tank = Build(name="Tank", **stats, armor=100, magic_resist=100, synergy=0.5)
    assert [tuple(ranking.model_dump().values()) for ranking in build_rankings([tank, glass], RULES)] == [
        ("Glass", None, 500, 2000, 5, 1, 0.85),
        ("Tank", None, 200, 4000, 12.5, 0.5, 0.6),
    ]
    unrated = tank.model_copy(update={"synergy": None})
    assert [ranking.composite for ranking in build_rankings([unrated, glass], RULES)] == [0.8125, 0.625]


def test_what_is_unstated_is_unavailable_and_not_zero():
    stated = Tournament.model_validate(
        {"format": "Single-Elimination", "rules": {"published": "yes", "frozen": "no"}}
    )
    card = score(stated, FairnessParameters(), Voice("en"))
    assert {each.name: each.score for each in card.dimensions if each.score is not None} == {
        "format": 40,
        "rules": 50,
    }
    assert card.overall == round((40 * 2 + 50 * 1.5) / 3.5, 1)
    assert all(point.reason for each in card.dimensions for point in each.points)
    assert card.overall + sum(gain for gain, _ in card.shortfalls()) == pytest.approx(100, abs=0.1)


def test_a_search_ignores_case_and_accents_and_prefers_rare_words():
    texts = ["Tướng đỡ đòn mạnh", "Kai'Sa is a strong pick", "A strong start", "Strong winds"]
    known = [
        KnowledgeAdded(entry_id=f"kb-{n:010}", title="Note", text=t, source="s", tier=3)
        for n, t in enumerate(texts)
    ]
    assert [hit.entry.text for hit in search(known, "TUONG do don")] == texts[:1]
    assert search(known, "strong kaisa")[0].entry.text == texts[1]
    assert search(known, "is the") == search([], "strong") == []


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("inputs.rows", True),
        ("not inputs.absent", True),
        ("inputs.rows >= 3", False),
        ("language == vi and inputs.rows == 2", True),
        ("language == 'a and b'", False),
        ("inputs.absent < 3", False),
        ("language.__class__", False),
    ],
)
def test_conditions(condition, holds):
    assert conditions.holds(condition, {"language": "vi", "inputs": {"rows": [1, 2]}}) is holds


@given(st.text("abnot d.=<!'\"1[", max_size=20))
def test_any_text_is_a_condition_or_is_refused_in_words(text):
    try:
        assert conditions.holds(text, {"a": {"b": [1]}}) in (True, False)
    except ValueError as error:
        assert "must be like" in str(error)
