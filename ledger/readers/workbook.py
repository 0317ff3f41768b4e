"""Opens an xlsx file within the limits, and picks the worksheet that has the wanted headers."""

import io
import re
import warnings
import zipfile
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.xml.constants import ARC_STYLE, SHEET_MAIN_NS
from openpyxl.xml.functions import fromstring

from ledger.errors import LedgerError, Problem, did_you_mean, invalid
from ledger.readers.cell_formats import formatter
from ledger.readers.cells import Line
from ledger.readers.headers import Header, Wanted
from ledger.readers.source import Source, refusal
from ledger.readers.worksheet import Shared, Worksheet, cell_text

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_PACKING_RATIO = 100
MAX_PARTS = 10_000
_SMALL_BYTES = 2**20
_MAX_SETTINGS_BYTES = 16 * 2**20  # Styles and the like are parsed whole; cells and strings stream.
_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"
_AWAITS_CALCULATION = re.compile(rb'fullCalcOnLoad="(1|true)"')
# Built-in formats for dates in East Asian locales, which openpyxl does not list.
_FORMATS = {**dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"), **BUILTIN_FORMATS}


def read_workbook(source: Source, wanted: Wanted, worksheet: str | None) -> tuple[Header, list[Line]]:
    """The header of the chosen worksheet, and the rows below it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about features that we do not read.
            sheets = _open(source, worksheet)
        header, sheet = _choose(sheets, wanted, source.name)
        return header, sheet.lines_below(header)
    except LedgerError:
        raise
    except Exception as error:  # zipfile, expat and openpyxl raise a dozen kinds for a damaged file.
        reason = f"is not a readable xlsx workbook ({str(error)[:100]})"
        raise refusal(source.name, reason, hint="save it again as .xlsx or CSV") from error


class _BoundedArchive(zipfile.ZipFile):
    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        # Left alone, zipfile inflates a whole part before it cuts it to the size that it declares.
        if (size := self.getinfo(name).file_size) > _MAX_SETTINGS_BYTES:
            raise ValueError(f"{name} is larger than {_MAX_SETTINGS_BYTES >> 20} MiB")
        with self.open(name) as part:
            return part.read(size)


def _archive(source: Source) -> zipfile.ZipFile:
    if source.content.count(b"PK\x01\x02") > MAX_PARTS:
        raise refusal(source.name, f"has more than {MAX_PARTS:,} parts")
    archive = _BoundedArchive(io.BytesIO(source.content))
    parts = archive.infolist()
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise ValueError("it is packed in a way that xlsx does not allow")
    total = sum(part.file_size for part in parts)
    sizes = [(total, len(source.content)), *((part.file_size, part.compress_size) for part in parts)]
    if total > MAX_UNPACKED_BYTES or any(
        unpacked > max(_SMALL_BYTES, MAX_PACKING_RATIO * packed) for unpacked, packed in sizes
    ):
        reason = f"unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB or {MAX_PACKING_RATIO} times its size"
        raise refusal(source.name, reason, hint="save the worksheet as CSV")
    return archive


def _open(source: Source, worksheet: str | None) -> dict[str, Worksheet]:
    """The worksheet of that name, or else all that are visible."""
    archive = _archive(source)
    if "xl/workbook.xml" in archive.namelist() and _STRICT in archive.read("xl/workbook.xml"):
        hint = 'save it as "Excel Workbook (.xlsx)" or as CSV'
        raise refusal(source.name, "is a Strict Open XML workbook, which cannot be read", hint=hint)
    reader: Any = ExcelReader(io.BytesIO(source.content), read_only=True, keep_links=False)
    reader.archive = archive
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    shared = Shared(
        [cell_text(text) for text in reader.shared_strings],
        {str(style): formatter(code, reader.wb.epoch) for style, code in enumerate(_number_formats(archive))},
        reader.wb.epoch,
        bool(_AWAITS_CALCULATION.search(archive.read(reader.parser.workbook_part_name))),
    )
    listed = [
        (cell_text(sheet.name), sheet.state, link.target) for sheet, link in reader.parser.find_sheets()
    ]
    if worksheet is None:
        parts = {title: part for title, state, part in listed if state == "visible"}
    else:
        asked = cell_text(worksheet).casefold()
        parts = {title: part for title, _, part in listed if title.casefold() == asked}
        if not parts:
            titles = [title for title, _, _ in listed]
            hint = did_you_mean(worksheet, titles) or f"the worksheets are {', '.join(map(repr, titles))}"
            raise invalid(Problem("no such worksheet", "--worksheet", worksheet, hint, source.name))
    if len(set(parts.values())) < len(parts):
        raise ValueError("two worksheets share their cells")
    return {title: Worksheet(archive.open(part), shared) for title, part in parts.items()}


def _number_formats(archive: zipfile.ZipFile) -> list[str]:
    """The number format of each cell style."""
    if ARC_STYLE not in archive.namelist():
        return ["General"]
    styles, names = fromstring(archive.read(ARC_STYLE)), {"": SHEET_MAIN_NS}
    codes = _FORMATS | {
        int(custom.attrib["numFmtId"]): custom.attrib["formatCode"]
        for custom in styles.findall("numFmts/numFmt", names)
    }
    used = [int(style.get("numFmtId", 0)) for style in styles.findall("cellXfs/xf", names)]
    return [codes.get(format_id, "General") for format_id in used or [0]]


def _choose(sheets: dict[str, Worksheet], wanted: Wanted, name: str) -> tuple[Header, Worksheet]:
    headers = {
        title: header
        for title, sheet in sheets.items()
        if (header := wanted.best_header(sheet.first_lines()))
    }
    if not headers:
        raise refusal(name, "has no header row")
    matching = [title for title, header in headers.items() if not header.missing]
    if len(matching) > 1:
        reason = f"has several worksheets with these columns: {', '.join(map(repr, matching))}"
        raise refusal(name, f"{reason}; choose one with --worksheet", hint=f"add --worksheet {matching[0]!r}")
    best = max(headers, key=lambda title: headers[title].fit)
    return headers[best], sheets[best]
