"""Memos, as the rest of the product sees them."""

from collections.abc import Sequence

from ledger_projections.markdown import counted
from ledger_projections.memos.parameters import Memo, differences, in_force, rulebook
from ledger_projections.projection import Change, DayOf, Irregularity, Projection, Story
from ledger_projections.state import State


class MemosProjection(Projection):
    def irregularities(self, state: State) -> Sequence[Irregularity]:
        return state.derive(rulebook).irregularities

    def changes(self, before: State, after: State) -> Sequence[Change]:
        old, new = ({memo.event: memo for memo in state.derive(rulebook).memos} for state in (before, after))
        removed = [
            Change("memo", memo.memo_id, memo.title, None, f"{memo.memo_id} removed: {memo.title}")
            for event, memo in old.items()
            if event not in new
        ]
        added = [
            Change("memo", memo.memo_id, None, memo.title, f"{memo.memo_id} ratified: {memo.title}")
            for event, memo in new.items()
            if event not in old
        ]
        return [*removed, *added, *differences(in_force(before), in_force(after))]

    def status(self, state: State) -> Sequence[str]:
        memos = state.derive(rulebook).memos
        return [f"{counted(len(memos), 'memo')}, the latest {memos[-1].memo_id}"] if memos else []

    def story(self, state: State, ref: str, day_of: DayOf | None) -> Story | None:
        found = [memo for memo in state.derive(rulebook).memos if ref in (memo.memo_id, memo.event)]
        if not found:
            return None
        # Offline clones can give two memos one id. Both apply, so both are told.
        return Story("memo", found[-1], [line for memo in found for line in _told(memo)])


def _told(memo: Memo) -> list[str]:
    return [
        f"{memo.memo_id}: {memo.title}",
        f"dated {memo.date}, signed off by {', '.join(memo.signed_off_by)}",
        memo.rationale,
        *(f"- {change.text}" for change in memo.changes),
    ]
