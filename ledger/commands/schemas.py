"""JSON Schemas of what a ledger takes and stores, made from the models that check it."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from ledger.commands.analyses import KnowledgeRequest
from ledger.commands.decisions.requests import MODES, AppendRequest, CalibrateRequest
from ledger.commands.memos import MemoRequest
from ledger.commands.rules import Rules, Vocabulary
from ledger.commands.studies.requests import StudyRequest
from ledger.errors import Problem, Refused, did_you_mean
from ledger_events.catalog import SUBJECT_OF_PREFIX, payloads_of

Schema = dict[str, Any]

_INPUTS: dict[str, type[BaseModel]] = {
    "append": AppendRequest,
    "calibrate": CalibrateRequest,
    "study": StudyRequest,
    "memo": MemoRequest,
    "knowledge": KnowledgeRequest,
    "rules": Rules,
}


class _WithoutTitles(GenerateJsonSchema):
    """A title only repeats the field's name, and an agent pays for every word."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def of_model(model: type[BaseModel], vocabulary: Vocabulary) -> Schema:
    schema = model.model_json_schema(schema_generator=_WithoutTitles)
    if model is AppendRequest:
        _narrow(schema["properties"], vocabulary)
    return schema


def _narrow(fields: dict[str, Schema], vocabulary: Vocabulary) -> None:
    for name, allowed in (("decision_type", vocabulary.decision_types), ("emitted_by", vocabulary.agents)):
        if allowed is not None:
            fields[name] = {**fields[name], "enum": list(allowed)}
    verbs, exempt = vocabulary.verbs, vocabulary.types_without_variants
    said = "What to do." if verbs is None else f"Starts with one of {', '.join(verbs)}, in capitals."
    fields["recommendation"]["description"] = said
    if exempt is not None:
        fields["variants"]["description"] = (
            f"May be 'n/a' for these types only: {', '.join(exempt) or 'none'}."
        )


def _models() -> dict[str, type[BaseModel]]:
    subjects = dict.fromkeys(SUBJECT_OF_PREFIX.values())
    return _INPUTS | {payload.TYPE: payload for subject in subjects for payload in payloads_of(subject)}


def schemas(name: str | None, vocabulary: Vocabulary) -> Schema:
    """One schema, or all of them by name. That of an event type describes its `data`."""
    models = _models()
    if name is None:
        return {each: schemas(each, vocabulary) for each in models}
    if name not in models:
        reason = f"must be one of {', '.join(models)}"
        raise Refused("not_found", Problem(reason, "name", name, did_you_mean(name, models)))
    schema = {
        "$schema": GenerateJsonSchema.schema_dialect,
        **of_model(models[name], vocabulary),
        "title": name,
    }
    if name in MODES:
        # Unlike the options and the MCP tools, a payload must state its own date.
        _, dated_by = MODES[name]
        fields = schema["properties"]
        fields[dated_by] = fields[dated_by]["anyOf"][0]
        fields["mode"] = {"const": name, "description": "Optional, since it follows from the fields."}
        schema["required"].append(dated_by)
    return schema
