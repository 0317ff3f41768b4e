"""What a study promises before anything is measured."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, field_validator, model_validator

from ledger_events import unicode14
from ledger_events.base import EventId, Model, Number, Payload, Text, Whole

MAX_ITEMS = 100
CORRELATIONS = ("pearson", "spearman")
COMPARISONS = ("at_least", "above", "at_most", "below")
_STUDY_ID = r"(?=.{1,64}$)[a-z0-9]+([._-][a-z0-9]+)*"
_SETTINGS = {
    "pearson": ("x", "y"),
    "spearman": ("x", "y"),
    "rmse": ("x", "y"),
    "rmse_ratio": ("x", "y", "baseline"),
    "stabilization": ("x", "subject", "level"),
    "reported": (),
}


def _file_name(study_id: str) -> str:
    # Lower case only, since some file systems would give `Walks` and `walks` one summary.
    if not re.fullmatch(_STUDY_ID, study_id):
        raise ValueError("must be up to 64 of a-z and 0-9, joined by single - _ or . as in walks-2")
    return study_id


StudyId = Annotated[str, AfterValidator(_file_name), Field(description="Lower case, such as walks-2.")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Statistic(Model):
    """What to compute from which columns. `reported` is a figure that is only ever computed elsewhere."""

    statistic: Literal["pearson", "spearman", "rmse", "rmse_ratio", "stabilization", "reported"]
    x: Name | None = Field(None, description="The column under study.")
    y: Name | None = Field(None, description="The column that x should predict.")
    baseline: Name | None = Field(None, description="rmse_ratio: the column whose line x must beat.")
    subject: Name | None = Field(None, description="stabilization: the column that says whose row it is.")
    level: Number | None = Field(None, gt=0, le=1, description="stabilization: the split-half r to reach.")
    min_subjects: Whole | None = Field(
        None, ge=4, description="stabilization: the fewest subjects that a sample size needs (10)."
    )

    @model_validator(mode="after")
    def _has_its_settings(self) -> Self:
        needed = _SETTINGS[self.statistic]
        if missing := [name for name in needed if getattr(self, name) is None]:
            raise ValueError(f"{self.statistic} needs {' and '.join(missing)}")
        allowed = {"statistic", *needed, *(["min_subjects"] if self.statistic == "stabilization" else [])}
        for name in Statistic.model_fields:
            if name not in allowed and getattr(self, name) is not None:
                other = "; rmse_ratio compares with one" if name == "baseline" else ""
                raise ValueError(f"{self.statistic} takes no {name}{other}")
        if len({unicode14.casefold(column) for column in self.columns}) < len(self.columns):
            raise ValueError("names one column twice")
        return self

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(column for column in (self.x, self.y, self.baseline, self.subject) if column)

    def impossible(self, value: float) -> str | None:
        """Why this statistic can never have the value, if it cannot."""
        if self.statistic in CORRELATIONS:
            return None if -1 <= value <= 1 else "a correlation lies between -1 and 1"
        if self.statistic == "stabilization":
            return None if value >= 1 and value == int(value) else "a sample size is a whole number above 0"
        return None if value >= 0 or self.statistic == "reported" else "an RMSE is never negative"


class Diagnostic(Statistic):
    """A figure that informs, and never decides anything."""

    name: Name


class Gate(Statistic):
    """A bar to clear. It has one comparison, and may have a band in which a miss is left to a person."""

    name: Name
    at_least: Number | None = None
    above: Number | None = None
    at_most: Number | None = None
    below: Number | None = None
    judgment_from: Number | None = Field(None, description="Where the band starts, under at_least or above.")
    judgment_to: Number | None = Field(None, description="Where the band ends, over at_most or below.")
    primary: bool = Field(True, description="Only a primary gate can reject.")

    @model_validator(mode="after")
    def _has_one_bar(self) -> Self:
        if sum(getattr(self, name) is not None for name in COMPARISONS) != 1:
            raise ValueError("needs exactly one of at_least, above, at_most and below")
        if self.statistic == "stabilization" and self.is_floor:
            raise ValueError("stabilization is a sample size, so its bar is at_most; the r to reach is level")
        own, other = ("judgment_from", "judgment_to") if self.is_floor else ("judgment_to", "judgment_from")
        if getattr(self, other) is not None:
            raise ValueError(f"the band of {self.comparison} is given by {own}, not {other}")
        edge = self.band_edge
        if edge is not None and (edge >= self.threshold if self.is_floor else edge <= self.threshold):
            raise ValueError(f"{own} must be {'less' if self.is_floor else 'more'} than {self.comparison}")
        for name in (self.comparison, own):
            if (value := getattr(self, name)) is not None and (why := self.impossible(value)):
                raise ValueError(f"{name} cannot be {value:g}: {why}")
        return self

    @property
    def comparison(self) -> str:
        return next(name for name in COMPARISONS if getattr(self, name) is not None)

    @property
    def threshold(self) -> float:
        return float(getattr(self, self.comparison))

    @property
    def is_floor(self) -> bool:
        return self.comparison in ("at_least", "above")

    @property
    def band_edge(self) -> float | None:
        return self.judgment_from if self.is_floor else self.judgment_to


class Baseline(Model):
    """A rival to compare with: the column `x`, or a known `value`. A bare name is a column."""

    name: Name
    x: Name | None = None
    value: Number | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, raw: Any) -> Any:
        return {"name": raw, "x": raw} if isinstance(raw, str) else raw


class Reference(Model):
    """What someone else found. A bare number has no source."""

    value: Number
    source: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, raw: Any) -> Any:
        return {"value": raw} if isinstance(raw, str | int | float) else raw


class Plan(Model):
    """All that is fixed by registering."""

    question: Text
    why: Text | None = Field(None, description="Why it is worth investigating.")
    gates: tuple[Gate, ...] = Field(max_length=MAX_ITEMS)
    baselines: tuple[Baseline, ...] = Field((), max_length=MAX_ITEMS)
    diagnostics: tuple[Diagnostic, ...] = Field((), max_length=MAX_ITEMS)
    reference: Reference | None = None
    amendments_allowed: Whole = Field(1, ge=0, le=MAX_ITEMS)
    non_goals: tuple[Text, ...] = Field((), max_length=MAX_ITEMS)
    supersedes: StudyId | None = Field(None, description="The study whose bar this one replaces.")

    @field_validator("gates", "baselines", "diagnostics", "non_goals", mode="before")
    @classmethod
    def _as_list(cls, raw: Any) -> Any:
        return () if raw is None else raw if isinstance(raw, list | tuple) else [raw]

    @field_validator("gates")
    @classmethod
    def _not_empty(cls, gates: tuple[Gate, ...]) -> tuple[Gate, ...]:
        if not gates:
            raise ValueError("needs at least one gate")
        return gates

    @field_validator("gates", "baselines", "diagnostics")
    @classmethod
    def _named_once(cls, items: tuple[Gate | Baseline | Diagnostic, ...]) -> Any:
        names = [unicode14.casefold(item.name) for item in items]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"has two named {twice!r}")
        return items

    def differences(self, other: "Plan") -> list[str]:
        """The fields in which two plans differ."""
        return [name for name in Plan.model_fields if getattr(self, name) != getattr(other, name)]


class StudyRegistered(Plan, Payload):
    """A study's plan. `superseded_event` is the registration that `supersedes` names."""

    TYPE = "study.registered"

    study_id: StudyId
    superseded_event: EventId | None = None

    def summary(self) -> str:
        return f"register study {self.study_id}: {self.question}"

    def display_id(self) -> str:
        return self.study_id
