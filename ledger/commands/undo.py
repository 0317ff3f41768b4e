"""Decides an undo: which events go, which come back, and what that does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ledger.commands import naming
from ledger.commands.command import Earlier, decider
from ledger.commands.credentials import refuse_credentials
from ledger.commands.transaction import Outcome, Receipt, Transaction, digest
from ledger.errors import Problem, Refused, invalid
from ledger.validation import validate
from ledger_events.base import AnyEvent, Model, Text
from ledger_projections import differences
from ledger_projections.lists import MAX_LISTED_IN_COMMIT, abridged
from ledger_projections.lookup import Meaning
from ledger_projections.markdown import counted
from ledger_projections.projection import Change
from ledger_projections.recipes import INCOMPLETE
from ledger_projections.revision import revised


class _Why(Model):
    reason: Text | None


@dataclass(frozen=True)
class EventLine:
    event_id: str
    type: str
    actor: str
    summary: str

    @classmethod
    def of(cls, event: AnyEvent) -> "EventLine":
        return cls(event.id, event.type, event.actor, event.data.summary())


@dataclass(frozen=True, kw_only=True)
class UndoReceipt(Receipt):
    """`dependents` rest on a removed event. They stay, and are listed for review."""

    removed: list[EventLine] = field(default_factory=list)
    restored: list[EventLine] = field(default_factory=list)
    dependents: list[EventLine] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def _undone_before(_tx: Transaction, earlier: Earlier, *_: object) -> UndoReceipt:
    return UndoReceipt(status="duplicate", commit=earlier.commit)


@decider(request=lambda targets, _reason: digest("undo", sorted(targets)), replay=_undone_before)
def undo(tx: Transaction, targets: Mapping[str, str | None], reason: str | None) -> Outcome[UndoReceipt]:
    """`targets` gives each name with the commit that git makes of it. A preview needs no reason."""
    if not targets:
        raise invalid(Problem("is required", "target"))
    reason = validate(_Why, {"reason": reason or None}).reason
    refuse_credentials(reason, "reason")
    going: dict[str, AnyEvent] = {}
    returning: dict[str, AnyEvent] = {}
    for name, commit in targets.items():
        to_remove, to_restore = _effect(tx, name, naming.resolve(tx.history, name, commit))
        going |= {event.id: event for event in to_remove if tx.state.event(event.id)}
        returning |= {event.id: event for event in to_restore if not tx.state.event(event.id)}
    if not going and not returning:
        return Outcome(UndoReceipt(status="duplicate"))
    tx.reason = reason
    tx.removed += [going[event_id] for event_id in sorted(going)]
    tx.restored += [returning[event_id] for event_id in sorted(returning)]
    after = revised(tx.state, tx.removed, tx.restored)
    receipt = UndoReceipt(
        status="undone" if going else "restored",
        removed=[*map(EventLine.of, tx.removed)],
        restored=[*map(EventLine.of, tx.restored)],
        dependents=[EventLine.of(event) for event in tx.state.resting_on(going) if event.id not in going],
        changes=differences.changes(tx.state, after, {event.type for event in (*tx.removed, *tx.restored)}),
    )
    return Outcome(receipt, _subject(tx), [f"Reason: {reason}", "", *_listed(receipt)])


def _effect(tx: Transaction, name: str, meaning: Meaning) -> tuple[Sequence[AnyEvent], Sequence[AnyEvent]]:
    """The events that undoing the target takes away, and those that it brings back."""
    if meaning.kind == "commit":
        return _effect_of_commit(tx, name, meaning.id)
    if meaning.kind != "ref":
        ids = tx.history.batch(meaning.id) if meaning.kind == "batch" else [meaning.id]
        return [*map(tx.history.event, ids)], ()
    about = tx.history.about(meaning.id)
    events = [e for e in about if e.data.display_id() == meaning.id and tx.state.event(e.id)]
    # One request that was recorded on two clones is one thing to the user.
    if len({(event.request or event.id, event.key) for event in events}) > 1:
        raise naming.ambiguous(name, [f"{e.id} ({e.data.summary()})" for e in events], "target")
    return events, ()


def _effect_of_commit(tx: Transaction, name: str, commit: str) -> tuple[list[AnyEvent], list[AnyEvent]]:
    history = tx.history
    if (number := history.number_of(commit)) is None:
        reason = "this commit added and removed no events on the ledger's branch"
        hint = "for a merge, name the commits or batches that it brought; `ledger log` lists them"
        raise Refused("not_found", Problem(reason, "target", name, hint))
    if commit in history.cut_off:
        reason = "the history before this commit is missing, so it only seems to add every event"
        raise Refused("history_missing", Problem(reason, "target", name, INCOMPLETE))
    step = history.step(number)
    return [*map(history.event, step.added)], [*map(history.event, step.removed)]


def _subject(tx: Transaction) -> str:
    parts = []
    for verb, events in (("undo", tx.removed), ("restore", tx.restored)):
        batches = {event.batch for event in events}
        if len(events) == 1:
            parts.append(f'{verb} "{events[0].data.summary()}"')
        elif events:
            of_batch = f" of {events[0].batch}" if len(batches) == 1 and events[0].batch else ""
            parts.append(f"{verb} {counted(len(events), 'event')}{of_batch}")
    return ", ".join(parts)


def _listed(receipt: UndoReceipt) -> list[str]:
    lines = [
        *(f"Removes {line.event_id}: {line.summary}" for line in receipt.removed),
        *(f"Restores {line.event_id}: {line.summary}" for line in receipt.restored),
    ]
    return abridged(lines, MAX_LISTED_IN_COMMIT)
