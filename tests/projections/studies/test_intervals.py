from math import log, sqrt
from random import Random
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks import study_intervals as simulation
from ledger_events.studies import Figure, Gate, Statistic
from ledger_events.studies.statistic import Kind
from ledger_projections.studies.figures import compute
from ledger_projections.studies.selection import Sample
from ledger_projections.studies.statistics import Unmeasurable
from ledger_projections.studies.verdicts import judge

GROUPS = {"group": "group", "treatment": "new", "control": "old"}


def figure(statistic, labels=None, settings=None, **columns):
    wanted = Statistic(statistic=statistic, **{name: name for name in columns}, **settings or {})
    return compute("it", wanted, Sample([], range(2, len(columns["x"]) + 2), columns, labels or {}))


def of_groups(statistic, new, old):
    return figure(statistic, {"group": ["new"] * len(new) + ["old"] * len(old)}, GROUPS, x=[*new, *old])


def ends(found):
    return pytest.approx((found.lower, found.upper), abs=1e-7)


def test_means_agree_with_scipy():
    random = Random(5)
    new, old = ([random.gauss(center, spread) for _ in range(12)] for center, spread in [(3, 4), (1, 1)])
    assert stats.ttest_1samp(new, 0).confidence_interval() == ends(figure("mean", x=new))
    assert stats.ttest_rel(new, old).confidence_interval() == ends(
        figure("paired_difference", x=new, baseline=old)
    )
    welch = stats.ttest_ind(new, old[:7], equal_var=False)
    assert welch.confidence_interval() == ends(of_groups("difference", new, old[:7]))


@pytest.mark.parametrize("successes", [0, 3, 10])
def test_a_proportion_has_wilsons_interval_even_at_its_ends(successes):
    found = figure("proportion", x=[1] * successes + [0] * (10 - successes))
    assert stats.binomtest(successes, 10).proportion_ci(method="wilson") == ends(found)


def test_errors_are_those_of_the_prediction_as_it_stands():
    odds, won = [0.9, 0.2, 0.6, 0.5], [1, 0, 0, 0.5]
    assert figure("brier", x=odds, y=won).value == 0.1025
    assert figure("mae", x=odds, y=won).value == 0.225
    assert figure("log_loss", x=odds, y=won).value == pytest.approx(-log(0.9 * 0.8 * 0.4 * 0.5) / 4)
    opposite = [0.1, 0.8, 0.4, 0.5]
    assert figure("rmse", x=odds, y=won).value == figure("rmse", x=opposite, y=won).value
    both = {"x": odds, "y": won, "baseline": opposite}
    assert figure("plain_error_ratio", **both).value == pytest.approx(sqrt(0.1025 / 0.4025))
    assert figure("plain_error_difference", **both).value == pytest.approx(sqrt(0.1025) - sqrt(0.4025))
    assert figure("brier_difference", **both).value == -0.3


