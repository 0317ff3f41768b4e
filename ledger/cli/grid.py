"""Draws a table to fit the terminal."""

import shutil
import sys

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ledger.cli.output import Grid
from ledger_projections.markdown import one_line

_GAP = 2
_MIN_WRAPPED_WIDTH = 16
# Laying out a row in rich takes about a millisecond.
_MAX_WRAPPED_ROWS = 1000


def print_grid(grid: Grid) -> None:
    rows = [["" if cell is None else one_line(str(cell)) for cell in row] for row in grid.rows]
    widths = [max(map(cell_len, column)) for column in zip(grid.headers, *rows, strict=True)]
    if not sys.stdout.isatty() or len(rows) > _MAX_WRAPPED_ROWS:
        for row in [grid.headers, *rows]:
            cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
            print((" " * _GAP).join(cells).rstrip())
        return
    table = Table(box=None, pad_edge=False, header_style="bold")
    needed = _GAP * (len(widths) - 1)
    for header, width in zip(grid.headers, widths, strict=True):
        wraps = header in grid.wrap
        least = min(width, _MIN_WRAPPED_WIDTH) if wraps else width
        table.add_column(header, no_wrap=not wraps, overflow="fold", min_width=least)
        needed += least
    for row in rows:
        table.add_row(*map(Text, row))
    # A terminal too narrow for the ids gets long lines rather than clipped ones.
    Console(width=max(needed, shutil.get_terminal_size().columns)).print(table)
