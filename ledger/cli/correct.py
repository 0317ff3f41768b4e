"""The command that fixes a typo."""

import click

from ledger.api.book import Ledger
from ledger.api.namespace import WriteOptions
from ledger.cli.options import writes
from ledger.cli.output import Output, receipt_line


@click.command()
@click.argument("id")
@click.argument("text")
@click.option(
    "--field", metavar="NAME", help="Which text, if not the main one: signals, critic, note_1 and so on."
)
@click.option("--reason", help="What was wrong.")
@writes
def correct(
    book: Ledger, options: WriteOptions, id: str, text: str, field: str | None, reason: str | None
) -> Output:
    """Fix a typo in a decision's or question's text.

    TEXT is the whole text as it should read. The id and the outcome stay, and both wordings show.
    A probability is never corrected.

    Example: ledger correct 2026-05-04-lineup-01 "START the catcher" --reason "was misspelt"
    """
    receipt = book.correct(id, text, field=field, reason=reason, **options)
    return Output(receipt, lambda: [receipt_line(receipt, receipt.id)])
