"""Which events the fold has tied together: those that read or set rows with the same key, in any table.

A key that ends in an event's id counts as that id. An event's tie to its own id needs no row.
"""

from collections.abc import Iterable, Iterator

from ledger_projections.tables import Tables

TIES = "ties"  # "<key>\n<event>", for each key that the event's fold touched
TANGLED = "tangled"  # a table whose rows may all depend on each other, since a fold listed them
_ID_CHARS = 17


def tie_of(key: str) -> str:
    end = key[-_ID_CHARS:]
    return end if end[8:9] == "-" and end[:8].isdigit() else key


def note(tables: Tables, event_id: str, keys: Iterable[str]) -> None:
    for tie in {tie_of(key) for key in keys if not key.endswith(event_id)}:
        tables[TIES][f"{tie}\n{event_id}"] = 1
    while tables.watch.scanned:
        tables[TANGLED][tables.watch.scanned.pop()] = 1


def noted(tables: Tables) -> set[str]:
    """Every tie of a fold that is all in memory."""
    return {key[: -_ID_CHARS - 1] for key in tables[TIES].changes}


def tied_to(tables: Tables, tie: str) -> Iterator[str]:
    """The ids of the events that touched a key, apart from the event whose id it is."""
    return (key[-_ID_CHARS:] for key, _ in tables[TIES].each(f"{tie}\n", f"{tie}\n~"))
