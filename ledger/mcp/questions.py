"""The tools for questions."""

from typing import Any

from pydantic import Field

from ledger.api.namespace import WriteOptions
from ledger.api.questions import Questions
from ledger.commands.questions.requests import ForecastRequest, ResolveRequest, WithdrawRequest
from ledger.filters import filters_of
from ledger.mcp.paging import MAX_LIST_ITEMS, Detail, only, paged
from ledger.mcp.session import Session
from ledger.mcp.tool import Tool
from ledger_events.base import Model
from ledger_events.subject import DetailedSubject
from ledger_projections.questions.records import Question

_FORECASTING = ("forecasting",)
_MAIN_SCORES = ("name", "resolved", "relative", "brier", "corrected_brier", "ranges")


def listed(session: Session, found: list[Question], detail: bool | None) -> list[Any]:
    """Brief ones leave out what others said, which would sway whoever is about to forecast."""
    if not session.is_brief(detail):
        return found
    return [only(each, "question_id", "question", "options", "due_on", "outcome") for each in found]


def forecast(session: Session, request: ForecastRequest, options: WriteOptions) -> Any:
    """Put a probability on a question, or update yours. The reply has the `question_id`."""
    return session.book.questions.forecast(**vars(request), **options)


def resolve(session: Session, request: ResolveRequest, options: WriteOptions) -> Any:
    """Give a question its answer, once, for every forecaster."""
    return session.book.questions.resolve(**vars(request), **options)


class _Outcomes(Model):
    outcomes: dict[str, str | float | bool] = Field(max_length=MAX_LIST_ITEMS, description="By question_id.")
    why: str | None = None


def resolve_many(session: Session, request: _Outcomes, options: WriteOptions) -> Any:
    """Resolve several questions as one all-or-nothing commit."""
    return session.book.questions.resolve_many(request.outcomes, why=request.why, **options)


def withdraw(session: Session, request: WithdrawRequest, options: WriteOptions) -> Any:
    """Withdraw your forecast."""
    return session.book.questions.withdraw(**vars(request), **options)


def questions(session: Session, request: Any, at: str | None) -> Any:
    """Find questions, newest first."""
    filters = dict(request)
    detail = filters.pop("detail")
    found = session.book.questions.search(**filters, at=at)
    return {"questions": listed(session, found.questions[::-1], detail), "next_cursor": found.next_cursor}


class _Leaderboard(Detail, filters_of(Questions.leaderboard)):  # type: ignore[misc]
    pass


def leaderboard(session: Session, request: _Leaderboard, at: str | None) -> Any:
    """The forecasters, best first. Lower scores are better."""
    filters = dict(request)
    is_brief = session.is_brief(filters.pop("detail"))
    board = session.book.questions.leaderboard(**filters, at=at)
    if not is_brief:
        return board
    rows = {
        name: [only(row, *_MAIN_SCORES) for row in getattr(board, name)] for name in ("forecasters", "groups")
    }
    return {
        **rows,
        "consensus": only(board.consensus, "resolved", "brier"),
        "lead": board.lead and board.lead.text,
    }


class _Compare(filters_of(Questions.compare, but=("a", "b"))):  # type: ignore[misc]
    a: str = Field(description="A forecaster, a tag such as model=x, or consensus.")
    b: str


def compare(session: Session, request: _Compare, at: str | None) -> Any:
    """Whether a forecasts better than b, or whether it may be luck."""
    return session.book.questions.compare(**dict(request), at=at)


def tools(_subject: DetailedSubject) -> list[Tool]:
    return [
        Tool(forecast, ForecastRequest, "writes", sets=_FORECASTING, when="to say how likely something is"),
        Tool(resolve, ResolveRequest, "writes", sets=_FORECASTING, when="once you know a question's answer"),
        Tool(resolve_many, _Outcomes, "writes"),
        Tool(withdraw, WithdrawRequest, "writes", sets=_FORECASTING),
        Tool(questions, paged(Detail, filters_of(Questions.search)), "reads", sets=_FORECASTING),
        Tool(leaderboard, _Leaderboard, "reads", sets=_FORECASTING),
        Tool(compare, _Compare, "reads"),
    ]
