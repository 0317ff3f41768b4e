"""The one declaration of a subject: its events, and what is made of them in every layer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from ledger_events.base import Payload

AGENTS = "Agents record and look up"
REVIEWERS = "Reviewers ask who, when and why"
OPERATORS = "Operators set up, rule and take back"


@dataclass(frozen=True, kw_only=True)
class Subject:
    """A kind of record, such as incidents. A package offers one as an entry point in `ledger.subjects`.

    `name` is the owner and the thing, as in `acme_incidents`, and starts the type of each of `events`.
    A command is a function of a `SubjectState` and a request model that returns the payloads to record.
    A view, such as `open.md`, is a function of a `SubjectState` that returns rows or markdown.
    """

    name: str
    events: Sequence[type[Payload]] | str
    commands: Mapping[str, Callable[..., Any] | str] = field(default_factory=dict)
    views: Mapping[str, Callable[..., Any] | str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class DetailedSubject(Subject):
    """A subject with all its parts. Each defaults to the plain one that users' own subjects get.

    A part is given as `module:name`, so that a command imports only the parts that it uses. A view whose name
    ends in a slash is a folder: its function also takes the history, and returns each file by its path.
    """

    prefixes: Sequence[str]
    """The first words of its event types."""
    also_reads: Sequence[str] = ()
    """The other subjects, or single types of event, that its views read."""
    is_in_every_ledger: bool = False
    projection: str = "ledger_projections.plain.projection:PlainProjection"
    tables: str = "ledger_projections.plain.tables:tables"
    pages: str | None = None
    """Without pages of its own, the report shows its views."""
    cli: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Commands written for the command line, under the heading of their kind of user."""
    imports: Mapping[str, str] = field(default_factory=dict)
    """Its commands under `ledger import`."""
    tools: str = "ledger.mcp.plain:tools"
    inputs: Mapping[str, str] = field(default_factory=dict)
    """What `ledger schema` prints: a model, or a function from the ledger's rules to a schema."""
    reword: str | None = None
    """What `ledger correct` calls for one of its ids: see `ledger.commands.correcting`."""
    demo: str | None = None

    @property
    def payloads(self) -> tuple[type[Payload], ...]:
        return tuple(loaded(self.events))


def loaded(part: Any) -> Any:
    """A part of a declaration, imported if it is given as `module:name`."""
    return resolve_name(part) if isinstance(part, str) else part
