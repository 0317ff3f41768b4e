"""Finds what someone typed into a view."""

import re

from ledger_projections.decisions.subject import SUBJECT
from ledger_projections.state import State

_BEFORE_HEADING = re.compile(r"^(?=#{1,6} )", re.MULTILINE)


def stray_text(state: State, edited: str) -> str:
    """The sections of an edited view that no view has. Any other text comes back whole."""
    known = {section for view in SUBJECT.views(state).values() for section in _sections(view)}
    return "\n\n".join(section for section in _sections(edited) if section not in known)


def _sections(text: str) -> list[str]:
    parts = (
        part
        for entry in re.split(r"^---\r?$", text, flags=re.MULTILINE)
        for part in _BEFORE_HEADING.split(entry)
    )
    return ["\n".join(part.strip().splitlines()) for part in parts if part.strip()]
