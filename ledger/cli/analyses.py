"""`ledger analyze`, `ledger analyses` and `ledger knowledge`."""

import signal
from collections.abc import Iterator, Sequence
from typing import Any, get_args

import click

from ledger.analysis.listing import Listing
from ledger.api.book import Ledger
from ledger.api.namespace import WriteOptions
from ledger.cli.options import (
    DAY,
    FILE,
    chosen_folder,
    date_order_option,
    encoding_option,
    opens,
    plain,
    reads,
    worksheet_option,
    writes,
)
from ledger.cli.output import Grid, Output, receipt_line
from ledger.errors import Problem
from ledger.readers.source import load_source
from ledger_events.analyses import Audience, Language
from ledger_projections.analyses.knowledge import provenance

_NAMED_INPUTS = ("heroes", "before", "matchups", "builds", "tournament", "evidence")
_TRUST = {None: "", True: "trusted", False: "NOT TRUSTED"}


@click.command()
@click.argument("query")
@click.option("--analysis", metavar="NAME", help="Which to run, or a folder's path (default: by the query).")
@click.option(
    "--audience", type=click.Choice(get_args(Audience), False), default="analyst", help="Who will read it."
)
@click.option("--language", type=click.Choice(get_args(Language), False), help="Default: that of the query.")
@click.option("--heroes", type=FILE, help="meta: games and wins of each hero.")
@click.option("--before", type=FILE, help="meta: the same for the earlier patch.")
@click.option("--matchups", type=FILE, help="meta: games and wins of each hero against each opponent.")
@click.option("--builds", type=FILE, help="meta: the stats of each build.")
@click.option("--patch", metavar="PATCH", help="meta: which patch to read from tables that hold several.")
@click.option("--before-patch", metavar="PATCH", help="meta: the earlier one, from --before or --heroes.")
@click.option("--role", metavar="ROLE", help="meta: keep to one role (default: any that the query names).")
@click.option("--columns", type=FILE, help="meta: maps hero, games, wins and so on to your tables' headers.")
@click.option("--tournament", type=FILE, help="fairness: how the tournament is run.")
@click.option("--dimension", metavar="NAME", help="fairness: keep to one, or all (default: by the query).")
@click.option("--league", metavar="NAME", help="fairness: whose games to read.")
@click.option("--evidence", type=FILE, help="Sources that you found, with their tiers and dates.")
@click.option(
    "--input", "others", multiple=True, metavar="NAME=FILE", help="For your own analysis. Repeatable."
)
@click.option("--verify-on", type=DAY, help="Also log the verdict as a decision, due on this day.")
@click.option("--confidence", type=float, metavar="P", help="The chance, 0 to 1, that the verdict will hold.")
@worksheet_option
@date_order_option
@encoding_option
@writes
def analyze(
    book: Ledger, options: WriteOptions, query: str, others: Sequence[str], encoding: str, **settings: Any
) -> Output:
    """Run a gated analysis, and commit its report.

    Example: ledger analyze "Which champions are strong?" --heroes heroes.csv --patch 15.02
    """
    files = {name: file for name in _NAMED_INPUTS if (file := settings.pop(name)) is not None}
    for pair in others:
        name, _, file = pair.partition("=")
        if not file or name in files:
            raise click.BadParameter(f"{pair!r} must be NAME=FILE, once for each name", param_hint="--input")
        files[name] = file
    for ending in (signal.SIGTERM, signal.SIGHUP):
        # Steps have sessions of their own, so they would outlive us unless we unwind as for Ctrl-C.
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    sources = {file: load_source(file, encoding) for file in dict.fromkeys(files.values())}
    if settings["columns"]:
        settings["columns"] = load_source(settings["columns"], encoding)
    reply = book.analyses.run(
        query, {name: sources[file] for name, file in files.items()}, **settings, **options
    )
    if reply.questions:
        return Output(reply, lambda: reply.questions, ok=False)
    return Output(reply, lambda: [reply.markdown, receipt_line(reply, reply.analysis_id)])


