"""Decides a list of payloads as one all-or-nothing commit, in which later ones see earlier ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from ledger.commands import decisions
from ledger.commands.decision_requests import AppendRequest, Request
from ledger.commands.decisions import DecisionReceipt
from ledger.commands.transaction import Outcome, Receipt, Transaction
from ledger.errors import Problem, Refused
from ledger.progress import tracked
from ledger_events.base import AnyEvent
from ledger_projections.markdown import counted


@dataclass(frozen=True)
class Item:
    """A request, and where it stood in the user's input."""

    request: Request
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class SubmissionReceipt(Receipt):
    """A result for each payload, in order. `batch` names what was new, for `ledger undo`."""

    results: list[DecisionReceipt]
    batch: str | None = None

    def committed_as(self, commit: str) -> Self:
        results = [result if result.commit else result.committed_as(commit) for result in self.results]
        return replace(self, commit=commit, results=results)


def placed(error: Refused, file: str | None, line: int | None, item: int | None) -> list[Problem]:
    return [replace(problem, file=file, line=line, item=item) for problem in error.problems]


def submit_one(tx: Transaction, item: Item) -> Outcome[DecisionReceipt]:
    _refuse_reused_key(tx, [item])
    try:
        return _decide(tx, item.request, None)
    except Refused as error:
        raise Refused(error.code, *placed(error, item.file, item.line, None)) from None


def submit_many(tx: Transaction, items: Sequence[Item]) -> Outcome[SubmissionReceipt]:
    _refuse_reused_key(tx, items)
    batch = tx.new_batch("submit")
    results, codes, problems = [], [], []
    for number, item in enumerate(tracked(items, "Recording payloads"), 1):
        try:
            results.append(_decide(tx, item.request, batch).reply)
        except Refused as error:
            codes.append(error.code)
            problems += placed(error, item.file, item.line, number)
    if problems:
        raise Refused(codes[0], *problems)
    if not tx.added:
        status = "undone" if all(result.status == "undone" for result in results) else "duplicate"
        commits = {result.commit for result in results}
        return Outcome(
            SubmissionReceipt(
                status=status, results=results, commit=commits.pop() if len(commits) == 1 else None
            )
        )
    if tx.key and (earlier := _made_with_key(tx, items)):
        raise tx.key_reused(earlier[0])
    return Outcome(
        SubmissionReceipt(status="submitted", results=results, batch=batch), *describe(tx, "submit")
    )


def _decide(tx: Transaction, request: Request, batch: str | None) -> Outcome[DecisionReceipt]:
    if isinstance(request, AppendRequest):
        return decisions.append(tx, request, batch)
    return decisions.calibrate(tx, request, batch)


def _made_with_key(tx: Transaction, items: Sequence[Item]) -> list[AnyEvent]:
    actors = {tx.actor(getattr(item.request, "emitted_by", None)) for item in items}
    return [event for actor in sorted(actors) for event in tx.history.with_key(actor, tx.key or "")]


def _refuse_reused_key(tx: Transaction, items: Sequence[Item]) -> None:
    """A key stands for the whole call: all that it made before must be asked for again."""
    if tx.key and (earlier := _made_with_key(tx, items)):
        asked = {decisions.digest_of(item.request) for item in items}
        if other := [event for event in earlier if event.request not in asked]:
            raise tx.key_reused(other[0])


def describe(tx: Transaction, verb: str) -> tuple[str, list[str]]:
    """The subject and body of a commit of several decisions and calibrations."""
    from ledger_projections.lists import MAX_LISTED_IN_COMMIT, abridged

    kinds = Counter("decision" if event.data.display_id() else "calibration" for event in tx.added)
    body = abridged([event.data.summary() for event in tx.added], MAX_LISTED_IN_COMMIT)
    return f"{verb} {' and '.join(counted(count, kind) for kind, count in kinds.items())}", body
