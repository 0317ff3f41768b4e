"""Commands that forecast, resolve, list and import questions."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from ledger.api.book import Ledger
from ledger.api.namespace import WriteOptions
from ledger.api.questions import Questions
from ledger.cli.fields import options_of, structured
from ledger.cli.options import FILE, date_order_option, encoding_option, reads, worksheet_option, writes
from ledger.cli.output import Grid, Output, receipt_line
from ledger.commands.questions.resolving import ResolutionReceipt
from ledger.errors import Problem, invalid
from ledger.filters import filters_of
from ledger_events.questions import as_text
from ledger_projections.markdown import counted
from ledger_projections.questions.records import Question, in_words

if TYPE_CHECKING:
    from ledger.commands.questions.importing import QuestionImportReceipt

_RANGE = re.compile(r"(\S+?) ?(?:\.\.\.?| to ) ?(\S+?),? (?:at )?(\S+)")
_MAX_RESULTS_SHOWN = 20


class _TakesNegativeNumbers(click.Command):
    """Click takes `-5` for an option. It passes over one that starts with a space."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {each}" if re.match(r"-\.?\d", each) else each for each in args])


def _said(words: Sequence[str]) -> dict[str, Any]:
    """`70%`, `red=60% blue=40%` or `10..20 80%`."""
    text = " ".join(" ".join(words).split()).replace(" %", "%")
    if "=" in text:
        parts = words if len(words) > 1 else re.split(r"(?<=[\d%])[,;]? +(?=[^=]+=)|(?<=%)[,;]", text)
        pairs = [part.strip().rstrip(",;").rpartition("=")[::2] for part in parts]
        if len(dict(pairs)) < len(pairs) or not all(name for name, _ in pairs):
            hint = 'quote an option that has a space, as in "dark red=60%"'
            raise invalid(Problem("must give each option once, as NAME=CHANCE", "options", text, hint))
        return {"options": dict(pairs)}
    if found := _RANGE.fullmatch(text):
        return {"low": found[1], "high": found[2], "probability": found[3]}
    if ".." in text:
        raise invalid(Problem("a range needs its chance", "probability", text, "as in 10..20 80%"))
    return {"probability": text}


def _warnings(texts: Sequence[str]) -> list[str]:
    return [f"warning: {text}" for text in texts]


@click.command(cls=_TakesNegativeNumbers)
@click.argument("question")
@click.argument("chance", nargs=-1, required=True)
@click.option("--by", metavar="WHEN", help="When the answer is due: a date, or such as 'in 3 days'.")
@click.option("--why", help="Your reasons.")
@click.option("--tag", "tags", metavar="NAME=VALUE", multiple=True, help="To filter or group by. Repeatable.")
@click.option("--baseline", metavar="NAME", help="This is a market's figure or a base rate, not yours.")
@writes
def forecast(
    book: Ledger, options: WriteOptions, question: str, chance: Sequence[str], **more: Any
) -> Output:
    """Put a probability on a question, or update yours.

    QUESTION is its words or its id. CHANCE is 70% or 0.7; or red=60% blue=40% for one of several options;
    or 10..20 80% for a number.

    Example: ledger forecast "Is test_sync flaky?" 70% --by "in 3 days"
    """
    more["tags"] = more["tags"] or None
    receipt = book.questions.forecast(question, **_said(chance), **more, **options)
    last = receipt_line(
        receipt, f"{receipt.question_id}: {' '.join(' '.join(chance).split())} by {receipt.forecaster}"
    )
    return Output(receipt, lambda: [*_warnings(receipt.warnings), *receipt.notes, last])


@click.command()
@click.argument("question")
@click.option("--why", help="Your reasons.")
@click.option("--baseline", metavar="NAME", help="Withdraw this baseline's forecast.")
@writes
def withdraw(book: Ledger, options: WriteOptions, question: str, **more: Any) -> Output:
    """Withdraw your forecast from an open question.

    Example: ledger withdraw "Is test_sync flaky?" --why "the test was deleted"
    """
    receipt = book.questions.withdraw(question, **more, **options)
    return Output(receipt, lambda: [receipt_line(receipt, receipt.question_id)])


def _resolved(result: ResolutionReceipt) -> str:
    return f"{result.question_id}: {as_text(result.outcome)}"


