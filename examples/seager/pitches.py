"""A Statcast-style pitch table."""

from typing import NamedTuple

from ledger.errors import Problem, invalid
from ledger.readers.cells import is_missing
from ledger.readers.source import load_source
from ledger.readers.tables import read_table

IN_ZONE, OUT_OF_ZONE = range(1, 10), range(11, 15)
_VALID = {"balls": range(4), "strikes": range(3), "zone": [*IN_ZONE, *OUT_OF_ZONE]}
_SWINGS = ("hit_into_play", "swinging_strike", "foul", "missed_bunt", "bunt_foul_tip")
_TAKES = ("ball", "blocked_ball", "called_strike", "hit_by_pitch")
_NO_CHOICE = ("pitchout", "intent_ball", "automatic_")


class Pitch(NamedTuple):
    """`run_value` is the change in the batting side's expected runs, if the table has it."""

    batter: str
    balls: int
    strikes: int
    zone: int
    swung: bool
    run_value: float | None = None


def read_pitches(path: str, encoding: str = "utf-8") -> tuple[list[Pitch], int]:
    """The pitches, and how many rows were left out: untracked ones, and those that offered no choice."""
    table = read_table(load_source(path, encoding), ["batter", "description", *_VALID], ["delta_run_exp"])
    columns = map(table.numbers, [*_VALID, "delta_run_exp"])
    pitches = []
    for row, balls, strikes, zone, run_value in zip(table.rows, *columns, strict=True):
        call = row["description"].lower().replace(" ", "_")
        if is_missing(call) or is_missing(row["batter"]) or any(word in call for word in _NO_CHOICE):
            continue
        if balls is None or strikes is None or zone is None:
            continue
        for column, value in zip(_VALID, (balls, strikes, zone), strict=True):
            if value not in _VALID[column]:
                reason = f"must be one of {', '.join(map(str, _VALID[column]))}"
                raise invalid(Problem(reason, column, row[column], file=path, line=row.number))
        swung = call.startswith(_SWINGS)
        if not swung and call not in _TAKES:
            reason = "is not a swing or a take that Statcast names"
            raise invalid(Problem(reason, "description", row["description"], file=path, line=row.number))
        pitches.append(Pitch(row["batter"], int(balls), int(strikes), int(zone), swung, run_value))
    return pitches, len(table.rows) - len(pitches)
