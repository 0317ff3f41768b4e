"""What reverts and merges left odd among the questions, with the rule that was applied."""

from collections.abc import Iterator

from ledger_events.questions import AboutQuestion, as_text
from ledger_projections.projection import Irregularity
from ledger_projections.questions import fold
from ledger_projections.state import State

_WHY_IGNORED = {
    "repeated_request": "repeats a request that another clone had recorded, and only the first counts",
    "other_form": "does not fit the kind or options of the question's first forecast; no score uses it",
}


def irregularities(state: State) -> Iterator[Irregularity]:
    for event_id, kind in state.tables[fold.IGNORED].items():
        if (event := state.event(event_id)) and isinstance(event.data, AboutQuestion):
            text = f"event {event_id} on {event.data.question_id} {_WHY_IGNORED[kind]}"
            yield Irregularity(kind, text, (event_id,))
    for question_id, rows in state.tables[fold.RESOLUTIONS].items():
        if (
            len(rows) > 1
            or question_id not in state.tables[fold.ASKED]
            or question_id in state.tables[fold.OPEN]
        ):
            yield from _of_resolutions(state, question_id)


def _of_resolutions(state: State, question_id: str) -> Iterator[Irregularity]:
    holder = fold.resolution_of(state, question_id)
    for each in fold.resolutions_of(state, question_id):
        said = f"{question_id} is resolved as {as_text(each.outcome)} in event {each.event_id}"
        if holder is None:
            text = f"{said}, but no forecast stands that this could answer"
            yield Irregularity("no_question", text, (each.event_id,))
        elif each.outcome != holder.outcome:
            text = f"{said}, but {as_text(holder.outcome)} holds, from event {holder.event_id}"
            yield Irregularity("rival_resolution", text, (each.event_id, holder.event_id))
