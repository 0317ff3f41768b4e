"""The tools that read."""

from dataclasses import replace
from datetime import date
from typing import Any

from pydantic import Field

from ledger.mcp.paging import Paged
from ledger.mcp.session import Session
from ledger.mcp.tool import Tool
from ledger.operations.logs import LogRequest
from ledger_events.base import Model
from ledger_projections.decisions.records import Decision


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


class _Search(Paged):
    text: str | None = Field(None, description="Occurs in its id, reasons or lesson, in any letter case.")
    agent: str | None = None
    decision_type: str | None = None
    since: date | None = Field(None, description="Made on or after this day.")
    until: date | None = Field(None, description="Made on or before this day.")
    open: bool | None = Field(None, description="True: only those without an outcome. False: only with.")


def search(session: Session, request: _Search, at: str | None) -> Any:
    """Find earlier decisions, with their outcomes and lessons, newest first."""
    filters = request.model_dump(exclude={"limit", "cursor"})
    found = session.book.decisions.search(
        **filters, limit=request.limit + 1, before=request.last_seen(), at=at
    )
    kept, cursor = request.first_of(found.decisions[::-1], lambda decision: decision.event_id)
    return {"decisions": kept, "next_cursor": cursor}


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


def ratings(session: Session, request: Paged, at: str | None) -> Any:
    """The league's ladder of leaders, best first, and how well it predicted the games."""
    ladder = session.book.matches.ratings(at=at)
    kept, paging = request.page(ladder.ratings, lambda standing: f"{standing.rank:08}")
    return {**vars(replace(ladder, ratings=tuple(kept))), **paging}


class _Log(Paged, LogRequest):
    after: str | None = Field(None, description="Only what landed after this commit.")


def log(session: Session, request: _Log, at: str | None) -> Any:
    """The audit log, newest first: who recorded, undid or restored which event, when and why, and what
    was recorded late or imported."""
    return session.book.audit.log(**request.model_dump(), at=at)


class _Show(Model):
    id: str = Field(description="The id, or a unique prefix of it.")


def show(session: Session, request: _Show, at: str | None) -> Any:
    """Everything about one decision, study, analysis, game, memo, event, batch or commit, with its
    history. `stands` is false if it was undone."""
    shown = session.book.audit.show(request.id, at=at)
    return {name: value for name, value in vars(shown).items() if name != "lines"}


TOOLS = (
    Tool(brief, _Brief, "reads"),
    Tool(due, _Due, "reads"),
    Tool(search, _Search, "reads"),
    Tool(scoreboard, Paged, "reads"),
    Tool(ratings, Paged, "reads"),
    Tool(log, _Log, "reads"),
    Tool(show, _Show, "reads"),
)
