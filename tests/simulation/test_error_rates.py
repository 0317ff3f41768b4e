"""The analyses on generated data. `benchmarks/analysis_errors.py` does the same with more runs."""

import pytest

from tests.simulation import fairness, meta


def test_meta_rarely_names_a_winner_or_mover_among_coin_flips():
    assert meta.false_findings(meta.PATCH, runs=30, seed=1)["any"] <= 0.05


def test_meta_finds_a_hero_that_wins_60_percent_of_900_games():
    assert meta.planted(meta.SEASON, runs=10, seed=1)["found"] >= 0.9


def test_the_scenarios_of_meta_come_true_about_as_often_as_stated():
    cases, held = meta.scenarios(meta.PATCH, (0, 0.01, 0.02, 0.04), runs=40, seed=1)
    assert held > 0.9
    for _, stated, happened in meta.by_stated_chance(cases, edges=(0, 0.5, 1.01)):
        assert happened == pytest.approx(stated, abs=0.12)


@pytest.mark.parametrize("kind", fairness.FAIR)
def test_fairness_rarely_raises_a_signal_in_a_fair_league(kind):
    assert fairness.raised(fairness.OFFICE, runs=300, seed=1, **fairness.FAIR[kind])["any"] <= 0.05


def test_ratings_that_carry_luck_are_no_signal_however_many_games_there_are():
    assert fairness.raised(fairness.PROFESSIONAL, runs=3, seed=1)["upsets"] == 0


@pytest.mark.parametrize("kind", fairness.PLANTED)
def test_fairness_finds_what_was_planted(kind):
    assert fairness.raised(fairness.PLANTED[kind], runs=10, seed=1)[kind] >= 0.9


def test_the_edge_of_a_side_is_about_as_large_in_later_games_as_stated():
    stated, later = fairness.deciding_games(fairness.OFFICE, runs=200, seed=1)
    assert stated == pytest.approx(later, abs=0.02)
