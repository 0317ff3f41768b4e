"""What an agent should know before it decides, in under 300 words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from ledger_events.decisions import DecisionRecorded
from ledger_projections.decisions import records, scoreboard
from ledger_projections.decisions.fold import REVIEW
from ledger_projections.decisions.misjudgment import MIN_DECISIONS, Misjudgment, misjudgments
from ledger_projections.decisions.records import Decision
from ledger_projections.decisions.scoreboard import TILT_MINIMUM, TILT_WINDOW
from ledger_projections.markdown import counted, one_line
from ledger_projections.projection import DayOf
from ledger_projections.state import State

# Together these bound the text: see the test of the longest brief.
_LISTED = 3
_NAME_WORDS, _RECOMMENDATION_WORDS, _LESSON_WORDS = 5, 8, 22
_CHARS_PER_WORD = 12

_LABELS = {
    (True, "too high"): "Overconfident",
    (True, "too low"): "Underconfident",
    (False, "too high"): "Too hopeful",
    (False, "too low"): "Too doubtful",
}


@dataclass(frozen=True)
class AgentBrief:
    """`text` is the brief. `misses` are the newest few, and `due` the longest overdue of `total_due`.

    `total_unscheduled` are open too, but wait for a week or season whose end no calendar gives.
    """

    agent: str
    on: date
    text: str
    verified: int
    tilt: str
    brier: float | None
    misjudgments: list[Misjudgment]
    misses: list[Decision]
    due: list[Decision]
    total_due: int
    total_unscheduled: int


def brief(state: State, agent: str, on: date, resolve: DayOf | None = None) -> AgentBrief:
    row, due = scoreboard.row_of(state, agent), records.due(state, on, resolve, agent)
    facts = AgentBrief(
        agent=agent,
        on=on,
        text="",
        verified=row.total,
        tilt=row.tilt,
        brier=row.brier,
        misjudgments=misjudgments(scoreboard.scoreboard(state).reliability.get(agent, [])),
        misses=list(islice(_misses(state, agent, resolve), _LISTED)),
        due=due.decisions[:_LISTED],
        total_due=len(due.decisions),
        total_unscheduled=len(due.unscheduled),
    )
    return replace(facts, text="\n".join([*_record(facts), *_lessons(facts), *_due(facts)]))


def _misses(state: State, agent: str, resolve: DayOf | None) -> Iterator[Decision]:
    for _, (kind, decision) in reversed(state.tables[REVIEW].items()):
        if kind == "confident_miss":
            event = state.get(decision, DecisionRecorded)
            if event.data.emitted_by == agent:
                yield records.describe(state, event, resolve)


def _clipped(text: str, words: int) -> str:
    whole = " ".join(one_line(text).split())
    kept = " ".join(whole.split()[:words])[: words * _CHARS_PER_WORD].rstrip()
    return kept if kept == whole else f"{kept}…"


def _record(facts: AgentBrief) -> Iterator[str]:
    yield f"Brief for {_clipped(facts.agent, _NAME_WORDS)}, {facts.on}"
    if facts.brier is None:
        yield "Record: no verified decisions yet."
    else:
        yield f"Record: {facts.verified} verified, Brier score {facts.brier:.3f} (a coin toss gets 0.25)."
    if facts.verified < TILT_MINIMUM:
        yield f"Tilt: neutral until {TILT_MINIMUM} are verified."
    elif facts.tilt == "neutral":
        yield "Tilt: neutral. Weigh advocate and critic evenly."
    else:
        side, window = facts.tilt.rstrip("+"), min(facts.verified, TILT_WINDOW)
        yield f"Tilt: {facts.tilt}. The {side} was right more often in your last {window}; heed it more."
    for band in facts.misjudgments[:_LISTED]:
        label = _LABELS[band.lower >= 0.5, band.confidence_was]
        yield (
            f"{label} at {band.lower:.1f}-{band.upper:.1f}: you said "
            f"{band.stated:.0%}, and {band.observed:.0%} of {band.count} happened. "
            f"State {'less' if band.confidence_was == 'too high' else 'more'}."
        )
    if not facts.misjudgments:
        few = facts.verified < MIN_DECISIONS
        yield f"Confidence: {'too few outcomes to judge' if few else 'no clear error in the counts so far'}."


def _lessons(facts: AgentBrief) -> Iterator[str]:
    yield "Recent confident misses:" if facts.misses else "Confident misses: none."
    for miss in facts.misses:
        critic = ", critic was right" if miss.variant_that_was_right == "critic" else ""
        said = _clipped(miss.recommendation, _RECOMMENDATION_WORDS)
        lesson = f' Lesson: "{_clipped(miss.lesson, _LESSON_WORDS)}"' if miss.lesson else ""
        yield f'- {miss.decision_id} "{said}" ({miss.confidence:.2f}): {miss.outcome}{critic}.{lesson}'


def _due(facts: AgentBrief) -> Iterator[str]:
    first = ", the oldest first" if facts.total_due > len(facts.due) else ""
    yield f"Due to calibrate: {facts.total_due}{first}:" if facts.due else "Due: nothing."
    for each in facts.due:
        yield f'- {each.decision_id} "{_clipped(each.recommendation, _RECOMMENDATION_WORDS)}", {each.due_on}'
    if facts.total_unscheduled:
        yield f"Open without a due date: {counted(facts.total_unscheduled, 'decision')}."
