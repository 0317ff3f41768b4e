import contextlib
import io
import zipfile
from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.utils.datetime import MAC_EPOCH

from ledger.errors import Refused
from ledger.readers.source import Source
from ledger.readers.tables import read_table


def workbook(*cells):
    """A column `X` beside a filled one. A cell is a value, or a value and its number format."""
    book = Workbook()
    book.active.append(["X", "Other"])
    for number, cell in enumerate(cells, 2):
        value, number_format = cell if isinstance(cell, tuple) else (cell, None)
        book.active.append([value, "filled"])
        if number_format:
            book.active.cell(number, 1).number_format = number_format
    return book


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def edited(content, *changes):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            for before, after in changes:
                part = part.replace(before, after)
            new.writestr(name, part)
    return packed.getvalue()


def read(book, **options):
    return read_table(Source("f", book if isinstance(book, bytes) else saved(book)), ["x"], **options)


def texts(book, **options):
    return [row["x"] for row in read(book, **options).rows]


def test_a_cell_is_the_text_that_it_shows():
    shown = [
        (" e\u0301_x000D_\nb ", "é\nb"),
        (None, ""),
        (True, "TRUE"),
        (7, "7"),
        (0.1 + 0.2, "0.3"),
        ((15.1, "0.00"), "15.10"),
        ((0.125, "0.00"), "0.13"),
        ((7, "000"), "007"),
        ((0.855, "0.0%"), "85.5%"),
        ((3, '0 "days"'), "3"),
        (date(2024, 3, 4), "2024-03-04"),
        (datetime.fromisoformat("2024-03-04 18:30"), "2024-03-04 18:30:00"),
        ((date(2024, 2, 1), "d-mmm"), "1-Feb"),
        ((date(2024, 3, 1), "mmm-yy"), "Mar-2024"),
    ]
    assert texts(workbook(*(cell for cell, _ in shown))) == [text for _, text in shown]


def test_numbers_are_the_stored_ones_whatever_their_format():
    assert read(workbook(0.001, (0.125, "0.0"), (0.85, "0%"), "0,5")).numbers("x") == [
        0.001,
        0.125,
        0.85,
        0.5,
    ]


def test_a_score_that_became_a_date_is_not_a_number():
    with pytest.raises(Refused, match="line 2: X: is stored as a date"):
        read(workbook((date(2024, 2, 1), "d-mmm"))).numbers("x")


@pytest.mark.parametrize("setting", [{}, {"epoch": MAC_EPOCH}, {"iso_dates": True}])
def test_real_dates_need_no_order(setting):
    book = workbook((date(2024, 3, 4), "dd/mm/yy"), date(2024, 3, 20), "3.21.24")
    for name, value in setting.items():
        setattr(book, name, value)
    assert read(book).dates("x") == [date(2024, 3, 4), date(2024, 3, 20), date(2024, 3, 21)]


def test_dates_that_a_spreadsheet_converted_by_half_are_refused():
    with pytest.raises(Refused, match="line 2: X: may have had its day and month swapped"):
        read(workbook(date(2024, 3, 4), "13/04/2024")).dates("x")


def test_lengths_are_what_was_typed():
    cells = [
        (time(18, 54), "h:mm"),
        (timedelta(hours=25, minutes=10), "[h]:mm:ss"),
        (time(1, 15), "h:mm:ss"),
        (time(0, 18, 54), "mm:ss"),
        (time(1, 2, 7), "mm:ss"),
        (timedelta(minutes=75), "[mm]:ss"),
        "4:05",
    ]
    assert read(workbook(*cells)).durations("x") == [1134, 1510, 4500, 1134, 3727, 4500, 245]


@pytest.mark.parametrize(
    "cells",
    [
        [(time(18, 54), "h:mm:ss")],
        [(time(18, 54), "mm:ss")],
        [(time(0, 18), "h:mm"), (time(0, 18, 54), "h:mm")],
    ],
)
def test_lengths_that_could_be_hours_or_minutes_are_refused(cells):
    with pytest.raises(Refused, match="line 2: X: could be"):
        read(workbook(*cells)).durations("x")


