"""Commands that list, rename, merge and retire agents."""

import click

from ledger.api.book import Ledger
from ledger.api.namespace import WriteOptions
from ledger.cli.options import reads, writes
from ledger.cli.output import Grid, Output, receipt_line

_reason_option = click.option("--reason", help="Why, for whoever audits this later.")


@click.group()
def agent() -> None:
    """List, rename, merge and retire agents and forecasters.

    Example: ledger agent rename coach head-coach
    """


@agent.command("list")
@reads
def list_(book: Ledger, at: str | None) -> Output:
    """List the agents, with their former names and how much each has recorded.

    Example: ledger agent list --json
    """
    reply = book.agents.list(at=at)
    rows = [
        [
            each.name,
            "retired" if each.retired else "active",
            ", ".join(f"{subject}: {count}" for subject, count in each.entries.items()),
            ", ".join(each.former_names),
        ]
        for each in reply.agents
    ]
    grid = Grid(["Agent", "State", "Entries", "Formerly"], rows, ["Entries", "Formerly"])
    return Output(reply, lambda: [grid if rows else "No agent has recorded anything yet."])


@agent.command()
@click.argument("old")
@click.argument("new")
@_reason_option
@writes
def rename(book: Ledger, options: WriteOptions, old: str, new: str, reason: str | None) -> Output:
    """Keep an agent's record under a new name.

    Example: ledger agent rename coach head-coach
    """
    receipt = book.agents.rename(old, new, reason=reason, **options)
    return Output(receipt, lambda: [receipt_line(receipt, f"{old} to {new}")])


@agent.command()
@click.argument("old")
@click.argument("new", metavar="INTO")
@_reason_option
@writes
def merge(book: Ledger, options: WriteOptions, old: str, new: str, reason: str | None) -> Output:
    """Join the records of two names that were one agent.

    Example: ledger agent merge coach mlb-fantasy-coach
    """
    receipt = book.agents.merge(old, new, reason=reason, **options)
    return Output(receipt, lambda: [receipt_line(receipt, f"{old} into {new}")])


@agent.command()
@click.argument("name")
@_reason_option
@writes
def retire(book: Ledger, options: WriteOptions, name: str, reason: str | None) -> Output:
    """Take no more decisions or forecasts from an agent. Its record stays.

    Example: ledger agent retire mlb-playoff-planner --reason "the season is over"
    """
    receipt = book.agents.retire(name, reason=reason, **options)
    return Output(receipt, lambda: [receipt_line(receipt, receipt.agent)])
