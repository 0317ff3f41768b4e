"""The tools for matches."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from ledger.api.namespace import WriteOptions
from ledger.mcp.paging import Paged
from ledger.mcp.session import Session
from ledger.mcp.tool import Tool
from ledger_events.base import Model
from ledger_events.subject import DetailedSubject


def ratings(session: Session, request: Paged, at: str | None) -> Any:
    """The league's ladder of leaders, best first, and how well it predicted the games."""
    ladder = session.book.matches.ratings(at=at)
    kept, paging = request.page(ladder.ratings, lambda standing: f"{standing.rank:08}")
    return {**vars(replace(ladder, ratings=tuple(kept))), **paging}


class _Batch(Model):
    source: str | None = Field(None, description="The sheet's name; needed when there are several.")
    again: bool = Field(False, description="Also bring back rulings that were undone.")


def adjudicate_batch(session: Session, request: _Batch, options: WriteOptions) -> Any:
    """Settle, in one commit, each unclear game whose row in an imported sheet passes the gates of the memo
    in force. The reply lists what is applied, what is skipped and why, and how the ratings move."""
    return session.book.matches.adjudicate_batch(**vars(request), **options)


def tools(_subject: DetailedSubject) -> list[Tool]:
    return [Tool(ratings, Paged, "reads"), Tool(adjudicate_batch, _Batch, "applies", needs_operator=True)]
