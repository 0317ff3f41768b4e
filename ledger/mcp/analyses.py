"""The tool for analyses."""

from typing import Any

from pydantic import Field

from ledger.api.namespace import WriteOptions
from ledger.commands.analyses import RunRequest
from ledger.mcp.session import Session
from ledger.mcp.tool import Tool
from ledger_events.subject import DetailedSubject


class _Analyze(RunRequest):
    # With a slash it would be a folder's path.
    analysis: str | None = Field(None, pattern="^[^/]+$", description="Default: the query picks one.")
    inputs: dict[str, list[Any] | dict[str, Any] | str] = Field(
        {}, description="By name: rows or a mapping, or the path of a file in the server's --files folder."
    )


def analyze(session: Session, request: _Analyze, options: WriteOptions) -> Any:
    """Run a gated analysis and record its report. `meta` (what is strong on a patch) takes the inputs
    heroes, before, matchups, builds and evidence; `fairness` (is a tournament fair) takes tournament and
    evidence. Evidence rows have source, url, tier (1-4), date and relevance. If the status is `unclear`,
    answer its `questions`. With verify_on and confidence, the verdict is also logged as a decision."""
    inputs = {
        name: session.file(value, f"inputs.{name}") if isinstance(value, str) else value
        for name, value in request.inputs.items()
    }
    return session.book.analyses.run(**{**vars(request), "inputs": inputs}, **options)


def tools(_subject: DetailedSubject) -> list[Tool]:
    return [Tool(analyze, _Analyze, "writes")]
