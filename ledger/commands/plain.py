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
from ledger_events.catalog import INSTALL_HINT, is_own, subject_named, why_missing
from ledger_events.codec import check_methods, stored_data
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
        raise Unusable("subject_missing", Problem(why, "subject", name, INSTALL_HINT))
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
    except LedgerError as error:
        if error.problems and all(isinstance(problem, Problem) for problem in error.problems):
            raise
        fault = f'raised {error!r}, where it must give a code and a Problem: Refused("taken", Problem("why"))'
        raise _failed(f"{subject.name} {word} {fault}") from error
    except Exception as error:
        raise _failed(f"{subject.name} {word} failed with {type(error).__name__}: {error}") from error
    if not payloads:
        return Outcome(SubjectReceipt(status="unchanged"))
    if len(payloads) == 1:
        return Outcome(_receipt([tx.record(payloads[0])], status="recorded"))
    batch = tx.new_batch(f"{subject.name} {word}")
    reply = _receipt([tx.record(payload, batch=batch) for payload in payloads], status="recorded")
    title = f"{subject.name} {word}: {counted(len(payloads), 'event')}"
    return Outcome(reply, title, abridged([payload.summary() for payload in payloads], MAX_LISTED_IN_COMMIT))


def _failed(reason: str) -> Unusable:
    return Unusable("subject_failed", Problem(reason, hint="tell whoever keeps that package"))


def _payloads(subject: DetailedSubject, returned: Payload | Iterable[Payload] | None) -> list[Payload]:
    if returned is None:
        raise TypeError("it returned None; to record nothing, return []")
    payloads = [returned] if isinstance(returned, Payload) else list(returned)
    for payload in payloads:
        _check(subject, payload)
    return payloads


def _check(subject: DetailedSubject, payload: Payload) -> None:
    kind = type(payload)
    if kind not in subject.payloads:
        raise TypeError(f"it returned a {kind.__name__}, which is not among the subject's events")
    check_methods(payload)
    # Validators run again on every reading, so one that converts a value would do so twice.
    for name, value in kind.model_validate(stored_data(payload)):
        if value != getattr(payload, name):
            raise ValueError(f"{kind.__name__}.{name} would read back as another value than was written")


def _replay(tx: Transaction, earlier: Earlier) -> SubjectReceipt:
    first = earlier.events[0]
    together = [event for event in earlier.events if event.batch == first.batch] if first.batch else [first]
    return _receipt(together, **tx.repeat_of(first))


def _receipt(events: list[AnyEvent], **fields: Any) -> SubjectReceipt:
    return SubjectReceipt(events=tuple(event.id for event in events), batch=events[0].batch, **fields)
