"""A question as replies give it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

from ledger_events.base import as_percent
from ledger_events.questions import Answer, Kind
from ledger_projections.questions import fold, lookups
from ledger_projections.questions.course import Course, Form
from ledger_projections.scoring.scores import DIGITS, pooled
from ledger_projections.state import State

Stated = float | dict[str, float]
"""The chance of yes; the chance of each option; or `low`, `high` and their `probability`."""


@dataclass(frozen=True)
class Question:
    """`forecasts` has each forecaster's that holds. `event_id` is the question's first."""

    question_id: str
    question: str
    kind: Kind
    options: list[str] | None
    status: str
    due_on: date | None
    outcome: Answer | None
    resolved_at: datetime | None
    forecasts: dict[str, Stated]
    consensus: Stated | None
    imported: bool
    event_id: str


@dataclass(frozen=True)
class FoundQuestions:
    questions: list[Question]
    next_cursor: str | None = None


def in_words(chances: Stated) -> str:
    """Rounded to whole percents, unless that would make it certain."""
    if isinstance(chances, dict):
        return " ".join(f"{option}={in_words(chance)}" for option, chance in chances.items())
    return as_percent(round(chances, 2) if 0.005 < chances < 0.995 else chances)


def stated(form: Form, figures: Sequence[float]) -> Stated:
    if form.kind == "yes/no":
        return figures[0]
    return dict(zip(form.options or ("low", "high", "probability"), figures, strict=True))


def describe(state: State, course: Course) -> Question:
    form, resolution = course.form, course.resolution
    lasts = {name: last for name in course.statements if (last := course.last_by(name))}
    figures = {name: last.figures for name, last in lasts.items() if last.figures}
    pool = [each for name, each in figures.items() if not lookups.is_baseline(state, name)]
    consensus = pooled([*map(form.chances, pool)]) if pool and form.answers else None
    return Question(
        question_id=course.question_id,
        question=course.question,
        kind=form.kind,
        options=form.options or None,
        status="resolved" if resolution else "open",
        due_on=date.fromisoformat(course.due_on) if course.due_on else None,
        outcome=resolution.outcome if resolution else None,
        resolved_at=datetime.fromtimestamp(resolution.time, UTC) if resolution else None,
        forecasts={name: stated(form, each) for name, each in figures.items()},
        consensus=stated(form, [round(chance, DIGITS) for chance in consensus]) if consensus else None,
        imported=any(each.imported for statements in course.statements.values() for each in statements),
        event_id=course.first_event_id,
    )


def due_ids(state: State, on: date) -> list[str]:
    """The open questions whose answer was expected by that day, longest overdue first."""
    days = {key: state.tables[fold.DUE].get(key) for key in lookups.question_ids(state, is_open=True)}
    return sorted((key for key, day in days.items() if day and day <= on.isoformat()), key=days.__getitem__)


def due(state: State, on: date, forecasters: Collection[str] = ()) -> list[Question]:
    """With `forecasters`, only those that one of them has forecast."""
    courses = filter(None, (lookups.course_of(state, key) for key in due_ids(state, on)))
    return [
        describe(state, each) for each in courses if not forecasters or any(map(each.last_by, forecasters))
    ]