def test_errors_and_uncalculated_formulas_matter_only_in_a_used_column():
    for cell, cause in [("#DIV/0!", "error cell"), ("=1+1", "never calculated")]:
        with pytest.raises(Refused, match=f"line 3: X: .*{cause}"):
            read(workbook(1, cell))
        book = workbook(1)
        book.active["B2"] = cell
        assert texts(book) == ["1"]


def formula(kind, result):
    return b'<c r="A2"><f>1+1</f><v /></c>', b'<c r="A2" t="%s"><f>1+1</f><v>%s</v></c>' % (kind, result)


def test_a_calculated_formula_is_its_result():
    content, calculated = saved(workbook("=1+1")), (b'fullCalcOnLoad="1"', b"")
    assert texts(edited(content, formula(b"n", b"0"), calculated)) == ["0"]
    assert texts(edited(content, formula(b"str", b""), calculated)) == [""]
    with pytest.raises(Refused, match="never calculated"):
        read(edited(content, formula(b"n", b"0")))


def test_rows_keep_their_numbers_and_share_a_merged_cell():
    book = workbook("a", None, None)
    book.active.insert_rows(1, 2)
    book.active["A1"] = "Results"
    book.active.merge_cells("A4:A5")
    assert [(row.number, row["x"]) for row in read(book).rows] == [(4, "a"), (5, "a"), (6, "")]


def test_the_worksheet_is_the_visible_one_with_the_headers():
    book = workbook("first")
    book.create_sheet("Notes", 0).append(["Read me"])
    book.create_sheet("Empty")
    old = book.copy_worksheet(book["Sheet"])
    old.title, old["A2"] = "Old", "second"
    with pytest.raises(Refused, match=r"'Sheet', 'Old'.*--worksheet"):
        read(book)
    with pytest.raises(Refused, match="--worksheet: no such worksheet"):
        read(book, worksheet="New")
    old.sheet_state = "hidden"
    assert texts(book) == ["first"]
    assert texts(book, worksheet="old") == ["second"]


def test_a_long_sheet_is_read_past_the_size_that_it_declares():
    content = edited(saved(workbook(*range(1500))), (b'ref="A1:B1501"', b'ref="A1"'))
    assert read(content).numbers("x") == list(range(1500))


def test_zip_bombs_and_xml_entities_are_refused():
    content = saved(workbook(1))
    with pytest.raises(Refused, match="100 times its size"):
        read(edited(content, (b"<sheetData>", b"<sheetData>" + b" " * 2**22)))
    for root in (b"<worksheet ", b"<styleSheet ", b"<workbook "):
        with pytest.raises(Refused, match="not a readable xlsx"):
            read(edited(content, (root, b'<!DOCTYPE a [<!ENTITY a "a">]>' + root)))


def test_other_binary_files_are_named_for_what_they_are():
    with pytest.raises(Refused, match=r"old \.xls"):
        read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
    with pytest.raises(Refused, match="not a readable xlsx"):
        read(saved(workbook(1))[:-40])


SAMPLE = saved(workbook(1.5, "a", date(2024, 3, 4), (time(18, 54), "h:mm"), (2, "0.00")))


@given(
    st.sampled_from([b">1.5<", b">45355<", b">0.7875<", b">2<", b'"A3"', b'"n"', b'"2"', b'"yyyy-mm-dd"']),
    st.sampled_from([b"", b"-1", b"1e308", b"nan", b"s", b"d", b"e", b"9999999", b"<"]),
)
def test_a_damaged_workbook_gives_a_table_or_a_refusal(before, inside):
    content = edited(SAMPLE, (before, before[:1] + inside + before[-1:]))
    with contextlib.suppress(Refused):
        table = read(content)
        assert len(table.durations("x")) == len(table.dates("x")) == len(table.rows)


def test_shared_strings_are_read_as_excel_writes_them():
    kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listing = b'<Override PartName="/xl/strings.xml" ContentType="%s"/></Types>' % kind
    content = io.BytesIO(edited(saved(workbook(1)), (b'"n"', b'"s"'), (b"</Types>", listing)))
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr(
            "xl/strings.xml",
            '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
            "<si><t>unused</t></si><si><r><t>Old </t></r><r><t>Dune</t></r></si></sst>",
        )
    assert texts(content.getvalue()) == ["Old Dune"]
