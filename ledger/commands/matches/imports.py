"""Records what a league's files say: names, recordings and sheets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ledger.commands.command import Earlier, decider
from ledger.commands.transaction import Outcome, Receipt, ReceiptT, Transaction, digest
from ledger.errors import Problem, invalid
from ledger_events.base import AnyEvent, Event, Payload
from ledger_events.matches import AliasAdded, IdentitiesImported, Identity, RecordingsImported, SheetImported
from ledger_projections.lists import tally
from ledger_projections.matches.games import standing_recordings
from ledger_projections.matches.league import league
from ledger_projections.matches.names import UNRESOLVED, Directory, names_in, normalised
from ledger_projections.matches.rows import current_sheets


@dataclass(frozen=True, kw_only=True)
class ImportReceipt(Receipt):
    """`event` and `batch` are None when the import had nothing new."""

    event: str | None
    batch: str | None


@dataclass(frozen=True, kw_only=True)
class IdentitiesReceipt(ImportReceipt):
    """`ambiguous` are the file's names that mean more than one id, and so resolve to none."""

    players: int
    maps: int
    ambiguous: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class RecordingsReceipt(ImportReceipt):
    """`games` is how many the ledger then has."""

    new: int
    replaced: int
    unchanged: int
    games: int


@dataclass(frozen=True, kw_only=True)
class SheetReceipt(ImportReceipt):
    """`funnel` is that of the source's current sheet. `replaces` and `replaced_by` are event ids."""

    source: str
    rows: int
    funnel: dict[str, int]
    replaces: str | None = None
    replaced_by: str | None = None


@dataclass(frozen=True, kw_only=True)
class AliasReceipt(Receipt):
    """`previous` is the key that the name had; `is_new_id` says that nothing had `id` before."""

    name: str
    id: str
    previous: str
    is_new_id: bool
    event: str | None


def _new_import(tx: Transaction, payload: Payload, batch_name: str) -> dict[str, Any]:
    """Records it, and gives the fields that every import's reply has."""
    event = tx.record(payload, batch=tx.new_batch(batch_name))
    return {"status": "imported", "event": event.id, "batch": event.batch}


def _old_import(tx: Transaction, event: AnyEvent) -> dict[str, Any]:
    return {**tx.repeat_of(event), "event": event.id, "batch": event.batch}


def _replay(receipt: Callable[[Transaction, Any, dict[str, Any]], ReceiptT]) -> Callable[..., ReceiptT]:
    return lambda tx, earlier, given: receipt(tx, given, _old_import(tx, earlier.events[0]))


def _provenance(sha256: str | None) -> list[str]:
    return [f"sha256 {sha256}"] if sha256 else []


def _identities_receipt(
    tx: Transaction, listed: IdentitiesImported, fields: dict[str, Any]
) -> IdentitiesReceipt:
    names = names_in(tx.state, ())
    ambiguous = (*_ambiguous(listed.players, names.players), *_ambiguous(listed.maps, names.maps))
    return IdentitiesReceipt(
        **fields, players=len(listed.players), maps=len(listed.maps), ambiguous=ambiguous
    )


def _ambiguous(identities: Sequence[Identity], directory: Directory) -> list[str]:
    names = (name for identity in identities for name in identity.names)
    return list({normalised(name): name for name in names if len(directory.meanings(name)) > 1}.values())


@decider(
    request=lambda listed: digest("match.identities", listed.players, listed.maps),
    replay=_replay(_identities_receipt),
)
def import_identities(tx: Transaction, listed: IdentitiesImported) -> Outcome[IdentitiesReceipt]:
    same = [latest for latest in tx.state.events(IdentitiesImported)[-1:] if latest.request == tx.request]
    fields = _old_import(tx, same[0]) if same else _new_import(tx, listed, "identities")
    return Outcome(_identities_receipt(tx, listed, fields), body=_provenance(listed.sha256))


def _unrecorded_alias(tx: Transaction, alias: AliasAdded) -> AliasReceipt:
    """What the alias means now. The target may be an id, a name of one, or a new id."""
    directory = tx.state.derive(league).names.of(alias.kind)
    name, given = alias.name.removeprefix(UNRESOLVED), alias.id.removeprefix(UNRESOLVED)
    if not name or not given:
        raise invalid(Problem("must not be empty", "id" if name else "name", UNRESOLVED))
    if not directory.knows(given) and len(meanings := directory.meanings(given)) > 1:
        raise invalid(Problem("is ambiguous", "id", given, f"give one of the ids {', '.join(meanings)}"))
    previous, target = directory.find(name), directory.find(given)
    is_new = not directory.knows(target)
    target = given if is_new else target
    return AliasReceipt(
        status="duplicate", name=name, id=target, previous=previous, is_new_id=is_new, event=None
    )


