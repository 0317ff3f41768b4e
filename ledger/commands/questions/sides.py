"""What a name in a comparison means. A misspelt one must not pass for one with no record."""

from collections.abc import Callable, Sequence

from ledger.errors import Problem, Refused, did_you_mean
from ledger_projections.decisions.agents import current_name
from ledger_projections.lists import abridged
from ledger_projections.questions import lookups
from ledger_projections.questions.comparison import CONSENSUS, Side, consensus_side, side_of
from ledger_projections.questions.scored import positions
from ledger_projections.questions.selection import Selection, has_tag, tag_text, tagged
from ledger_projections.state import State


def _tags_in_use(state: State) -> list[tuple[str, str]]:
    everyones = (own for course in lookups.courses(state) for own in course.statements.values())
    return sorted({tag for own in everyones for said in own for tag in said.tags.items()})


def _is_in_use(state: State, wanted: str) -> bool:
    return any(has_tag({name: value}, wanted) for name, value in state.derive(_tags_in_use))


def check_tags(
    state: State, tags: Sequence[str], group_by: str | None, notify: Callable[[str], None]
) -> None:
    for wanted in filter(None, [*tags, group_by]):
        if not _is_in_use(state, wanted):
            known = [
                tag_text(name, value if "=" in wanted else "") for name, value in state.derive(_tags_in_use)
            ]
            hint = did_you_mean(wanted, known)
            notify(f"warning: no forecast has the tag {wanted!r}" + (f"; {hint}" if hint else ""))


def side_named(state: State, selection: Selection, typed: str, field: str) -> Side:
    chosen, names = selection.of(state.derive(positions)), lookups.forecasters(state)
    if (name := current_name(state, typed)) in names:
        return side_of([each for each in chosen if each.forecaster == name])
    if typed == CONSENSUS:
        return consensus_side(chosen)
    if _is_in_use(state, typed):
        return side_of(tagged(chosen, [typed]))
    known = [*names, *(tag_text(*tag) for tag in state.derive(_tags_in_use)), CONSENSUS]
    hint = did_you_mean(typed, known) or f"there are {', '.join(abridged(known, 20))}"
    raise Refused("not_found", Problem("is neither a forecaster nor a tag", field, typed, hint))
