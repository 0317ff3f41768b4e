"""What a built-in step is given."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ledger_events.analyses import Audience, Claim, Evidence, InputDigest, KnowledgeAdded, Tier
from ledger_events.base import Model, Text
from ledger_projections.analyses import builtin
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.language import Voice


class EvidenceItem(Model):
    """A source that the caller found. `inputs` names the inputs whose data came from it."""

    source: Text
    url: Text | None = None
    tier: Tier | None = None
    date: datetime.date | None = None
    relevance: Text | None = None
    finding: Text | None = None
    inputs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Input:
    """An input as it was read. `patch` is the one that was picked from a table."""

    digest: InputDigest
    value: Any
    patch: str | None = None


@dataclass(frozen=True)
class LedgerData:
    """What an analysis read from the ledger when the run began: the parameters in force, and its facts."""

    parameters: Any = None
    facts: Any = None
    sources: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Brief:
    """`missing` names the inputs that were wanted and not given. `earlier` is by name of step.

    `options` are those of the request that only some analyses take, where they were given.
    """

    query: str
    audience: Audience
    say: Voice
    inputs: Mapping[str, Input]
    missing: Sequence[str] = ()
    knowledge: Sequence[KnowledgeAdded] = ()
    from_ledger: LedgerData = field(default_factory=LedgerData)
    options: Mapping[str, Any] = field(default_factory=dict)
    earlier: Mapping[str, Contribution] = field(default_factory=dict)

    def value(self, name: str) -> Any:
        return self.inputs[name].value if name in self.inputs else None

    def input_name(self, name: str) -> str:
        names = {"evidence": ("your sources", "các nguồn của bạn"), **builtin.input_names()}
        return self.say(*names.get(name, (name, name)))

    def patch(self, name: str) -> str | None:
        return self.inputs[name].patch if name in self.inputs else None

    def figures(self) -> dict[str, Any]:
        return {
            name: value
            for contribution in self.earlier.values()
            for name, value in contribution.figures.items()
        }

    def cite(self, *inputs: str) -> tuple[str, ...]:
        """The ids of the sources that these inputs came from."""
        sources = (item for contribution in self.earlier.values() for item in contribution.sources)
        return tuple(item.id for item in sources if set(item.inputs) & set(inputs))

    def claim(self, english: str, vietnamese: str, *inputs: str) -> Claim:
        """A claim that rests on these inputs, or with none a judgment."""
        return Claim(text=self.say(english, vietnamese), sources=self.cite(*inputs), judgment=not inputs)
