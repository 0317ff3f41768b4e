"""Commands that say whether all is well."""

from collections.abc import Iterator

import click

from ledger.api.book import Ledger
from ledger.cli.options import reads
from ledger.cli.output import Output
from ledger_projections.markdown import counted, one_line


@click.command()
@reads
def status(book: Ledger, at: str | None) -> Output:
    """Say what is here, due, unpushed, edited by hand or wrong.

    Example: ledger status
    """
    now = book.status(at=at)

    def text() -> Iterator[str]:
        yield f"{counted(now.events, 'event')} on {now.branch} at {now.commit[:10]}"
        yield from map(one_line, now.summary)
        if now.due:
            yield f"{now.due} due: `ledger due`"
        if now.under_review:
            yield f"{now.under_review} under review: `ledger verify` lists them"
        yield from (one_line(f"{name} is missing here: {why}") for name, why in now.missing_subjects.items())
        if now.unpushed or now.unpulled:
            yield f"{counted(now.unpushed or 0, 'commit')} unpushed, {now.unpulled} to take in: `ledger sync`"
        yield from (f"edited by hand: {path}" for path in now.edited)
        if any(path.startswith("events/") for path in now.edited):
            yield "  events never change; in the ledger's folder: `git restore --staged --worktree events`"
        yield from (f"set aside: {path}" for path in now.set_aside)
        yield from (f"WRONG: {problem}" for problem in now.problems)
        yield f"the guard is {now.guard}" + ("" if now.guard == "on" else ": `ledger hooks status`")

    return Output(now, text, ok=not now.problems)


@click.command()
@click.option(
    "--since",
    metavar="COMMIT",
    help="Also prove that nothing known at this commit is gone. Goes on from the last audit where it can.",
)
@click.option("--signed", is_flag=True, help="Require a good signature on each commit that changes events.")
@reads
def verify(book: Ledger, at: str | None, since: str | None, signed: bool) -> Output:
    """Audit the whole history, trusting no cache or hook.

    Example: ledger verify --since v1.0 --signed
    """
    result = book.verify(since=since, signed=signed, at=at)

    def text() -> Iterator[str]:
        yield from (f"note: {one_line(note)}" for note in result.notes)
        for fault in result.problems:
            culprit = (
                f" (commit {fault.commit[:10]})"
                if fault.commit and fault.commit[:10] not in fault.reason
                else ""
            )
            yield f"FAILED: {one_line(fault.reason)}{culprit}" + (
                f"\n  hint: {fault.hint}" if fault.hint else ""
            )
        if result.ok:
            yield f"verified {counted(result.events, 'event')} in {counted(result.commits, 'commit')}"

    return Output(result, text, ok=result.ok)


@click.command()
@click.option("--check", is_flag=True, help="Write nothing; fail if a view differs.")
@click.option("--out", metavar="DIR", type=click.Path(file_okay=False), help="In place of tracker/.")
@reads
def rebuild(book: Ledger, at: str | None, check: bool, out: str | None) -> Output:
    """Render every view again from nothing.

    Example: ledger rebuild --at HEAD~5 --out earlier
    """
    result = book.rebuild(check=check, at=at, out=out)
    done = f"{counted(len(result.views), 'view')} {'up to date' if check else 'rebuilt'} in {result.folder}"
    reply = {"ok": result.ok, **vars(result)}
    return Output(reply, lambda: [f"stale: {name}" for name in result.stale] or [done], ok=result.ok)
