"""JSON Schemas of what a ledger takes and stores, made from the models that check it."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from ledger.commands.rules import Rules
from ledger.errors import Problem, Refused, did_you_mean
from ledger_events.catalog import built_in_and
from ledger_events.subject import loaded

Schema = dict[str, Any]
# Pydantic leaves its own words on a bound that follows a validator.
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}


class _WithoutTitles(GenerateJsonSchema):
    """A title only repeats the field's name, and an agent pays for every word."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def of_model(model: type[BaseModel]) -> Schema:
    """It stands alone, since many hosts and models cannot follow a `$ref`."""
    schema = model.model_json_schema(schema_generator=_WithoutTitles)
    return _inlined(schema, schema.pop("$defs", {}), ())


def with_parts(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A copy in which each schema directly inside this one is changed. Names and defaults are no schemas."""
    changed = dict(schema)
    for keyword, part in schema.items():
        if keyword in ("properties", "patternProperties"):
            changed[keyword] = {name: change(each) for name, each in part.items()}
        elif keyword in ("anyOf", "oneOf", "allOf", "prefixItems"):
            changed[keyword] = [change(each) for each in part]
        elif keyword in ("items", "additionalProperties", "propertyNames") and isinstance(part, dict):
            changed[keyword] = change(part)
    return changed


def without_null(field: Schema) -> Schema:
    """For a field that must have a value, or is simply left out."""
    plain = {keyword: part for keyword, part in field.items() if (keyword, part) != ("default", None)}
    forms = [form for form in plain.pop("anyOf", ()) if form != {"type": "null"}]
    return {**plain, "anyOf": forms} if len(forms) > 1 else {**next(iter(forms), {}), **plain}


def _inlined(schema: Schema, definitions: Schema, within: tuple[str, ...]) -> Schema:
    # A discriminator is no JSON Schema, and points into the definitions.
    own = {
        _BOUNDS.get(keyword, keyword): part for keyword, part in schema.items() if keyword != "discriminator"
    }
    if name := own.pop("$ref", "").rpartition("/")[2]:
        # A model that holds itself would never end, so its inner copy allows anything.
        defined = {} if name in within else definitions[name]
        return _inlined({**defined, **own}, definitions, (*within, name))
    return with_parts(own, lambda part: _inlined(part, definitions, within))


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
    schema = of_model(source) if isinstance(source, type) else source(rules)
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema, "title": name}
