"""Finds a subject, by its name or by a type of event. Users' own are looked for only when they are named."""

import re
from collections.abc import Iterable
from functools import cache

from ledger_events.base import Payload
from ledger_events.subject import DetailedSubject
from ledger_events.subjects import BUILT_IN

OWN_NAME_PATTERN = "[a-z][a-z0-9]{0,14}_[a-z0-9]{1,15}"
"""No built-in subject will ever have an underscore, so no release can take a user's name."""
INSTALL_HINT = "install a working package beside git-ledger"
SUBJECT_OF_PREFIX = {prefix: name for name, subject in BUILT_IN.items() for prefix in subject.prefixes}


def is_own(name: str) -> bool:
    return "_" in name and re.fullmatch(OWN_NAME_PATTERN, name) is not None


@cache
def subject_of(event_type: str) -> str | None:
    """The name of the subject that a type such as `decision.recorded` belongs to."""
    prefix, _, word = event_type.partition(".")
    return prefix if is_own(prefix) and re.fullmatch("[a-z0-9_]+", word) else SUBJECT_OF_PREFIX.get(prefix)


@cache
def subject_named(name: str) -> DetailedSubject:
    """An own subject that cannot be used here has no events, commands or views."""
    found = _looked_up(name)
    return DetailedSubject(name=name, prefixes=[name], events=()) if isinstance(found, str) else found


def why_missing(name: str) -> str | None:
    found = _looked_up(name)
    return found if isinstance(found, str) else None


def _looked_up(name: str) -> DetailedSubject | str:
    if name in BUILT_IN:
        return BUILT_IN[name]
    if not is_own(name):
        return "an own subject's name is two words in lower case with an underscore, such as acme_incidents"
    from ledger_events.installed import load

    return load(name)


def installed_names() -> list[str]:
    """The own subjects that packages offer, whether or not they work."""
    from ledger_events.installed import entry_points

    return [name for name in entry_points() if name not in BUILT_IN]


def own_names(event_types: Iterable[str]) -> list[str]:
    return sorted({name for name in map(subject_of, event_types) if name and name not in BUILT_IN})


def subjects_of(event_types: Iterable[str]) -> list[DetailedSubject]:
    """The subjects that have these types of event, and those that are in every ledger."""
    types = list(event_types)
    present = set(map(subject_of, types))
    built_in = (each for each in BUILT_IN.values() if each.is_in_every_ledger or each.name in present)
    return [*built_in, *map(subject_named, own_names(types))]


def reads_any(subject: DetailedSubject, event_types: Iterable[str]) -> bool:
    """Whether events of these types can change what the subject shows."""
    names = {name for event_type in event_types for name in (event_type, subject_of(event_type))}
    return not names.isdisjoint((subject.name, *subject.also_reads))


def built_in_and(own: Iterable[str]) -> list[DetailedSubject]:
    return [*BUILT_IN.values(), *map(subject_named, dict.fromkeys(own))]


def payloads_of(name: str) -> tuple[type[Payload], ...]:
    return subject_named(name).payloads


@cache
def payload_class(event_type: str) -> type[Payload] | None:
    """The model of a type, or None if it is not known here."""
    name = subject_of(event_type)
    known = payloads_of(name) if name else ()
    return next((payload for payload in known if event_type == payload.TYPE), None)
