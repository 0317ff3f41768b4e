"""`ledger adjudicate`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import get_args

import click

from ledger.api.book import Ledger
from ledger.api.namespace import WriteOptions
from ledger.cli.matches import moves_grid
from ledger.cli.options import applies, writes
from ledger.cli.output import Grid, Output, receipt_line
from ledger.commands.matches.batch import BatchReceipt
from ledger.commands.matches.rulings import Call, RulingReceipt
from ledger.errors import Problem, Refused, invalid
from ledger_projections.markdown import counted, one_line

_CALLS: dict[str, Call] = {
    **{call: call for call in get_args(Call)},
    "1": "team1",
    "2": "team2",
    "c": "cancelled",
    "u": "unknown",
}
_DEFER, _QUIT = ("", "defer", "skip", "s"), ("quit", "q")
_CHOICES = "1, 2, draw, cancelled, unknown, defer or quit"


@dataclass
class _Sitting:
    """A review. `remaining` counts the unclear games that it did not reach."""

    remaining: int
    dry_run: bool
    batch: str | None = None
    rulings: list[RulingReceipt] = field(default_factory=list)
    deferred: list[str] = field(default_factory=list)


@click.group()
def adjudicate() -> None:
    """Settle unclear games: one at a time, in a review, or in a batch from a sheet.

    Example: ledger adjudicate batch --apply
    """


@adjudicate.command()
@click.argument("match_id", metavar="ID")
@click.argument("call", type=click.Choice(get_args(Call), case_sensitive=False))
@click.option("--note", required=True, metavar="TEXT", help="What the ruling rests on.")
@click.option("--overrule", is_flag=True, help="Set aside the result that the recording knows.")
@writes
def match(
    book: Ledger, options: WriteOptions, match_id: str, call: Call, note: str, overrule: bool
) -> Output:
    """Rule on one game. `unknown` keeps batches away from it.

    Example: ledger adjudicate match game-0007 team2 --note "both leaders agree"
    """
    reply = book.matches.adjudicate(match_id, call, note=note, overrule=overrule, **options)
    unrated = reply.not_rated_because and f"The game is not rated: {reply.not_rated_because}."
    effects = [reply.moves and moves_grid(reply.moves), unrated]
    return Output(reply, lambda: [*(effect for effect in effects if effect), _ruled(reply)])


def _ruled(reply: RulingReceipt) -> str:
    return receipt_line(reply, reply.text)


@adjudicate.command()
@writes
def review(book: Ledger, options: WriteOptions) -> Output:
    """Go through the unclear games that could be rated, committing each answer at once.

    An answer is 1, 2, draw, cancelled, unknown, defer or quit, and a note may follow it. A blank
    line defers. Questions go to standard error, and answers may be piped in, one to a line.

    Example: ledger adjudicate review
    """
    games, batch = book.matches.unclear(), book.matches.new_review()
    sitting = _Sitting(len(games), options["dry_run"])
    for number, game in enumerate(games, 1):
        _say("", f"Game {number} of {len(games)}", *game.lines())
        word, note = _answer()
        if word in _QUIT:
            break
        sitting.remaining -= 1
        if word in _DEFER:
            sitting.deferred.append(game.match_id)
            continue
        each: WriteOptions = {**options, "key": options["key"] and f"{options['key']} {game.match_id}"}
        try:
            reply = book.matches.adjudicate(game.match_id, _CALLS[word], note=note, review=batch, **each)
        except Refused as refused:
            if refused.code != "already_settled":
                raise
            _say(f"not recorded: {refused}")
            continue
        _say(_ruled(reply))
        sitting.rulings.append(reply)
        sitting.batch = reply.commit and batch
    return Output(sitting, lambda: _sitting(sitting))


def _say(*lines: str) -> None:
    print("\n".join(map(one_line, lines)), file=sys.stderr)


def _answer() -> tuple[str, str]:
    """The first word and the note. The end of the input quits."""
    while True:
        print(f"{_CHOICES}? ", end="", file=sys.stderr, flush=True)
        typed = sys.stdin.buffer.readline() if sys.stdin else b""
        line = typed.decode("utf-8-sig", errors="replace")
        if not typed or not sys.stdin.isatty():
            _say(line.strip())
        word, *note = line.split(maxsplit=1) or ["" if typed else "quit"]
        if word.lower() in (*_CALLS, *_DEFER, *_QUIT):
            return word.lower(), note[0].strip() if note else "ruled in a review"
        if not sys.stdin.isatty():
            # Asking again would give each later answer to the wrong game.
            hint = "the answers before it are committed; review again for the rest"
            raise invalid(Problem(f"must be {_CHOICES}", "answer", word, hint))


def _sitting(sitting: _Sitting) -> Iterator[str]:
    counts = (
        f"{len(sitting.rulings)} ruled, {len(sitting.deferred)} deferred, {sitting.remaining} not reached"
    )
    yield counts + (" (dry run: nothing was written)" if sitting.dry_run else "")
    if sitting.batch:
        yield f"batch {sitting.batch}"


@adjudicate.command()
@click.option("--source", metavar="NAME", help="Which sheet, if there are several.")
@click.option("--again", is_flag=True, help="Also bring back the rulings that were undone.")
@applies
def batch(book: Ledger, options: WriteOptions, source: str | None, again: bool) -> Output:
    """Settle each unclear game whose row passes the memo's gates, in one commit.

    Example: ledger adjudicate batch --source club --apply
    """
    reply = book.matches.adjudicate_batch(source=source, again=again, **options)
    return Output(reply, lambda: _batch(reply))


def _batch(reply: BatchReceipt) -> Iterator[str | Grid]:
    yield f'Trust in "{reply.source}": {reply.trust.text}'
    if reply.applied:
        rows = [
            (pair.row, pair.match_id, pair.winner_name, pair.jaccard, pair.duration_diff_sec)
            for pair in reply.applied
        ]
        yield from ("", "Unclear games that pass every gate:")
        yield Grid(["Row", "Match", "Winner", "Jaccard", "Time gap (s)"], rows, ["Winner"])
    if reply.skipped:
        skips = [(pair.row, pair.match_id, pair.failures) for pair in reply.skipped]
        yield from ("", "Skipped, and left for `ledger adjudicate review`:")
        yield Grid(["Row", "Match", "Failed gates"], skips, ["Failed gates"])
    if reply.moves:
        yield from ("", "How the ladder moves:", moves_grid(reply.moves))
    yield ""
    if reply.held_back:
        yield f"{counted(len(reply.held_back), 'ruling')} that someone undid would come back with --again"
    what = f"{counted(len(reply.applied), 'ruling')}, {len(reply.skipped)} skipped"
    if not reply.applied:
        yield f"nothing to apply, {len(reply.skipped)} skipped"
    elif reply.commit:
        yield receipt_line(reply, f"{what}, as batch {reply.batch}")
    else:
        yield f"would apply {what} (dry run: add --apply)"
