"""Which module defines which types of event. A module is imported when its first event is met."""

from functools import cache
from importlib import import_module

from ledger_events.base import Payload

SUBJECT_OF_PREFIX = {
    "decision": "decisions",
    "memo": "memos",
    "match": "matches",
    "study": "studies",
    "analysis": "analyses",
    "knowledge": "analyses",
}


def subject_of(event_type: str) -> str | None:
    """The subject that a type such as `decision.recorded` belongs to."""
    return SUBJECT_OF_PREFIX.get(event_type.partition(".")[0])


def payloads_of(subject: str) -> tuple[type[Payload], ...]:
    payloads: tuple[type[Payload], ...] = import_module(f"ledger_events.{subject}").PAYLOADS
    return payloads


@cache
def payload_class(event_type: str) -> type[Payload] | None:
    """The model of a type, or None if this release does not know it."""
    subject = subject_of(event_type)
    known = payloads_of(subject) if subject else ()
    return next((payload for payload in known if event_type == payload.TYPE), None)
