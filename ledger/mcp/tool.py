"""A tool: a function whose request model gives its schema, and whose docstring describes it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from ledger.api.namespace import WriteOptions
from ledger.commands.rules import Vocabulary
from ledger.commands.schemas import Schema, of_model
from ledger.mcp.session import Session
from ledger.validation import validate
from ledger_events.base import Model


class _Writer(Model):
    key: str | None = Field(
        None, description="Makes a retry safe: new for a new request, the same to repeat."
    )
    actor: str | None = Field(None, description="Who is writing.")


class _Writes(_Writer):
    dry_run: bool = Field(False, description="Check and reply, but write nothing.")


class _Applies(_Writer):
    apply: bool = Field(False, description="Do it. Without this, the reply is a preview.")


class _Reads(Model):
    at: str | None = Field(None, description="A git revision, to read the ledger as it was.")


_OPTIONS: dict[str, type[Model]] = {"reads": _Reads, "writes": _Writes, "applies": _Applies}


@dataclass(frozen=True)
class Tool:
    """`run` takes the session, the request, and `at` or the options of a write."""

    run: Callable[[Session, Any, Any], Any]
    request: type[BaseModel]
    kind: Literal["reads", "writes", "applies"]
    needs_operator: bool = False
    narrow: Callable[[Schema, Vocabulary], None] = lambda *_: None
    """Fits the schema to a ledger's vocabulary."""

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.run) or "").split())

    def schema(self, vocabulary: Vocabulary, actor: str | None) -> Schema:
        schema = of_model(self.request)
        self.narrow(schema, vocabulary)
        fields = schema["properties"] | of_model(_OPTIONS[self.kind])["properties"]
        if actor:
            fields.pop("actor", None)
            if "emitted_by" in fields:
                fields["emitted_by"] = {**fields["emitted_by"], "enum": [actor]}
        kept = {name: value for name, value in schema.items() if name not in ("title", "description")}
        return {**kept, "properties": fields}

    def call(self, session: Session, arguments: Mapping[str, Any]) -> Any:
        model = _OPTIONS[self.kind]
        given = validate(model, {name: arguments[name] for name in model.model_fields if name in arguments})
        fields = {name: value for name, value in arguments.items() if name not in model.model_fields}
        if isinstance(given, _Reads):
            return self.run(session, validate(self.request, fields), given.at)
        assert isinstance(given, _Writes | _Applies)
        session.check_payload(fields)
        dry_run = given.dry_run if isinstance(given, _Writes) else not given.apply
        options = WriteOptions(actor=session.writer(given.actor), key=given.key, dry_run=dry_run)
        return self.run(session, validate(self.request, fields), options)
