import statistics as reference
from math import sqrt
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ledger_events.studies import Figure, Gate, Statistic
from ledger_projections.studies.figures import compute
from ledger_projections.studies.selection import Sample
from ledger_projections.studies.statistics import Unmeasurable, fit, ranks, stabilization
from ledger_projections.studies.verdicts import judge, recommend
from tests.studies_support import SIGNAL, STABLE
from tests.support import changed

PAIRS = st.lists(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), min_size=4, max_size=30)


def figure(statistic, **columns):
    sample = Sample(list(columns), range(2, len(columns["x"]) + 2), columns, {})
    return compute("it", Statistic(statistic=statistic, **{name: name for name in columns}), sample)


def judged(gate, **result):
    return judge([Gate(**gate)], {gate["name"]: Figure(name=gate["name"], **result) if result else None})[0]


@given(PAIRS)
def test_pearson_and_rmse_agree_with_the_standard_library(pairs):
    xs, ys = ([value / 8 for value in column] for column in zip(*pairs, strict=True))
    assume(len(set(xs)) > 1 and len(set(ys)) > 1)
    slope, intercept = reference.linear_regression(xs, ys)
    errors = [(y - slope * x - intercept) ** 2 for x, y in zip(xs, ys, strict=True)]
    found = figure("pearson", x=xs, y=ys)
    assert found.value == pytest.approx(reference.correlation(xs, ys), abs=1e-9)
    assert found.rmse == pytest.approx(sqrt(reference.fmean(errors)), abs=1e-9)
    assert abs(found.value) == 1 or -1 <= found.lower <= found.value <= found.upper <= 1
    assert (found.lower is None) == (abs(found.value) == 1)
    assert figure("pearson", x=xs[::-1], y=ys[::-1]) == found


@given(st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3), max_size=6))
def test_any_numbers_give_a_finite_figure_or_a_reason(triples):
    x, y, baseline = ([row[at] for row in triples] for at in range(3))
    for statistic, more in [("pearson", {}), ("spearman", {}), ("rmse_ratio", {"baseline": baseline})]:
        try:
            assert abs(figure(statistic, x=x, y=y, **more).value) < float("inf")
        except Unmeasurable as why:
            assert str(why)


def test_an_r_that_is_exactly_on_the_bar_is_not_lost_to_floating_point():
    xs, ys = [100.1, 100.2, 100.3, 100.4, 100.5], [0.3, 0.1, 0.5, 0.2, 0.4]
    assert reference.correlation(xs, ys) != 0.3
    assert fit(xs, ys).r == 0.3


def test_spearman_shares_tied_ranks_and_has_the_wider_interval():
    assert ranks([10, 30, 20, 30]) == [1, 3.5, 2, 3.5]
    assert figure("spearman", x=[1, 2, 3, 4, 5], y=[1, 8, 27, 64, 1000]).value == 1
    columns = {"x": [1, 2, 3, 4, 5], "y": [2, 1, 4, 3, 5]}
    of_ranks, plain = figure("spearman", **columns), figure("pearson", **columns)
    assert of_ranks.value == plain.value == 0.8
    assert (round(of_ranks.lower, 3), round(plain.lower, 3)) == (-0.457, -0.280)


def test_the_rmse_ratio_compares_both_lines_on_the_same_rows():
    found = figure("rmse_ratio", x=[2, 1, 4, 3, 5, 9], y=[1, 2, 3, 4, 5, 0], baseline=[3, 1, 5, 2, 4, None])
    assert (found.n, found.dropped, found.dropped_rows) == (5, 1, (7,))
    assert (found.rmse, found.baseline_rmse) == pytest.approx((sqrt(2 * 0.36), sqrt(2 * 0.91)))
    assert found.value == pytest.approx(sqrt(0.36 / 0.91))


