"""Every event that a history has held, with the commits that brought and removed it."""

from functools import cached_property

from ledger_events.base import AnyEvent
from ledger_projections.history import Commit, History, Step
from ledger_projections.state import State


class Trail:
    """For readers of the whole ledger: it reads the history once, where `History` looks each event up."""

    def __init__(self, state: State, history: History, commit: str) -> None:
        self.state, self.history, self.commit = state, history, commit
        self.steps: list[Step] = [step for step in history.steps() if step.commit not in history.cut_off]
        """The oldest commit of a shallow clone only seems to add all that it holds, and is left out."""
        self.moves: dict[str, list[tuple[str, bool]]] = {}
        """For each event, the commits that added (true) or removed (false) it, oldest first."""
        for step in self.steps:
            for ids, added in ((step.arrived, True), (step.removed, False)):
                for event_id in ids:
                    self.moves.setdefault(event_id, []).append((step.commit, added))

    @cached_property
    def events(self) -> dict[str, AnyEvent]:
        """Undone ones too, in order of id."""
        found = {event.id: event for event in self.state.all_events()}
        found |= {event_id: self.history.event(event_id) for event_id in self.moves.keys() - found.keys()}
        return dict(sorted(found.items()))

    def stands(self, event_id: str) -> bool:
        return self.state.event(event_id) is not None

    def commit_of(self, event_id: str) -> str | None:
        """The commit that first brought the event, if this clone has it."""
        moves = self.moves.get(event_id)
        return moves[0][0] if moves and moves[0][1] else None

    def undo_of(self, event_id: str) -> Commit | None:
        """With the author and reason of the undo itself, even if a host squashed it."""
        commit = self.undone_by(event_id)
        return self.history.as_told(commit, event_id, added=False) if commit else None

    def undone_by(self, event_id: str) -> str | None:
        removals = (commit for commit, added in reversed(self.moves.get(event_id, ())) if not added)
        return None if self.stands(event_id) else next(removals, None)
