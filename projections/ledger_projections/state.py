"""The events that stand in one commit's tree, folded in order of name."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from ledger_events.base import AnyEvent, Event, Payload
from ledger_projections.catalog import projection_for
from ledger_projections.tables import Tables

PayloadT = TypeVar("PayloadT", bound=Payload)
T = TypeVar("T")


class State:
    """`tables` may continue a saved fold; `load` then fetches that fold's events when asked for."""

    def __init__(
        self, tables: Tables | None = None, load: Callable[[str], AnyEvent | None] | None = None
    ) -> None:
        self.tables = Tables() if tables is None else tables
        self._load = load
        self._events: dict[str, AnyEvent] = {}
        self._derived: dict[Callable[[State], Any], Any] = {}
        self.save: Callable[[], None] | None = None
        """Writes the tables to the cache. Set only while the cache holds these very events."""

    @classmethod
    def of(cls, events: Iterable[AnyEvent]) -> "State":
        """Fold these events, which are in order of id, from nothing."""
        state = cls()
        for event in events:
            state.add(event)
        return state

    def add(self, event: AnyEvent) -> None:
        """Fold in an event that sorts after all the others."""
        event_type = event.data.TYPE
        self._events[event.id] = event
        self._derived.clear()
        self.save = None
        self.tables[event_type][event.id] = 1
        self._count("types", event_type)
        if event.batch:
            self._count("batches", event.batch)
        projection_for(event_type).fold(self, event)

    def _count(self, table: str, key: str) -> None:
        counts = self.tables[table]
        counts[key] = (counts.get(key) or 0) + 1

    def event(self, event_id: str) -> AnyEvent | None:
        """The event, if it stands."""
        # Kept once loaded: every ruling of a batch asks for the same large sheet.
        if event_id not in self._events and self._load and (loaded := self._load(event_id)):
            self._events[event_id] = loaded
        return self._events.get(event_id)

    def find(self, event_id: str, kind: type[PayloadT]) -> Event[PayloadT] | None:
        """The event, if it stands and is of this kind."""
        event = self.event(event_id)
        return cast(Event[PayloadT], event) if event and type(event.data) is kind else None

    def get(self, event_id: str, kind: type[PayloadT]) -> Event[PayloadT]:
        """An event that a table of this state names, and that therefore stands."""
        event = self.find(event_id, kind)
        if event is None:
            raise KeyError(event_id)
        return event

    def events(self, kind: type[PayloadT]) -> list[Event[PayloadT]]:
        """The standing events of one kind, oldest first."""
        return [self.get(event_id, kind) for event_id, _ in self.tables[kind.TYPE].items()]

    def all_events(self) -> list[AnyEvent]:
        ids = sorted(event_id for kind in self.counts() for event_id, _ in self.tables[kind].items())
        return [event for event in map(self.event, ids) if event]

    def counts(self) -> dict[str, int]:
        """How many events of each type stand."""
        return dict(self.tables["types"].items())

    def standing_in(self, batch: str) -> int:
        return self.tables["batches"].get(batch) or 0

    def derive(self, projection: Callable[["State"], T]) -> T:
        """`projection(state)`, computed once until the next event is added."""
        if projection not in self._derived:
            self._derived[projection] = projection(self)
        return cast(T, self._derived[projection])

    def remember(self, table: str, key: str, value: Any) -> None:
        """Keeps a costly result beside the fold. It outlives added events, so it must name its basis."""
        self.tables[table][key] = value
        if self.save:
            self.save()