@click.command(cls=_TakesNegativeNumbers)
@click.argument("pairs", metavar="QUESTION OUTCOME [QUESTION OUTCOME]...", nargs=-1, required=True)
@click.option("--on", metavar="DATE", help="When the answer was known. Later forecasts are not scored.")
@click.option("--why", help="What shows it.")
@writes
def resolve(book: Ledger, options: WriteOptions, pairs: Sequence[str], **more: Any) -> Output:
    """Give a question its answer: yes, no, void, an option or a number.

    Several are one commit, which one revert takes back. For a file of them, see `ledger import resolutions`.

    Example: ledger resolve "Is test_sync flaky?" yes
    """
    if len(pairs) % 2:
        raise click.UsageError(f"{pairs[-1].strip()!r} has no outcome; give one after each question")
    if len(pairs) == 2:
        one = book.questions.resolve(pairs[0], pairs[1], **more, **options)
        scores = [Grid(["Forecaster", "Brier"], [*one.briers.items()])] if one.briers else []
        return Output(one, lambda: [*_warnings(one.warnings), *scores, receipt_line(one, _resolved(one))])
    many = book.questions.resolve_many(zip(pairs[::2], pairs[1::2], strict=True), **more, **options)

    def text() -> Iterator[str]:
        yield from _warnings(many.warnings)
        if len(many.results) <= _MAX_RESULTS_SHOWN:
            yield from (f"{result.status} {_resolved(result)}" for result in many.results)
        yield receipt_line(
            many, counted(len(many.results), "question") + (f" as {many.batch}" if many.batch else "")
        )

    return Output(many, text)


def question_grid(listed: Sequence[Question]) -> Grid:
    def row(each: Question) -> list[object]:
        consensus = None if each.consensus is None else in_words(each.consensus)
        waiting = f"due {each.due_on}" if each.due_on else "open"
        state = waiting if each.outcome is None else as_text(each.outcome)
        return [
            each.question_id,
            len(each.forecasts),
            consensus,
            state,
            each.question + " [imported]" * each.imported,
        ]

    return Grid(
        ["Id", "Forecasts", "Consensus", "Outcome", "Question"],
        [*map(row, listed)],
        ["Consensus", "Question"],
    )


@click.command()
@options_of(filters_of(Questions.search))
@reads
def questions(book: Ledger, **filters: Any) -> Output:
    """List questions, with the forecasters' consensus.

    Example: ledger questions --open --tag area=ci
    """
    reply = book.questions.search(**filters)
    return Output(
        reply, lambda: [question_grid(reply.questions) if reply.questions else "No question matches."]
    )


def _column_map(_context: click.Context, _option: click.Parameter, typed: str | None) -> Any:
    return structured(typed, "--columns")


_columns_option = click.option(
    "--columns", metavar="MAP", callback=_column_map, help="A YAML file that gives the header of each role."
)
_source_option = click.option(
    "--source", metavar="NAME", help="Put NAME: before the ids, to keep them apart."
)


def _imported(receipt: "QuestionImportReceipt") -> Output:
    counts = {
        "forecast": receipt.forecasts,
        "new question": receipt.questions,
        "resolution": receipt.resolutions,
    }
    what = ", ".join(counted(count, noun) for noun, count in counts.items() if count) or "wordings"
    what += f"; {receipt.known} already here" if receipt.known else ""
    last = receipt_line(receipt, what) if receipt.batch else "Nothing in it is new."
    return Output(receipt, lambda: [*_warnings(receipt.warnings), last])


@click.command("forecasts")
@click.argument("file", type=FILE)
@_columns_option
@click.option("--forecaster", metavar="NAME", help="Who made them, if no column says.")
@click.option(
    "--baseline", "baselines", metavar="NAME", multiple=True, help="A forecaster that is a baseline."
)
@click.option("--out-of", type=click.Choice(["1", "100"]), help="100 if probabilities are bare percentages.")
@_source_option
@encoding_option
@worksheet_option
@date_order_option
@writes
def import_forecasts(book: Ledger, options: WriteOptions, file: str, **reading: Any) -> Output:
    """Bring in forecasts from CSV, xlsx, JSON, a markdown table, Fatebook or ForecastBench.

    The roles are question_id, question, forecaster, probability and at, and optionally due, outcome,
    resolved_at, tags and why. Plain headers need no map. A file that has grown adds only what is new.

    Example: ledger import forecasts forecasts.csv --columns columns.yaml
    """
    reading["out_of"] = reading["out_of"] and int(reading["out_of"])
    return _imported(book.questions.import_forecasts(file, **reading, **options))


@click.command("resolutions")
@click.argument("file", type=FILE)
@_columns_option
@_source_option
@encoding_option
@worksheet_option
@date_order_option
@writes
def import_resolutions(book: Ledger, options: WriteOptions, file: str, **reading: Any) -> Output:
    """Resolve the questions in a file. The roles are question_id, outcome and at.

    Example: ledger import resolutions resolutions.csv
    """
    return _imported(book.questions.import_resolutions(file, **reading, **options))
