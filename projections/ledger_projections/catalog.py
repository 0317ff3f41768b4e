"""The subjects. One is imported only when an event calls for it."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from ledger_events.catalog import subject_of
from ledger_projections.subject import Subject

# For each subject, the other subjects whose events its views read.
ALSO_READS: dict[str, tuple[str, ...]] = {
    "decisions": (),
    "memos": (),
    "matches": ("memos",),
    "studies": (),
    "analyses": (),
}

# Everything that a view can be called; a name that ends in a slash is a folder of views.
VIEW_NAMES = (
    "decisions-log.md",
    "variant-scoreboard.md",
    "calibration-review.md",
    "undo-recipes.md",
    "memos.md",
    "imports.md",
    "ratings.md",
    "community.md",
    "adjudications.md",
    "studies/",
    "analyses/",
)


@cache
def subject_named(name: str) -> Subject:
    subject: Subject = import_module(f"ledger_projections.{name}.subject").SUBJECT
    return subject


@cache
def subject_for(event_type: str) -> Subject:
    return subject_named(str(subject_of(event_type)))


def subjects_of(event_types: Iterable[str]) -> dict[str, Subject]:
    """The subjects that have these types of event. Decisions are in every ledger."""
    present = {"decisions", *map(subject_of, event_types)}
    return {name: subject_named(name) for name in ALSO_READS if name in present}
