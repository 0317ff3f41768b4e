import contextlib
import math
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.errors import Refused
from ledger.readers.source import Source
from ledger.readers.tables import read_table

MARCH_4, APRIL_3 = date(2024, 3, 4), date(2024, 4, 3)


def column(*cells, separator=";"):
    text = "".join(f'id{separator}"{cell}"\n' for cell in ("x", *cells))
    return read_table(Source("f.csv", text.encode()), ["x"])


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1", "", "null", "NA", "n/a", "NaN"], [1, None, None, None, None, None]),
        (["-.5", "+2.", "−3", "1e-3"], [-0.5, 2, -3, 0.001]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "0.250"], [1.234, 0.25]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234,5", "1 234,5", "1\u202f234"], [1234.5, 1234.5, 1234]),
        (["1'234.5", "1,234,567.8"], [1234.5, 1234567.8]),
        (["57,7 %", "7%", "0,5"], [0.577, 0.07, 0.5]),
    ],
)
def test_numbers(cells, numbers):
    assert column(*cells).numbers("x") == numbers


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["7", "1,234"], "could be 1234 or 1.234"),
        (["7", "1.234"], "could be 1.234 or 1234"),
        (["0.5", "0,5"], "'0.5' in row 2"),
        (["85%", "90"], "no percent sign"),
        *[(["1", junk], "not a number") for junk in ("inf", "1e999", "1_0", "1,2,3", "12 34", "2-Jan", ".")],
    ],
)
def test_doubtful_numbers_are_refused(cells, message):
    with pytest.raises(Refused, match=f"f.csv, line 3: x: .*{message}"):
        column(*cells).numbers("x")


def test_a_comma_separated_file_has_decimal_points_unless_it_shows_otherwise():
    assert column("1.234", separator=",").numbers("x") == [1.234]
    with pytest.raises(Refused, match="could be"):
        read_table(Source("f", b'x,y\n1.234,"0,5"'), ["x", "y"]).numbers("x")


@pytest.mark.parametrize(
    "typed",
    [
        *[
            "2024-03-04",
            "2024/3/4",
            "2024. 3. 4.",
            "20240304",
            "2024-03-04T23:30:00.5-05:00",
            "2024-03-04 9:00",
        ],
        *["4 March 2024", "4-Mar-24", "Mar. 4, 2024", "Monday, March 4th, 2024 at 6:30 PM", "4. MAR 2024"],
    ],
)
def test_a_date_that_states_its_order_needs_no_option(typed):
    assert column(typed).dates("x") == column(typed).dates("x", "mdy") == [MARCH_4]


@pytest.mark.parametrize(
    "typed", ["", "soon", "2-1", "13.45.24", "2.30.24", "2024-02-30", "3.4.202", "1.2.0024"]
)
def test_an_unreadable_date_is_none_and_no_evidence(typed):
    assert column("3.20.24", typed).dates("x") == [date(2024, 3, 20), None]


def test_one_date_decides_the_order_for_its_column():
    assert column("03/04/2024", "13/04/2024").dates("x", default_order="mdy")[0] == APRIL_3
    assert column("3.4.24", "3.20.24 18:00").dates("x", default_order="dmy")[0] == MARCH_4
    assert column("03/04/24", "13/04/24").dates("x")[0] == APRIL_3
    assert column("4.4.24", "5.5.99").dates("x") == [date(2024, 4, 4), date(1999, 5, 5)]


def test_an_open_order_takes_the_option_then_the_default():
    assert column("3.4.24").dates("x", "dmy", default_order="mdy") == [APRIL_3]
    assert column("3.4.24").dates("x", default_order="mdy") == [MARCH_4]
    assert column("24-03-04").dates("x", "ymd") == [MARCH_4]


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["2024-01-20", "3.4.24"], {}, "line 3: .*--date-order"),
        (["24-03-04", "24-03-20"], {"default_order": "mdy"}, r"2024-03-04 \(ymd\)"),
        (["3.20.24", "20.3.24"], {"default_order": "mdy"}, "line 3: .*'3.20.24' in row 2"),
        (["3.4.24", "20.3.24", "21.3.24"], {"order": "mdy"}, "line 3: .*not in the order mdy"),
        (["45355"], {}, "day number"),
    ],
)
def test_doubtful_dates_are_refused(cells, options, message):
    with pytest.raises(Refused, match=message):
        column(*cells).dates("x", **options)


