"""Records what a league's files say: names, recordings and sheets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ledger.commands.transaction import Outcome, Receipt, Transaction, digest
from ledger.errors import Problem, invalid
from ledger_events.base import AnyEvent, Payload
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


def _import(
    tx: Transaction, request: str, payload: Payload, batch_name: str, earlier: Sequence[AnyEvent]
) -> dict[str, Any]:
    """Records the payload unless an earlier event did; gives the fields that every import's reply has."""
    for event in earlier:
        return {**tx.repeat_of(event), "event": event.id, "batch": event.batch}
    event = tx.record(payload, request=request, batch=tx.new_batch(batch_name))
    return {"status": "imported", "event": event.id, "batch": event.batch}


def _provenance(sha256: str | None) -> list[str]:
    return [f"sha256 {sha256}"] if sha256 else []


def import_identities(tx: Transaction, listed: IdentitiesImported) -> Outcome[IdentitiesReceipt]:
    request = digest("match.identities", listed.players, listed.maps)
    latest = tx.state.events(IdentitiesImported)[-1:]
    earlier = tx.retried(request) or [event for event in latest if event.request == request]
    fields = _import(tx, request, listed, "identities", earlier)
    names = names_in(tx.state, ())
    ambiguous = (*_ambiguous(listed.players, names.players), *_ambiguous(listed.maps, names.maps))
    reply = IdentitiesReceipt(
        **fields, players=len(listed.players), maps=len(listed.maps), ambiguous=ambiguous
    )
    return Outcome(reply, body=_provenance(listed.sha256))


def _ambiguous(identities: Sequence[Identity], directory: Directory) -> list[str]:
    names = (name for identity in identities for name in identity.names)
    return list({normalised(name): name for name in names if len(directory.meanings(name)) > 1}.values())


def add_alias(tx: Transaction, alias: AliasAdded) -> Outcome[AliasReceipt]:
    """The target may be an id, a name of one, or a new id."""
    request = digest("match.alias", alias)
    directory = tx.state.derive(league).names.of(alias.kind)
    name, given = alias.name.removeprefix(UNRESOLVED), alias.id.removeprefix(UNRESOLVED)
    if not name or not given:
        raise invalid(Problem("must not be empty", "id" if name else "name", UNRESOLVED))
    if not directory.knows(given) and len(meanings := directory.meanings(given)) > 1:
        raise invalid(Problem("is ambiguous", "id", given, f"give one of the ids {', '.join(meanings)}"))
    previous, target = directory.find(name), directory.find(given)
    is_new = not directory.knows(target)
    target = given if is_new else target
    said: dict[str, Any] = {"name": name, "id": target, "previous": previous, "is_new_id": is_new}
    for earlier in tx.retried(request):
        return Outcome(AliasReceipt(**tx.repeat_of(earlier), event=earlier.id, **said))
    if previous == target:
        return Outcome(AliasReceipt(status="duplicate", event=None, **said))
    event = tx.record(AliasAdded(kind=alias.kind, name=name, id=target), request=request)
    return Outcome(AliasReceipt(status="aliased", event=event.id, **said), body=[f"It meant {previous}."])


def import_recordings(tx: Transaction, given: RecordingsImported) -> Outcome[RecordingsReceipt]:
    """Only the recordings that are new or differ are stored, so a growing file can be imported often."""
    request = digest("match.recordings", given.sha256 or given.recordings)
    standing = {recording.key: recording for recording, _ in standing_recordings(tx.state)}
    latest = {recording.key: recording for recording in given.recordings}
    earlier = tx.retried(request)
    fresh = () if earlier else tuple(each for key, each in latest.items() if standing.get(key) != each)
    fields: dict[str, Any] = {"status": "duplicate", "event": None, "batch": None}
    if fresh or earlier:
        fields = _import(tx, request, given.model_copy(update={"recordings": fresh}), "recordings", earlier)
    replaced = sum(recording.key in standing for recording in fresh)
    counts = {
        "new": len(fresh) - replaced,
        "replaced": replaced,
        "unchanged": len(given.recordings) - len(fresh),
    }
    fields |= counts
    reply = RecordingsReceipt(**fields, games=len(tx.state.derive(league).games))
    return Outcome(reply, body=[tally(counts), *_provenance(given.sha256)])


def import_sheet(tx: Transaction, sheet: SheetImported) -> Outcome[SheetReceipt]:
    source = sheet.source
    for other in (event.data.source for event in current_sheets(tx.state)):
        if other != source and normalised(other) == normalised(source):
            reason = (
                f'differs from the source "{other}" only in case or punctuation, so games would count twice'
            )
            raise invalid(Problem(reason, "source", source, f'give "{other}" to replace that sheet'))
    request = digest("match.sheet", source, sheet.model_dump_json(exclude={"file"}, exclude_none=True))
    standing = [event for event in tx.state.events(SheetImported) if event.data.source == source]
    earlier = tx.retried(request) or [event for event in standing if event.request == request]
    fields = _import(tx, request, sheet, f"sheet {source}", earlier)
    if standing and standing[-1].id != fields["event"]:
        fields["replaced_by" if earlier else "replaces"] = standing[-1].id
    funnel = tx.state.derive(league).funnel.counts(source)
    reply = SheetReceipt(**fields, source=source, rows=len(sheet.rows), funnel=funnel)
    replaces = [f"Replaces the sheet of event {reply.replaces}."] if reply.replaces else []
    return Outcome(reply, body=[*replaces, f"Funnel at import: {tally(funnel)}", *_provenance(sheet.sha256)])
