"""Proves by commits that one event was recorded after another, and both after a registration.

Only ancestry can let a record in. A date can only keep one out, since any clock can be set.
"""

from datetime import datetime

from ledger_events.base import AnyEvent, Event
from ledger_events.studies import StudyRegistered
from ledger_projections.history import History

EARLIER = "not committed after the registration"
BACKDATED = "dated before the registration"
IMPORTED = "imported"
HINDSIGHT = "not committed before their outcome"


class Proof:
    """Knows the commits that descend from the one that brought the registration."""

    def __init__(self, history: History, registration: Event[StudyRegistered]) -> None:
        self.history = history
        self._registration = registration
        self._positions = {history.added_by(registration.id): 0}
        # For each commit, a bit for each earlier one that is not its ancestor: mostly none.
        self._beside = [0]
        for commit, parents in history.descendants(history.added_by(registration.id)):
            position, beside = len(self._beside), -1
            for parent in (self._positions[each] for each in parents if each in self._positions):
                between = (1 << (position - parent - 1)) - 1
                beside &= self._beside[parent] | between << (parent + 1)
            self._positions[commit] = position
            self._beside.append(beside)

    @property
    def registered_at(self) -> datetime:
        return self._registration.recorded_at

    def is_new(self, event_id: str) -> bool:
        return self.in_order(self._registration.id, event_id)

    def in_order(self, first_id: str, second_id: str) -> bool:
        """Whether the second event's commit descends from the first's, which is not an old one.

        A rebase can put any commit on top, but an event's number is above all that its writer saw.
        """
        first, second = (self._positions.get(self.history.added_by(each)) for each in (first_id, second_id))
        if first is None or second is None or int(first_id[:8]) >= int(second_id[:8]):
            return False
        return first < second and not self._beside[second] >> first & 1

    def why_not(self, event: AnyEvent, *, imported: bool = False) -> str | None:
        """Why the event is no evidence for the study, if it is not."""
        if not self.is_new(event.id):
            return EARLIER
        if imported:
            return IMPORTED
        return BACKDATED if event.recorded_at < self.registered_at else None
