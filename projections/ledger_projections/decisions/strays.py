"""Finds what someone typed into a view."""

import re

from ledger_projections.decisions import log, records, review, scoreboard
from ledger_projections.state import State

# A line, and those after it up to a heading or a rule. A code block, as around flagged text, is never split.
_SECTION = re.compile(
    r"^(?!---\r?$).+(?:\n(?:```+text\r?\n(?:.*\n)*?```+\r?$|(?!#{1,6} |---\r?$).*))*", re.MULTILINE
)


def stray_text(state: State, edited: str) -> str:
    """The sections of an edited view that no view has. Any other text comes back whole."""
    # The edited copy may date from before an outcome came in.
    while_open = (log.open_entry(state, event) for event in records.standing(state))
    views = (view.render(state) for view in (log, scoreboard, review))
    known = {section for text in (*views, *while_open) for section in _sections(text)}
    return "\n\n".join(section for section in _sections(edited) if section not in known)


def _sections(text: str) -> list[str]:
    return ["\n".join(part.strip().splitlines()) for part in _SECTION.findall(text) if part.strip()]
