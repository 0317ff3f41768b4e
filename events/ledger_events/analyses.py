"""Runs of analyses, and the knowledge base that they cite."""

import datetime
from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, JsonValue

from ledger_events.base import Model, Payload, Text, Whole

Language = Literal["en", "vi"]
Audience = Literal["analyst", "coach", "player", "broadcaster", "researcher", "learner"]
Coverage = Literal["Strong", "Moderate", "Weak"]
Origin = Literal["evidence", "input", "ledger", "step", "knowledge", "substitute"]
Tier = Annotated[Whole, Field(ge=1, le=4)]

KEBAB_CASE = r"[a-z][a-z0-9]*(-[a-z0-9]+)*"
INCONCLUSIVE = "Inconclusive"


class Evidence(Model):
    """A source that claims cite by its `id`. Tier 1 is the best.

    `inputs` names the inputs that came from it, and `patch` dates a table that has no date. An entry
    of the knowledge base is background (`knowledge`) until it stands in for a source (`substitute`).
    """

    id: str = Field(pattern=r"^[A-Za-z0-9][\w.-]{0,39}$")
    source: Text
    url: Text | None = None
    tier: Tier | None = None
    date: datetime.date | None = None
    patch: str | None = None
    relevance: Text | None = None
    origin: Origin = "step"
    inputs: tuple[str, ...] = ()


class Claim(Model):
    """A statement, with the ids of its sources or else marked as judgment. A `quote` is not translated."""

    text: Text
    sources: tuple[str, ...] = ()
    judgment: bool = False
    quote: bool = False


class Exhibit(Model):
    """A table of a report, as it is shown. Like a claim, it has sources or is marked as judgment."""

    columns: tuple[str, ...] = Field(min_length=1)
    rows: tuple[tuple[str | None, ...], ...]
    sources: tuple[str, ...] = ()
    judgment: bool = False


class Section(Model):
    """`notes` explain and claim nothing. `unavailable` says which data the section lacks."""

    id: str = Field(pattern=f"^{KEBAB_CASE}$")
    title: Text
    claims: tuple[Claim, ...] = ()
    tables: tuple[Exhibit, ...] = ()
    notes: tuple[Text, ...] = ()
    unavailable: Text | None = None


class InputDigest(Model):
    """`file` is absent if the input came as plain values, or was a `table` of the ledger at a `commit`."""

    name: str
    file: str | None = None
    table: str | None = None
    commit: str | None = None
    sha256: str


class FileDigest(Model):
    file: str
    sha256: str


class CodeDigest(Model):
    """The code of a user's that ran. `sha256` covers both lists, and `folder` the first.

    `files` are those of the analysis's folder. `outside` are the programs and scripts elsewhere that its
    commands named, without their folders.
    """

    sha256: str
    folder: str
    files: tuple[FileDigest, ...]
    outside: tuple[FileDigest, ...] = ()


class StepResult(Model):
    """The last attempt at a step. What `output` gave to the report is stored once, in the run.

    `command` is the program alone, since an argument of any shape may be a credential. `duration_ms` and
    `tokens` are of all attempts together; in version 1 of the event, the time was the last attempt's.
    """

    name: str
    version: str | None = None
    command: str | None = None
    status: Literal["success", "degraded", "error", "skipped"]
    attempts: int = 1
    duration_ms: int = 0
    tokens: dict[str, int] | None = None
    output: JsonValue = None
    metadata: dict[str, JsonValue] | None = None
    errors: tuple[str, ...] = ()


class GateResult(Model):
    """`problem` is what the gate found when it last failed."""

    id: str
    description: str
    status: Literal["passed", "fixed", "failed"]
    retries: int = 0
    problem: str | None = None


class AnalysisCompleted(Payload):
    """One run, worded in its language, with all that its report shows.

    `definition` is a digest of the analysis's files. `rejected_verdict` is what a step answered
    outside the declared verdicts. `decision_id` names the decision that logs the verdict.
    """

    TYPE = "analysis.completed"
    VERSION = 2
    # Version 2 only added optional fields.
    UPCASTERS: ClassVar[Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]]] = {1: dict}

    analysis_id: str = Field(pattern=rf"^{KEBAB_CASE}$", max_length=100)
    analysis: str
    analysis_version: str | None = None
    definition: str
    code_digest: CodeDigest | None = None
    query: str
    audience: Audience
    language: Language
    verdict: str
    rejected_verdict: str | None = None
    decision_id: str | None = None
    degradation_level: int = Field(ge=0, le=4)
    limitations: tuple[str, ...]
    gates: tuple[GateResult, ...]
    inputs: tuple[InputDigest, ...]
    steps: tuple[StepResult, ...]
    coverage: Coverage
    sources: tuple[Evidence, ...]
    sections: tuple[Section, ...]
    figures: dict[str, JsonValue]

    def summary(self) -> str:
        passed = sum(gate.status != "failed" for gate in self.gates)
        return f"analyze {self.analysis_id}: {self.verdict} ({passed} of {len(self.gates)} gates)"

    def display_id(self) -> str:
        return self.analysis_id


class KnowledgeAdded(Payload):
    """Something that the team knows, and where it is from. The id is a digest of the content."""

    TYPE = "knowledge.added"

    entry_id: str = Field(pattern=r"^kb-[0-9a-f]{10}$")
    title: str
    text: str
    source: str
    url: str | None = None
    tier: Tier
    date: datetime.date | None = None
    tags: tuple[str, ...] = ()

    def summary(self) -> str:
        return f"learn {self.entry_id}: {self.title}"

    def display_id(self) -> str:
        return self.entry_id


PAYLOADS = (AnalysisCompleted, KnowledgeAdded)
