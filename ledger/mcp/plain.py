"""A tool for each command of a subject's declaration, called SUBJECT_COMMAND."""

from typing import Any

from ledger.api.namespace import WriteOptions
from ledger.mcp.session import Session
from ledger.mcp.tool import Tool
from ledger_events.installed import request_model
from ledger_events.subject import DetailedSubject, loaded


def tools(subject: DetailedSubject) -> list[Tool]:
    return [_tool(subject.name, word, loaded(decide)) for word, decide in subject.commands.items()]


def _tool(subject: str, word: str, decide: Any) -> Tool:
    def run(session: Session, request: Any, options: WriteOptions) -> Any:
        return session.book.run(subject, word, request, **options)

    run.__name__, run.__doc__ = f"{subject}_{word}", decide.__doc__
    return Tool(run, request_model(decide), "writes")