def _listed(listings: Sequence[Listing]) -> Iterator[str | Grid]:
    rows = [
        (each.name, len(each.steps) or "", _TRUST[each.trusted], each.description or "INVALID")
        for each in listings
    ]
    yield Grid(("name", "steps", "commands", "description"), rows, wrap=("description",))
    for problem in (Problem(**problem) for each in listings for problem in each.problems):
        yield f"error: {problem}" + (f"\n  hint: {problem.hint}" if problem.hint else "")


@click.group(invoke_without_command=True)
@plain
def analyses() -> Output | None:
    """List the analyses, and check their definitions.

    The checks cover front matter, references and cycles.

    Example: ledger analyses --json
    """
    if click.get_current_context().invoked_subcommand:
        return None
    with Ledger.open(chosen_folder()) as book:
        listings = book.analyses.available()
    return Output(
        {"analyses": listings}, lambda: _listed(listings), ok=not any(each.problems for each in listings)
    )


@analyses.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--revoke", is_flag=True, help="Take the trust back.")
@opens
def trust(book: Ledger, names: Sequence[str], revoke: bool) -> Output:
    """Let the commands of an analysis, or of `hooks`, run in this clone until they change.

    Read the folder first: its commands run with your rights.

    Example: ledger analyses trust scrim-review hooks
    """
    if revoke:
        book.analyses.distrust(*names)
        return Output({"revoked": names}, lambda: [f"no longer trusted: {', '.join(names)}"])
    listings = book.analyses.trust(*names)

    def lines() -> Iterator[str]:
        for each in listings:
            yield (
                f"trusted {each.name}, which runs:"
                if each.commands
                else f"{each.name} has no command to trust"
            )
            yield from (f"  {command}" for command in each.commands)

    return Output({"trusted": listings}, lines)


@click.group()
def knowledge() -> None:
    """Keep what the team knows, for analyses to cite.

    Example: ledger knowledge search "Rell engage"
    """


@knowledge.command()
@click.argument("file", type=FILE, required=False)
@click.option("--title", metavar="TEXT", help="What it is about, in a line.")
@click.option("--text", metavar="TEXT", help="What is known.")
@click.option("--source", metavar="TEXT", help="Where it is from.")
@click.option(
    "--tier", type=int, metavar="1-4", help="1 official, 2 counted data, 3 expert opinion, 4 hearsay."
)
@click.option("--url", metavar="URL", help="Where the source can be read.")
@click.option("--date", type=DAY, help="The source's date.")
@click.option("--tag", "tags", multiple=True, metavar="WORD", help="Helps a search. Repeatable.")
@encoding_option
@writes
def add(book: Ledger, options: WriteOptions, file: str | None, encoding: str, **fields: Any) -> Output:
    """Add one entry from options, or any number from a YAML or JSON file with the same fields.

    Example: ledger knowledge add --title "Rell" --text "Weak when kited." --source "scrims" --tier 3
    """
    entry = {name: value for name, value in fields.items() if value not in (None, ())}
    if file and entry:
        raise click.UsageError("give a file or the options of one entry, not both")
    reply = book.analyses.add_knowledge(load_source(file, encoding) if file else entry, **options)
    return Output(reply, lambda: [receipt_line(reply, ", ".join(reply.added or reply.entry_ids))])


@knowledge.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=int, default=10, metavar="N", help="How many entries at most (10).")
@reads
def search(book: Ledger, at: str | None, words: Sequence[str], limit: int) -> Output:
    """Find entries by their words, best first. Case and accents do not matter.

    Example: ledger knowledge search rell engage
    """
    hits = book.analyses.search_knowledge(" ".join(words), limit=limit, at=at)
    lines = [f"{h.entry.entry_id}  {h.entry.title}\n  {h.entry.text}\n  {provenance(h.entry)}" for h in hits]
    return Output({"results": hits}, lambda: lines or ["nothing found"])
