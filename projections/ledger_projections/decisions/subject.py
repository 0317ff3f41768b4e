"""Decisions, as the rest of the product sees them."""

from collections.abc import Mapping, Sequence

from ledger_events.base import AnyEvent
from ledger_events.decisions import DecisionCalibrated
from ledger_projections.decisions import fold, log, review, scoreboard
from ledger_projections.history import History
from ledger_projections.markdown import counted
from ledger_projections.state import State
from ledger_projections.subject import Change, Irregularity, Patch, Story, Subject

LOG, SCOREBOARD, REVIEW = "decisions-log.md", "variant-scoreboard.md", "calibration-review.md"
# Each replacement searches the whole log, so past this many it is quicker to render it again.
_MAX_REPLACEMENTS = 100


class _Decisions(Subject):
    def fold(self, state: State, event: AnyEvent) -> None:
        fold.fold(state, event)

    def views(self, state: State) -> Mapping[str, str]:
        return {LOG: log.render(state), SCOREBOARD: scoreboard.render(state), REVIEW: review.render(state)}

    def revise(self, state: State, added: Sequence[AnyEvent]) -> Mapping[str, str | Patch] | None:
        calibrations = sum(isinstance(event.data, DecisionCalibrated) for event in added)
        if calibrations > _MAX_REPLACEMENTS:
            return None
        patches = {LOG: log.patch(state, added), REVIEW: review.patch(state, added)}
        return {**patches, SCOREBOARD: scoreboard.render(state)} if calibrations else patches

    def irregularities(self, state: State) -> Sequence[Irregularity]:
        return review.irregularities(state)

    def changes(self, before: State, after: State) -> Sequence[Change]:
        from ledger_projections.decisions.changes import changes

        return changes(before, after)

    def status(self, state: State) -> Sequence[str]:
        still_open, verified = (len(state.tables[name].items()) for name in (fold.OPEN, fold.CALIBRATED))
        return [f"{counted(still_open + verified, 'decision')}, {still_open} open"]

    def story(self, state: State, history: History, ref: str) -> Story | None:
        from ledger_projections.decisions.story import story

        return story(state, ref)


SUBJECT = _Decisions()
