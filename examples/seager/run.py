"""A plate-discipline metric: score a pitch table, or run its study on generated seasons."""

import argparse
import csv
import signal
import sys
from pathlib import Path

from metrics import ValueTable, per_pitch_average, rate_based, tallies
from pitches import read_pitches
from story import run_study

from ledger.errors import LedgerError


def score(path: str, encoding: str) -> None:
    pitches, left_out = read_pitches(path, encoding)
    table = ValueTable(pitches)
    cells = len(table.from_run_values)
    basis = f"run values in {cells} cells, else the strike zone" if cells else "the strike zone"
    print(f"{len(pitches)} pitches, {left_out} left out; hittable by {basis}", file=sys.stderr)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["batter", "pitches", "per_pitch_average", "rate_based"])
    for batter, tally in sorted(tallies(pitches, table).items()):
        as_text = "'" + batter if batter.startswith(tuple("=+-@")) else batter  # Never a formula.
        writer.writerow([as_text, tally.pitches, per_pitch_average(tally), rate_based(tally)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    scoring = commands.add_parser("score", help="print both forms of the metric for each batter, as CSV")
    scoring.add_argument("pitches", help="a Statcast-style pitch table")
    scoring.add_argument("--encoding", default="utf-8")
    study = commands.add_parser("study", help="run the whole study on generated seasons")
    study.add_argument("folder", type=Path, help="where to make a new ledger")
    study.add_argument("--hitters", type=int, default=272, help="from 20 to 2000 (272)")
    study.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    try:
        if arguments.command == "score":
            score(arguments.pitches, arguments.encoding)
        elif not 20 <= arguments.hitters <= 2000:
            parser.error("--hitters must be from 20 to 2000")
        elif arguments.folder.exists():
            parser.error(f"{arguments.folder} already exists; name a new folder")
        else:
            run_study(arguments.folder, arguments.hitters, arguments.seed)
    except LedgerError as error:
        hints = [f"hint: {problem.hint}" for problem in error.problems if problem.hint]
        print(f"error: {error}", *hints[:1], sep="\n", file=sys.stderr)
        sys.exit(error.exit_code)


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # End quietly under `| head`.
    main()