@pytest.mark.parametrize(
    ("statistic", "columns", "reason"),
    [
        ("pearson", {"x": [1, 2, 3], "y": [1, 3, 2]}, "needs 4 rows with x and y, and has 3"),
        ("pearson", {"x": [None] * 5, "y": [1, 3, 2, 4, 5]}, "has 0 .5 rows with an empty cell"),
        ("spearman", {"x": [1, 2, 3, 4], "y": [0.1] * 4}, "the column y is constant"),
        ("rmse", {"x": [7, 7, 7, 7, 8], "y": [1, 2, 3, 4, None]}, "the column x is constant"),
        ("rmse_ratio", {"x": [1, 3, 2, 4], "y": [1, 2, 3, 4], "baseline": [0.1, 0.2, 0.3, 0.4]}, "exactly"),
    ],
)
def test_data_that_cannot_give_the_statistic_says_why(statistic, columns, reason):
    with pytest.raises(Unmeasurable, match=reason):
        figure(statistic, **columns)


def test_stabilization_is_the_first_size_at_which_the_halves_agree():
    random = Random(3)
    talents = [random.gauss() for _ in range(60)]
    samples = [[talent + random.gauss(0, 3) for _ in range(120 - n)] for n, talent in enumerate(talents)]

    def split_half(size):
        long_enough = [sample[:size] for sample in samples if len(sample) >= size]
        return reference.correlation(*([reference.fmean(s[at::2]) for s in long_enough] for at in (0, 1)))

    expected = next(size for size in range(2, 120, 2) if split_half(size) >= 0.707)
    assert 20 < expected < 60
    assert stabilization(samples, 0.707, 10) == (True, expected, 60)
    assert stabilization(samples, 0.999, 10) == (False, 110, 11)


def test_stabilization_passes_over_a_size_with_no_variation_and_needs_subjects():
    samples = [[0, 0, talent, talent] for talent in range(10)]
    assert stabilization(samples, 0.9, 10) == (True, 4, 10)
    with pytest.raises(Unmeasurable, match="needs 10 subjects with two rows each, and has 9"):
        stabilization(samples[1:], 0.9, 10)


CEILING = changed(SIGNAL, at_least=None, judgment_from=None, below=0.3, judgment_to=0.4)


@pytest.mark.parametrize(
    ("gate", "result", "status", "recommendation"),
    [
        (SIGNAL, {"value": 0.3}, "passed", "PROMOTE"),
        (SIGNAL, {"value": 0.29996}, "judgment", "HUMAN-JUDGMENT-NEEDED"),
        (SIGNAL, {"value": 0.2}, "judgment", "HUMAN-JUDGMENT-NEEDED"),
        (SIGNAL, {"value": 0.19999}, "missed", "REJECT"),
        (SIGNAL, {"value": -0.9}, "missed", "REJECT"),
        (SIGNAL, {}, "unmeasured", "HUMAN-JUDGMENT-NEEDED"),
        (changed(SIGNAL, judgment_from=None), {"value": 0.29}, "missed", "REJECT"),
        (changed(SIGNAL, primary=False), {"value": 0}, "missed", "HUMAN-JUDGMENT-NEEDED"),
        (changed(SIGNAL, at_least=None, above=0.3), {"value": 0.3}, "judgment", "HUMAN-JUDGMENT-NEEDED"),
        (CEILING, {"value": 0}, "passed", "PROMOTE"),
        (CEILING, {"value": 0.3}, "judgment", "HUMAN-JUDGMENT-NEEDED"),
        (CEILING, {"value": 0.41}, "missed", "REJECT"),
        (STABLE, {"value": 200}, "passed", "PROMOTE"),
        (changed(STABLE, primary=True), {"not_reached_by": 200}, "missed", "REJECT"),
        (changed(STABLE, primary=True), {"not_reached_by": 120}, "inconclusive", "HUMAN-JUDGMENT-NEEDED"),
    ],
)
def test_the_recommendation_is_mechanical(gate, result, status, recommendation):
    found = judged(gate, **result)
    assert (found.status, recommend([found])) == (status, recommendation)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.274123, "0.2741"),
        (0.2999612, "0.29996"),
        (0.3000004, "0.3000004"),
        (0.199999, "0.199999"),
        (0.3, "0.3"),
    ],
)
def test_a_figure_is_never_shown_on_the_wrong_side_of_its_bar(value, shown):
    assert judged(SIGNAL, value=value).shown == shown
