"""What a subject offers to the parts of the product that know none: views, diff, status, verify."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ledger_events.base import AnyEvent
    from ledger_projections.history import History
    from ledger_projections.state import State


@dataclass(frozen=True)
class Patch:
    """A small change to a long view. Each old text of `replace` occurs in it exactly once."""

    append: str = ""
    replace: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class Irregularity:
    """Something that reverts or merges left odd, with the rule that was applied to it."""

    kind: str
    text: str
    events: tuple[str, ...]


@dataclass(frozen=True)
class Change:
    """One difference between two states in the users' terms; `text` says it in a line.

    `kind` is what changed (`decision`, `tilt`, `rating`) and `name` whose. None is "not there".
    """

    kind: str
    name: str
    before: Any
    after: Any
    text: str


@dataclass(frozen=True)
class Story:
    """All that is known about one display id: `details` for programs, `lines` for people."""

    kind: str
    details: Any
    lines: Sequence[str]


class Subject:
    """Each subject's `subject` module has one of these, named SUBJECT. Nothing here may raise."""

    def fold(self, state: State, event: AnyEvent) -> None:
        """Keep `state.tables` up to date. Only needed where reading every event would be too slow."""

    def views(self, state: State) -> Mapping[str, str]:
        """The state views, by path under `tracker/`."""
        return {}

    def audit_views(self, state: State, history: History) -> Mapping[str, str]:
        """The views that also read the history."""
        return {}

    def revise(self, state: State, added: Sequence[AnyEvent]) -> Mapping[str, str | Patch] | None:
        """Only what these newest events change in the views, or None to render them all again."""
        return None

    def irregularities(self, state: State) -> Sequence[Irregularity]:
        return ()

    def changes(self, before: State, after: State) -> Sequence[Change]:
        return ()

    def status(self, state: State) -> Sequence[str]:
        """A line or two for `ledger status`."""
        return ()

    def story(self, state: State, history: History, ref: str) -> Story | None:
        """What `ledger show` tells about a display id, if it is one of this subject's."""
        return None

    def names(self, state: State) -> Sequence[str]:
        """The display ids that have a story even while no event is about them."""
        return ()

    def faults(self, state: State, history: History) -> Sequence[Irregularity]:
        """What no honest use can cause, and makes `ledger verify` fail. The first event is at fault."""
        return ()
