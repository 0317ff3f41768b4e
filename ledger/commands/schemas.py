"""JSON Schemas of what a ledger takes and stores, made from the models that check it."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from ledger.commands.rules import Rules
from ledger.errors import Problem, Refused, did_you_mean
from ledger_events.catalog import built_in_and
from ledger_events.subject import loaded

Schema = dict[str, Any]


class _WithoutTitles(GenerateJsonSchema):
    """A title only repeats the field's name, and an agent pays for every word."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def of_model(model: type[BaseModel]) -> Schema:
    return model.model_json_schema(schema_generator=_WithoutTitles)


def schemas(name: str | None, rules: Rules | None) -> Schema:
    """One schema, or all of them by name. That of an event type describes its `data`."""
    rules = rules or Rules(format=1)
    subjects = built_in_and(rules.subjects)
    sources = {
        **{name: source for subject in subjects for name, source in subject.inputs.items()},
        "rules": Rules,
        **{payload.TYPE: payload for subject in subjects for payload in subject.payloads},
    }
    if name is None:
        return {each: schemas(each, rules) for each in sources}
    if name not in sources:
        reason = f"must be one of {', '.join(sources)}"
        raise Refused("not_found", Problem(reason, "name", name, did_you_mean(name, sources)))
    source = loaded(sources[name])
    schema = of_model(source) if isinstance(source, type) else source(rules.vocabulary)
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema, "title": name}
