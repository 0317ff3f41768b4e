"""Runs a command of a subject's declaration: a function from state and request to payloads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from ledger.commands.command import Command, Earlier
from ledger.commands.transaction import Outcome, Receipt, Transaction, digest
from ledger.errors import LedgerError, Problem, Refused, Unusable, did_you_mean
from ledger.validation import validate
from ledger_events.base import AnyEvent, Payload
from ledger_events.catalog import is_own, subject_named, why_missing
from ledger_events.installed import request_model
from ledger_events.subject import DetailedSubject, loaded
from ledger_projections.lists import MAX_LISTED_IN_COMMIT, abridged
from ledger_projections.markdown import counted
from ledger_projections.plain.state import SubjectState


@dataclass(frozen=True, kw_only=True)
class SubjectReceipt(Receipt):
    """`status` is `recorded` or `unchanged`; for a retry, `duplicate` or `undone`. `events` are ids."""

    events: tuple[str, ...] = ()
    batch: str | None = None


def usable_subject(name: str) -> DetailedSubject:
    if why := why_missing(name):
        raise Unusable(
            "subject_missing", Problem(why, "subject", name, "install its package beside git-ledger")
        )
    return subject_named(name)


def command_of(name: str, word: str, fields: Mapping[str, Any] | BaseModel) -> Command[SubjectReceipt]:
    subject = usable_subject(name)
    if word not in subject.commands:
        hint = did_you_mean(word, subject.commands)
        raise Refused("not_found", Problem(f"is not a command of {name}", "command", word, hint))
    request = validate(request_model(subject.commands[word]), fields)
    # Without the defaults, so that a retry matches even if one is the time, or the package has gained one.
    asked = digest(name, word, _in_order(request.model_dump(exclude_unset=True)))
    return Command([asked], lambda tx: _decide(tx, subject, word, request), _replay)


def _in_order(value: Any) -> Any:
    """The order of a set differs from one process to the next."""
    if isinstance(value, dict):
        return {str(name): _in_order(item) for name, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return [*map(_in_order, value)] if isinstance(value, list | tuple) else value


def _decide(tx: Transaction, subject: DetailedSubject, word: str, request: Any) -> Outcome[SubjectReceipt]:
    if is_own(subject.name) and subject.name not in tx.rules.subjects:
        hint = (
            f"add `subjects: [{', '.join([*tx.rules.subjects, subject.name])}]` to ledger.yaml, and commit it"
        )
        raise Refused(
            "subject_not_listed", Problem("this ledger does not use it", "subject", subject.name, hint)
        )
    try:
        payloads = _payloads(
            subject, loaded(subject.commands[word])(SubjectState(tx.state, subject), request)
        )
        summaries = [payload.summary() for payload in payloads]
    except LedgerError:
        raise
    except Exception as error:
        reason = f"{subject.name} {word} failed with {type(error).__name__}: {error}"
        raise Unusable("subject_failed", Problem(reason, hint="tell whoever keeps that package")) from error
    if not payloads:
        return Outcome(SubjectReceipt(status="unchanged"))
    if len(payloads) == 1:
        return Outcome(_receipt([tx.record(payloads[0])], status="recorded"))
    batch = tx.new_batch(f"{subject.name} {word}")
    reply = _receipt([tx.record(payload, batch=batch) for payload in payloads], status="recorded")
    title = f"{subject.name} {word}: {counted(len(payloads), 'event')}"
    return Outcome(reply, title, abridged(summaries, MAX_LISTED_IN_COMMIT))


def _payloads(subject: DetailedSubject, returned: Payload | Iterable[Payload] | None) -> list[Payload]:
    payloads = [returned] if isinstance(returned, Payload) else list(returned or ())
    for foreign in (payload for payload in payloads if type(payload) not in subject.payloads):
        raise TypeError(f"it returned a {type(foreign).__name__}, which is not among the subject's events")
    return payloads


def _replay(tx: Transaction, earlier: Earlier) -> SubjectReceipt:
    first = earlier.events[0]
    together = [event for event in earlier.events if event.batch == first.batch] if first.batch else [first]
    return _receipt(together, **tx.repeat_of(first))


def _receipt(events: list[AnyEvent], **fields: Any) -> SubjectReceipt:
    return SubjectReceipt(events=tuple(event.id for event in events), batch=events[0].batch, **fields)
