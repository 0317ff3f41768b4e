"""Reads a sheet of results: in the club's layout, or in any other through a mapping of its columns."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from ledger.errors import Problem, Refused, did_you_mean, invalid
from ledger.readers.date_column import DateOrder
from ledger.readers.documents import read_document
from ledger.readers.headers import header_key
from ledger.readers.matches import provenance
from ledger.readers.source import Source, refusal
from ledger.readers.tables import FileTable, Row, read_table
from ledger.validation import validate
from ledger_events.base import Model, Text
from ledger_events.matches import SheetImported, SheetRow

_CLUB_REQUIRED = {"date": "Date", "commanders": "Commanders", "winner": "Winner"}
_CLUB_CHECKED = {"map": "Map", "duration": "Time", "roster_a": "Team One", "roster_b": "Team Two"}
_CLUB_EXTRAS = {"factions": "Factions", "stragglers": "Straggler 1", "more_stragglers": "Straggler 2"}
_CLUB_ALIASES = {
    "Time": ["Duration"],
    "Team One": ["Team 1"],
    "Team Two": ["Team 2"],
    "Straggler 1": ["Straggler", "Stragglers"],
}
_BETWEEN_NAMES = re.compile(r"[,;\n，、；]")
_BLANKS = ("", "-", "–", "—")


class Columns(Model):
    """The header of each column that a sheet has."""

    date: Text
    side_a: Text
    side_b: Text
    winner: Text | None = None
    score_a: Text | None = None
    score_b: Text | None = None
    map: Text | None = None
    duration: Text | None = None
    roster_a: Text | None = None
    roster_b: Text | None = None
    faction_a: Text | None = None
    faction_b: Text | None = None


def read_columns(given: Source | Mapping[str, str]) -> dict[str, str]:
    file, raw = (given.name, read_document(given)) if isinstance(given, Source) else (None, given)
    headers: dict[str, str] = validate(Columns, raw, file=file).model_dump(exclude_none=True)
    for stem in ("score", "roster", "faction"):
        for one, other in ((f"{stem}_a", f"{stem}_b"), (f"{stem}_b", f"{stem}_a")):
            if one in headers and other not in headers:
                raise invalid(Problem(f"is required beside {one}", other, file=file))
    if ("winner" in headers) == ("score_a" in headers):
        raise invalid(Problem("give either winner, or score_a and score_b", "winner", file=file))
    roles: dict[str, str] = {}
    for role, header in headers.items():
        # A list of winners and losers has the winner as one of its sides.
        if role != "winner" and roles.setdefault(header.casefold(), role) != role:
            raise invalid(
                Problem(f"is also the header of {roles[header.casefold()]}", role, header, file=file)
            )
    return headers


def read_sheet(
    file: Source,
    source: str,
    *,
    columns: Mapping[str, str] | None,
    date_order: DateOrder | None,
    worksheet: str | None,
    notify: Callable[[str], None],
) -> SheetImported:
    if columns is None:
        table, headers = _club_table(file, worksheet, notify)
        days = table.dates("Date", date_order) if date_order else _club_days(table, notify)
    else:
        headers = dict(columns)
        table = read_table(file, list(dict.fromkeys(headers.values())), worksheet=worksheet)
        days = table.dates(headers["date"], date_order)
    if not table.rows:
        raise refusal(file.name, "has no rows below its header")
    # A column that is absent reads as None throughout.
    durations = table.durations(headers.get("duration", ""))
    scores = zip(*(table.numbers(headers.get(role, "")) for role in ("score_a", "score_b")), strict=True)
    rows = tuple(_row(headers, *values) for values in zip(table.rows, days, durations, scores, strict=True))
    return validate(SheetImported, {"source": source, "rows": rows, **provenance(file)})


def _club_table(
    file: Source, worksheet: str | None, notify: Callable[[str], None]
) -> tuple[FileTable, dict[str, str]]:
    optional = _CLUB_CHECKED | _CLUB_EXTRAS
    try:
        table = read_table(
            file, [*_CLUB_REQUIRED.values()], [*optional.values()], aliases=_CLUB_ALIASES, worksheet=worksheet
        )
    except Refused as refused:
        if any(problem.reason == "no such column" for problem in refused.problems):
            notify("a sheet with other headers than Date, Commanders and Winner needs --columns")
        raise
    headers = {
        role: header for role, header in (_CLUB_REQUIRED | optional).items() if header in table.columns
    }
    known = {
        header_key(name) for header in headers.values() for name in (header, *_CLUB_ALIASES.get(header, ()))
    }
    others = [header for header in table.headers if header_key(header) not in known]
    missing = [header for role, header in _CLUB_CHECKED.items() if role not in headers]
    for header in missing:
        is_half_a_pair = header.startswith("Team") and ("roster_a" in headers or "roster_b" in headers)
        if (hint := did_you_mean(header, others)) or is_half_a_pair:
            raise invalid(Problem("no such column", header, hint=hint, file=file.name))
    if missing:
        notify(f"the sheet has no column {', '.join(missing)}; the checks that need one are skipped")
    return table, headers


def _club_days(table: FileTable, notify: Callable[[str], None]) -> list[date | None]:
    """The club writes the month first, so one date that does not is a typo, and turns no other round."""
    try:
        days = table.dates("Date", "mdy")
    except Refused:
        days = table.dates("Date", default_order="mdy")
        notify("the dates do not have the month first, so they are read in the order that they show")
        return days
    with suppress(Refused):  # Most sheets have dates that rule the other order out.
        for row, day, other in zip(table.rows, days, table.dates("Date", "dmy"), strict=True):
            if other and not day:
                notify(f"the date in row {row.number} has the day first; if all do, add --date-order dmy")
    return days


def _row(
    headers: Mapping[str, str],
    row: Row,
    day: date | None,
    duration_sec: float | None,
    scores: tuple[float | None, ...],
) -> SheetRow:
    cell = {role: row.cells[header] for role, header in headers.items()}
    fields: dict[str, Any] = {
        "row": row.number,
        "date": cell["date"],
        "day": day,
        "map": cell.get("map"),
        "commanders": cell.get("commanders"),
        "winner": cell.get("winner"),
        "scores": None if None in scores else scores,
        "time": cell.get("duration"),
        "duration_sec": duration_sec,
        "stragglers": _names(f"{cell.get('stragglers', '')},{cell.get('more_stragglers', '')}") or None,
    }
    if "side_a" in cell:
        fields["sides"] = cell["side_a"], cell["side_b"]
    if "roster_a" in cell:
        fields["rosters"] = _names(cell["roster_a"]), _names(cell["roster_b"])
    if "faction_a" in cell:
        fields["factions"] = cell["faction_a"], cell["faction_b"]
    elif len(factions := _names(cell.get("factions", "").strip("[]"))) == 2:
        fields["factions"] = factions
    return SheetRow(**fields)


def _names(text: str) -> tuple[str, ...]:
    return tuple(name for name in map(str.strip, _BETWEEN_NAMES.split(text)) if name not in _BLANKS)
