"""Commit messages: users' text cannot forge a trailer or pass for a revert."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ledger_events.base import AnyEvent

UNDO, RESTORE, TYPE = "Ledger-Undo", "Ledger-Restore", "Ledger-Type"
DROPPED = "Ledger-Dropped"
"""Names an event that was rewritten out of the history on purpose."""
NOTE, CODE, SYNC, KEY = "Ledger-Note", "Ledger-Code", "Ledger-Sync", "Ledger-Key"
Trailers = list[tuple[str, str]]

_MAX_SUBJECT_CHARS = 120
_MAX_BODY_LINE_CHARS = 1000
_MAX_EVENTS_NAMED_SINGLY = 20
_MEANS_SOMETHING = re.compile(r"\s*(ledger-|this reverts|#|---|[\w-]+-by\s*:)", re.IGNORECASE)
# A squash indents the messages that it gathers.
_TRAILER = re.compile(r"^[ \t]*(Ledger-[A-Za-z]+): (.+?)[ \t\r]*$", re.MULTILINE)
_REVERT = re.compile(r"^[ \t]*This reverts commit ([0-9a-f]{7,40})\b", re.MULTILINE)
_REVERT_BRANCH = re.compile(r"\AMerge branch 'revert-([0-9a-f]{7,40})' into ")


def _line(text: str, limit: int) -> str:
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    return (text if len(text) <= limit else text[: limit - 1] + "…").rstrip()


def _harmless(line: str) -> str:
    return f"> {line}" if _MEANS_SOMETHING.match(line) else line


def compose(subject: str, body: Sequence[str], trailers: Trailers) -> str:
    """The trailers are always the last paragraph, which is the only one that git reads them from."""
    paragraphs = [
        _harmless(_line(subject, _MAX_SUBJECT_CHARS)),
        "\n".join(_harmless(_line(line, _MAX_BODY_LINE_CHARS)) for line in body).strip("\n"),
        trailer_lines(trailers),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def trailer_lines(trailers: Trailers) -> str:
    return "\n".join(
        f"{name}: {_line(value, _MAX_BODY_LINE_CHARS)}" for name, value in dict.fromkeys(trailers)
    )


def about(events: Sequence[AnyEvent]) -> Trailers:
    """The trailers by which `git log --grep` finds the commits that concern these events."""
    return [
        *(("Ledger-Batch", event.batch) for event in events if event.batch),
        *(("Ledger-Ref", ref) for event in events for ref in event.data.refs()),
    ]


def naming(trailer: str, events: Sequence[AnyEvent]) -> Trailers:
    """Names each event by its id, or by its batch when there are many."""
    sizes = Counter(event.batch for event in events)
    return [
        (trailer, event.batch if event.batch and sizes[event.batch] > _MAX_EVENTS_NAMED_SINGLY else event.id)
        for event in events
    ]


def trailers_in(message: str) -> Trailers:
    return _TRAILER.findall(message)


def named_by(trailer: str, trailers: Iterable[tuple[str, str]]) -> list[str]:
    return [value for name, value in trailers if name == trailer]


def reverted_commits(message: str) -> list[str]:
    """The commits that git's own "This reverts commit" lines name, or else GitLab's branch for a revert."""
    return _REVERT.findall(message) or _REVERT_BRANCH.findall(message)


def names_what_it_reverts(message: str) -> bool:
    """A message that has our trailers, or names a commit, says exactly what it takes back."""
    return bool(reverted_commits(message)) or any(name in (UNDO, RESTORE) for name, _ in trailers_in(message))


def subject_and_body(message: str) -> tuple[str, str]:
    subject, _, rest = message.partition("\n")
    return subject, _TRAILER.sub("", rest).strip()