def _aliased_before(tx: Transaction, earlier: Earlier, alias: AliasAdded) -> AliasReceipt:
    return replace(
        _unrecorded_alias(tx, alias), **tx.repeat_of(earlier.events[0]), event=earlier.events[0].id
    )


@decider(
    request=lambda alias: digest("match.alias", alias.model_dump(exclude_none=True)), replay=_aliased_before
)
def add_alias(tx: Transaction, alias: AliasAdded) -> Outcome[AliasReceipt]:
    reply = _unrecorded_alias(tx, alias)
    if reply.previous == reply.id:
        return Outcome(reply)
    event = tx.record(AliasAdded(kind=alias.kind, name=reply.name, id=reply.id))
    return Outcome(replace(reply, status="aliased", event=event.id), body=[f"It meant {reply.previous}."])


def _recordings_receipt(
    tx: Transaction, given: RecordingsImported, fields: dict[str, Any]
) -> RecordingsReceipt:
    nothing_new: dict[str, Any] = {"new": 0, "replaced": 0, "unchanged": len(given.recordings)}
    return RecordingsReceipt(**nothing_new | fields, games=len(tx.state.derive(league).games))


@decider(
    request=lambda given: digest("match.recordings", given.sha256 or given.recordings),
    replay=_replay(_recordings_receipt),
)
def import_recordings(tx: Transaction, given: RecordingsImported) -> Outcome[RecordingsReceipt]:
    """Only the recordings that are new or differ are stored, so a growing file can be imported often."""
    standing = {recording.key: recording for recording, _ in standing_recordings(tx.state)}
    latest = {recording.key: recording for recording in given.recordings}
    fresh = tuple(each for key, each in latest.items() if standing.get(key) != each)
    if not fresh:
        return Outcome(_recordings_receipt(tx, given, {"status": "duplicate", "event": None, "batch": None}))
    fields = _new_import(tx, given.model_copy(update={"recordings": fresh}), "recordings")
    replaced = sum(recording.key in standing for recording in fresh)
    counts = {
        "new": len(fresh) - replaced,
        "replaced": replaced,
        "unchanged": len(given.recordings) - len(fresh),
    }
    reply = _recordings_receipt(tx, given, fields | counts)
    return Outcome(reply, body=[tally(counts), *_provenance(given.sha256)])


def _sheets_of(tx: Transaction, source: str) -> list[Event[SheetImported]]:
    return [event for event in tx.state.events(SheetImported) if event.data.source == source]


def _sheet_receipt(tx: Transaction, sheet: SheetImported, fields: dict[str, Any]) -> SheetReceipt:
    current = [event.id for event in _sheets_of(tx, sheet.source)[-1:] if event.id != fields["event"]]
    funnel = tx.state.derive(league).funnel.counts(sheet.source)
    return SheetReceipt(
        **fields,
        source=sheet.source,
        rows=len(sheet.rows),
        funnel=funnel,
        replaced_by=next(iter(current), None),
    )


def _sheet_digest(sheet: SheetImported) -> str:
    return digest("match.sheet", sheet.source, sheet.model_dump_json(exclude={"file"}, exclude_none=True))


@decider(request=_sheet_digest, replay=_replay(_sheet_receipt))
def import_sheet(tx: Transaction, sheet: SheetImported) -> Outcome[SheetReceipt]:
    source = sheet.source
    for other in (event.data.source for event in current_sheets(tx.state)):
        if other != source and normalised(other) == normalised(source):
            reason = (
                f'differs from the source "{other}" only in case or punctuation, so games would count twice'
            )
            raise invalid(Problem(reason, "source", source, f'give "{other}" to replace that sheet'))
    standing = _sheets_of(tx, source)
    for same in (event for event in standing if event.request == tx.request):
        return Outcome(_sheet_receipt(tx, sheet, _old_import(tx, same)))
    fields = _new_import(tx, sheet, f"sheet {source}") | {"replaces": standing[-1].id if standing else None}
    reply = _sheet_receipt(tx, sheet, fields)
    replaces = [f"Replaces the sheet of event {reply.replaces}."] if reply.replaces else []
    funnel = f"Funnel at import: {tally(reply.funnel)}"
    return Outcome(reply, body=[*replaces, funnel, *_provenance(sheet.sha256)])
