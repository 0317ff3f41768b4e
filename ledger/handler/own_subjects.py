"""Says which of the users' own subjects a ledger has that cannot be used on this machine."""

from collections.abc import Iterable

from ledger.store.place import Place
from ledger_events.catalog import own_names, why_missing


def missing_subjects(place: Place, event_types: Iterable[str] = ()) -> dict[str, str]:
    """Of those that `ledger.yaml` lists, and those that have these types of event. Each has its reason."""
    names = dict.fromkeys([*place.placement.subjects, *own_names(event_types)])
    return {name: why for name in names if (why := why_missing(name))}


def notice(name: str, why: str) -> str:
    return f"the subject {name} is missing here: {why}. Its events are kept, but it has no views or commands"
