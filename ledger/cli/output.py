"""Prints a command's result for a program or for a person."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ledger.commands.transaction import Receipt
from ledger.replies import as_json
from ledger_projections.markdown import one_line


@dataclass(frozen=True)
class Grid:
    """A table. Only the columns named in `wrap` may be folded to fit; ids and figures never are."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    wrap: Sequence[str] = ()


@dataclass(frozen=True)
class Output:
    """`reply` is printed with `--json`, and otherwise the lines and tables that `text` gives.

    `ok` is false when a check failed, which exits with 1.
    """

    reply: Any
    text: Callable[[], Iterable[str | Grid]]
    ok: bool = True


def receipt_line(receipt: Receipt, what: str) -> str:
    """The usual last line of a write: `appended 2026-05-04-lineup-01 (commit 1a2b3c4d5e)`."""
    if receipt.dry_run and not receipt.commit:
        return f"{receipt.status} {what} (dry run: nothing was written)"
    return f"{receipt.status} {what}" + (f" (commit {receipt.commit[:10]})" if receipt.commit else "")


def warning_lines(warnings: Iterable[str]) -> list[str]:
    return [f"warning: {one_line(warning)}" for warning in warnings]


def print_json(value: Any) -> None:
    print(json.dumps(as_json(value), ensure_ascii=False), flush=True)


def print_text(parts: Iterable[str | Grid]) -> None:
    for part in parts:
        if isinstance(part, Grid):
            from ledger.cli.grid import print_grid

            print_grid(part)
        else:
            print("\n".join(map(one_line, part.split("\n"))))
    sys.stdout.flush()