def test_a_stray_date_against_the_chosen_order_is_unreadable():
    assert column("3.4.24", "3.20.24", "20.3.24").dates("x", "mdy") == [MARCH_4, date(2024, 3, 20), None]


PADDED = ["25:10:00", "41:41:00", "30:05:00", "18:54:00"]


def test_in_a_column_padded_throughout_each_doubtful_cell_is_named():
    with pytest.raises(Refused) as raised:
        column("01:15:00", *PADDED, "00:45:00").durations("x")
    assert [problem.line for problem in raised.value.problems] == [2, 7]


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["18:54", "4:05", "75:00", "0:18:54", "1:15:00", "1:02.5"], [1134, 245, 4500, 1134, 4500, 62.5]),
        (["", "NA", "18", "18:60", "1:60:00", "18.54", "-1:00"], [None] * 7),
        (["18:54", "25:10:00", "1:15:00", "1:02:07"], [1134, 1510, 4500, 3727]),
        (["3:05:17", "5:00:00"], [11_117, 18_000]),
        ([*PADDED, "04:30:00", "03:05:17", "00:03:35"], [1510, 2501, 1805, 1134, 270, 11_117, 215]),
    ],
)
def test_durations(cells, seconds):
    assert column(*cells).durations("x") == seconds


@pytest.mark.parametrize(
    "cells",
    [["18:54:00"], ["25:10:00", "1:02:07"], ["18:54:00", "12:30"], ["6:54:00 PM"], ["25:10:00", "40:01:02"]],
)
def test_a_length_that_a_spreadsheet_may_have_changed_is_refused(cells):
    with pytest.raises(Refused, match=r"f\.csv, line 2: x"):
        column(*cells).durations("x")


@given(
    st.lists(st.floats(-1e7, 1e7), min_size=1, max_size=4),
    st.integers(0, 4),
    st.sampled_from([",.", ".,", " ,", "'.", ("", "."), ("", ",")]),
)
def test_numbers_are_read_right_or_refused(numbers, places, marks):
    style = str.maketrans({",": marks[0], ".": marks[1]})
    found = column(*(f"{number:,.{places}f}".translate(style) for number in numbers))
    try:
        assert found.numbers("x") == [round(number, places) for number in numbers]
    except Refused:
        assert places in (0, 3)


@given(
    st.lists(st.dates(date(1969, 1, 1), date(2068, 12, 31)), min_size=1, max_size=4),
    st.sampled_from([("dmy", "%d.%m.%y"), ("mdy", "%m.%d.%y"), ("dmy", "%d/%m/%Y"), ("mdy", "%m-%d-%y")]),
)
def test_dates_are_read_right_or_refused(days, style):
    found = column(*(day.strftime(style[1]) for day in days))
    assert found.dates("x", style[0]) == found.dates("x", default_order=style[0]) == days
    with contextlib.suppress(Refused):
        assert found.dates("x") == days


@given(st.lists(st.integers(0, 4 * 3600 - 1), min_size=1, max_size=5))
def test_lengths_saved_again_by_excel_are_read_right_or_refused(lengths):
    def saved(length):
        minutes, seconds = divmod(length, 60)
        if minutes >= 60:
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        return f"{minutes}:{seconds:02}{':00' if minutes >= 24 else ''}"

    try:
        assert column(*map(saved, lengths)).durations("x") == lengths
    except Refused:
        assert min(lengths) >= 24 * 60


@given(st.lists(st.text("0129.,:/- %eE+٣²tmar", max_size=12), max_size=3))
def test_any_cells_give_finite_values_or_a_refusal(cells):
    found = column(*cells)
    for parse in (found.numbers, found.durations, found.dates):
        with contextlib.suppress(Refused):
            assert all(math.isfinite(value) for value in parse("x") if isinstance(value, float))