@pytest.mark.parametrize(
    ("statistic", "columns"),
    [
        ("pearson", {"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]}),
        ("pearson", {"x": [1, 2, 3, 4], "y": [0.3333333, 0.6666667, 1, 1.3333333]}),
        ("spearman", {"x": [1, 2, 3, 4], "y": [9, 7, 2, 1]}),
        ("mean", {"x": [3, 3, 3, 3]}),
        ("paired_difference", {"x": [0.1 + 0.2, 0.4, 0.5, 0.6], "baseline": [0.2, 0.3, 0.4, 0.5]}),
        ("brier_difference", {"x": [0.99] * 20, "y": [1] * 20, "baseline": [0.9, 0.91] * 10}),
        ("log_loss_ratio", {"x": [0.99] * 20, "y": [1] * 20, "baseline": [0.9, 0.91] * 10}),
    ],
)
def test_rows_that_show_no_spread_give_no_interval(statistic, columns):
    found = figure(statistic, **columns)
    assert (found.lower, found.upper) == (None, None) and "no interval" in found.caveats[0]


def test_a_narrow_interval_is_not_shown_as_a_point():
    gate = Gate(name="it", statistic="pearson", x="x", y="y", above=0.5)
    shown = judge([gate], {"it": Figure(name="it", value=0.99998, lower=0.99996, upper=0.99999)})[0]
    assert shown.shown_interval == "0.99996 to 1"


def test_rows_of_one_unit_count_once():
    users = {"user": list("aaaabcd")}
    found = figure("mean", users, {"unit": "user"}, x=[10, 10, 10, 30, 1, 2, 2])
    assert (found.value, found.n) == (5, 4)


def test_a_long_table_is_paired_by_its_key_and_not_by_its_order():
    labels = {"group": ["new"] * 5 + ["old"] * 4, "id": list("abcde" + "dcba")}
    found = figure("paired_difference", labels, {**GROUPS, "pair": "id"}, x=[2, 4, 6, 9, 99, 8, 4, 3, 1])
    assert (found.value, found.n) == (1.25, 4)
    assert (found.lower, found.upper) == ends(figure("mean", x=[1, 1, 2, 1]))
    assert "left out for being in only one group: 1 value of id" in found.caveats
    with pytest.raises(Unmeasurable, match="is in both groups"):
        figure("difference", labels, {**GROUPS, "unit": "id"}, x=range(9))


NUMBERS = st.one_of(
    st.sampled_from([0, 1, 0.5]), st.floats(0, 1), st.floats(allow_nan=False, allow_infinity=False)
)


@given(
    st.one_of(
        *(
            st.lists(st.tuples(NUMBERS, y, NUMBERS), min_size=8, max_size=10)
            for y in (NUMBERS, st.integers(0, 1))
        )
    )
)
def test_any_numbers_give_a_figure_inside_its_interval_or_a_reason(triples):
    x, y, baseline = zip(*triples, strict=True)
    for kind in sorted({*get_args(Kind)} - {"stabilization", "reported"}):
        columns = {"x": x} if kind.startswith(("mean", "prop", "paired")) else {"x": x, "y": y}
        if kind.endswith(("_difference", "_ratio")):
            columns["baseline"] = baseline
        try:
            found = (
                of_groups(kind, x, baseline) if kind in ("difference", "ratio") else figure(kind, **columns)
            )
        except Unmeasurable as why:
            assert str(why)
        else:
            assert found.lower is None or found.lower <= found.value <= found.upper


@pytest.mark.parametrize("name", [name for name in simulation.CASES if "log" not in name])
def test_an_interval_holds_the_truth_about_as_often_as_it_says(name):
    assert 0.89 <= simulation.coverage(simulation.CASES[name], n=60, runs=150) <= 0.99


@pytest.mark.parametrize("name", simulation.PLANNED)
def test_the_effect_stated_at_registration_is_found_four_times_in_five(name):
    assert 0.72 <= simulation.passes(name, n=80, runs=200, with_effect=True) <= 0.88


BOUNDED = {"name": "it", "statistic": "mean", "x": "x", "at_least": 0, "bound": "lower"}


@pytest.mark.parametrize(
    ("more", "result", "status"),
    [
        ({}, (0, 1, 2), "passed"),
        ({}, (-0.1, 1, 2), "inconclusive"),
        ({}, (-2, -1, 0), "inconclusive"),
        ({}, (-3, -2, -1), "missed"),
        ({}, (None, 5, None), "inconclusive"),
        ({"judgment_from": -1}, (-3, -2, -1), "judgment"),
        ({"min_n": 50}, (1, 2, 3), "passed"),
        ({"min_n": 51}, (1, 2, 3), "inconclusive"),
        ({"at_least": None, "below": 0, "bound": "upper"}, (-2, -1, 0), "inconclusive"),
        ({"at_least": None, "below": 0, "bound": "upper"}, (0, 1, 2), "missed"),
        ({"bound": None}, (-0.1, 1, 2), "passed"),
    ],
)
def test_a_bound_decides_only_when_the_whole_interval_is_on_one_side(more, result, status):
    found = Figure(name="it", n=50, **dict(zip(("lower", "value", "upper"), result, strict=True)))
    assert judge([Gate(**{**BOUNDED, **more})], {"it": found})[0].status == status
