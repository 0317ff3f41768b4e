import contextlib
import csv
import io
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.errors import Refused
from ledger.readers.source import Source, load_source
from ledger.readers.tables import read_table
from tests.support import shared


def table(text, required=("map", "team_one"), optional=(), **options):
    return read_table(Source("f.csv", text.encode()), required, optional, **options)


def rows(text):
    return [(row.number, row["map"], row["team_one"]) for row in table(text).rows]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ('Map,Team One\nHuế,"A, B"\n', 2),
        ("\ufeffMAP;team-one\r\nHuế;A, B\r\n", 2),
        ("Team One\tNote\tMap\rA, B\tx\t Hue\u0302\u0301 \r", 2),
        ('Map, Team One\nHuế, "A, B"', 2),
        ("Map|TeamOne\nHuế|A, B", 2),
        ("sep=;\nMap;Team One\nHuế;A, B", 2),
        ("Results, spring\nMap\n\n;Map;Team One\n;;\n;Huế;A, B\n\n", 6),
        ('"A title\non two lines"\nMap,Team One\nHuế,"A, B",\n', 3),
        ("Map;Team One\nmap;team one\nHuế;A, B", 3),
        ('[{"Map": "Huế", "team one": "A, B", "other": [1]}]', 1),
        ('\n{"map": "Huế", "team_one": " A, B"}\n', 2),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, number):
    assert rows(text) == [(number, "Huế", "A, B")]


def test_a_table_tells_which_columns_it_has():
    found = table("Extra,Arena,Team One,Time\nx,Dune,A", optional=["time", "day"], aliases={"map": ["arena"]})
    assert found.columns == ("map", "team_one", "time")
    assert found.headers == ("Extra", "Arena", "Team One", "Time")
    assert [found.rows[0][column] for column in ("map", "time", "day")] == ["Dune", "", ""]
    assert found.numbers("day") == found.dates("day") == found.durations("day") == [None]


def test_punctuation_counts_when_it_alone_tells_headers_apart():
    assert table("K,K%,#\n1,2,3", ["k%", "k", "#"]).rows[0].cells == {"k%": "2", "k": "1", "#": "3"}


def test_a_single_column_has_no_separator():
    assert table("x\n1,5\n2", ["x"]).numbers("x") == [1.5, 2]


def test_a_title_that_names_a_column_is_not_the_header():
    assert table("Map\nMap,Day\nDune,1", ["map"], ["day"]).rows[0].cells == {"map": "Dune", "day": "1"}


def test_json_rows_keep_what_was_typed():
    found = table('[{"p": 15.10, "n": 1.234}, {"p": true, "n": null}, {"n": "2"}]', ["p", "n"])
    assert [(row.number, row["p"]) for row in found.rows] == [(1, "15.10"), (2, "true"), (3, "")]
    assert found.numbers("n") == [1.234, None, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "no header row"),
        ("Title\nMap;Team 1\na;b", "line 2: team_one: no such column"),
        ("Map,Team One,map\na,b,c", "line 1: map: matches two headers"),
        ("Map,Team One\na,b\na,b,c", "line 3: has 3 cells"),
        ("Map,Team One,Note\na,b, c,\na,b,", "line 2: has 4 cells"),
        ('Map,Team One\na,b\na,"b\nc,d', "line 3: is not valid CSV"),
        ("Map,Team One\na,b\nTeam One,Map\nb,a", "line 3: is a second header"),
        ("Map,Team One\na,#REF!", "line 2: Team One: is an error cell"),
        ('[{"map": "a", "team_one": ["b"]}]', "team_one: must be a single value"),
        ('{"map": "a", "team_one": "b"}\n[2]', "line 2: must hold an object"),
        pytest.param("Map,Team One" + "\n" * 2**21, "1,048,576 lines", id="long"),
        pytest.param("Map,Team One\n" + "," * 2**15, "16,384 columns", id="wide"),
    ],
)
def test_a_fault_is_refused_with_row_and_cause(text, message):
    with pytest.raises(Refused, match=f"^f.csv.*{message}"):
        table(text)


def test_a_misspelt_header_is_suggested():
    with pytest.raises(Refused) as caught:
        table("Map,Teem One\na,b")
    assert caught.value.problems[0].hint == "did you mean 'Teem One'?"


def test_a_real_sheet_is_read_whole():
    sheet = read_table(load_source(shared("league/sheet.csv")), ["date", "time"])
    assert [row.number for row in sheet.rows] == list(range(2, 1289))
    days, lengths = sheet.dates("date"), sheet.durations("time")
    assert None not in days
    assert days[0] == date(2024, 3, 20)
    assert (lengths.count(None), max(filter(None, lengths))) == (349, 11_117)


cells = st.text("ab ,;\t|\"'\n", max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(cells, cells), max_size=4), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_writes_reads_back(records, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("Map", "Team One"), *records])
    assert rows(text.getvalue()) == [(number, *record) for number, record in enumerate(records, 2)]


@given(st.sampled_from(["", "a,b\n", "a;b\n", '{"a":']), st.text('ab,;\t"\r\n 019:.-/%e{}[]', max_size=40))
def test_any_text_gives_a_table_or_a_refusal(start, text):
    for parse in ("numbers", "dates", "durations"):
        with contextlib.suppress(Refused):
            found = table(start + text, ["a"], ["b"])
            assert len(getattr(found, parse)("a")) == len(found.rows)
