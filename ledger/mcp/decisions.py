"""The tools for decisions."""

from datetime import date
from typing import Any

from pydantic import Field

from ledger.api.decisions import Decisions
from ledger.api.namespace import WriteOptions
from ledger.commands.decisions.requests import AppendRequest, CalibrateRequest, PostponeRequest
from ledger.commands.decisions.schemas import narrow
from ledger.filters import filters_of
from ledger.mcp.paging import MAX_LIST_ITEMS, Paged, paged
from ledger.mcp.session import Session
from ledger.mcp.tool import Tool
from ledger_events.base import Model
from ledger_events.subject import DetailedSubject
from ledger_projections.decisions.records import Decision


def append(session: Session, request: AppendRequest, options: WriteOptions) -> Any:
    """Record a decision at the moment that you make it. The reply has its `decision_id`. Sending the same
    again is safe: the status is then `duplicate`, and nothing is written."""
    return session.book.decisions.append(request, **options)


def calibrate(session: Session, request: CalibrateRequest, options: WriteOptions) -> Any:
    """Record how a decision turned out, once. Add a `lesson` after a miss: the agent's next brief repeats
    it. The reply has the agent's new scoreboard row."""
    return session.book.decisions.calibrate(request, **options)


class _Submit(Model):
    payloads: list[dict[str, Any]] = Field(max_length=MAX_LIST_ITEMS)


def submit(session: Session, request: _Submit, options: WriteOptions) -> Any:
    """Record several decisions and calibrations as one all-or-nothing commit. Each payload has the fields
    of `append` with timestamp_iso8601, or those of `calibrate` with outcome_recorded_on."""
    for number, payload in enumerate(request.payloads, 1):
        session.check_payload(payload, number)
    return session.book.submit(request.payloads, **options)


def postpone(session: Session, request: PostponeRequest, options: WriteOptions) -> Any:
    """Move the day on which a decision is due, when its outcome cannot be known yet."""
    return session.book.decisions.postpone(**vars(request), **options)


class _Brief(Model):
    agent: str = Field(description="Your name, as in emitted_by.")
    on: date | None = Field(None, description="List what is due by this day; default: today in UTC.")


def brief(session: Session, request: _Brief, at: str | None) -> Any:
    """Read this before you decide. `text` gives your tilt, where you have been over- or underconfident,
    your recent confident misses with their lessons, and what you have due."""
    return session.book.agents.brief(request.agent, on=request.on, at=at)


class _Due(Paged):
    agent: str | None = None
    on: date | None = Field(None, description="Default: today in UTC.")


def due(session: Session, request: _Due, at: str | None) -> Any:
    """List the decisions that are waiting to be calibrated, longest overdue first. `unscheduled` come
    last: they are open, but no calendar says when their week or season ends."""

    def place(decision: Decision) -> str:
        return f"{decision.due_on or 'unscheduled'} {decision.event_id}"

    found = session.book.decisions.due(request.on, agent=request.agent, at=at)
    kept, paging = request.page([*found.decisions, *found.unscheduled], place)
    listed, unscheduled = [d for d in kept if d.due_on], [d for d in kept if not d.due_on]
    return {"decisions": listed, "on": found.on, "unscheduled": unscheduled, **paging}


def search(session: Session, request: Any, at: str | None) -> Any:
    """Find earlier decisions, with their outcomes and lessons, newest first."""
    found = session.book.decisions.search(**dict(request), at=at)
    return {"decisions": found.decisions[::-1], "next_cursor": found.next_cursor}


def scoreboard(session: Session, request: Paged, at: str | None) -> Any:
    """Each agent's verified decisions: how often advocate, critic and synthesis were right, its tilt, its
    Brier score, and its stated confidence against the observed rate."""
    board = session.book.decisions.scoreboard(at=at)
    kept, paging = request.page(board.agents, lambda row: row.agent)
    return {
        "agents": kept,
        "reliability": {row.agent: board.reliability[row.agent] for row in kept},
        **paging,
    }


def tools(_subject: DetailedSubject) -> list[Tool]:
    return [
        Tool(append, AppendRequest, "writes", narrow=narrow),
        Tool(calibrate, CalibrateRequest, "writes"),
        Tool(submit, _Submit, "writes"),
        Tool(postpone, PostponeRequest, "writes"),
        Tool(brief, _Brief, "reads"),
        Tool(due, _Due, "reads"),
        Tool(search, paged(filters_of(Decisions.search)), "reads"),
        Tool(scoreboard, Paged, "reads"),
    ]
