"""What a tournament's file may state. Whatever is absent is unstated, which is not the same as no."""

import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, model_validator

from ledger_events.base import Model, Number, Text, Whole


def _as_word(value: Any) -> Any:
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


def _as_share(value: Any) -> Any:
    return (
        float(value[:-1].replace(",", ".")) / 100 if re.fullmatch(r"\d+([.,]\d+)? ?%", str(value)) else value
    )


_Word = BeforeValidator(_as_word)
FormatType = Literal[
    "round_robin", "swiss", "double_elimination", "groups_playoffs", "ladder", "single_elimination"
]
SideChoice = Literal["alternating", "loser_picks", "random", "higher_seed", "fixed"]
SeedingMethod = Literal["rating", "qualifier", "random", "organizer"]


class _Part(Model):
    """A part that is only text is its `SHORTHAND` field. Notes are shown, and never scored."""

    SHORTHAND: ClassVar[str] = "notes"

    notes: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {cls.SHORTHAND: value} if isinstance(value, str) else {} if value is None else value


class Format(_Part):
    SHORTHAND = "type"

    type: Annotated[FormatType, _Word] | None = None
    best_of: Annotated[Whole, Field(ge=1, le=99)] | None = None
    side_choice: Annotated[SideChoice, _Word] | None = None


class Seeding(_Part):
    SHORTHAND = "method"

    method: Annotated[SeedingMethod, _Word] | None = None
    published: bool | None = None


class Rules(_Part):
    published: bool | None = None
    frozen: bool | None = None
    tiebreakers: bool | None = None
    penalties: bool | None = None


class Officiating(_Part):
    independent: bool | None = None
    recorded: bool | None = None
    anti_cheat: bool | None = None
    betting_ban: bool | None = None


class Disputes(_Part):
    appeals: bool | None = None
    independent_panel: bool | None = None
    rulings_published: bool | None = None
    deadline_hours: Annotated[Number, Field(gt=0, le=1e6)] | None = None


class Prizes(_Part):
    published: bool | None = None
    winner_share: Annotated[Number, Field(ge=0, le=1), BeforeValidator(_as_share)] | None = None
    every_match_counts: bool | None = None


class Access(_Part):
    open_entry: bool | None = None
    affordable: bool | None = None
    code_of_conduct: bool | None = None
    accommodations: bool | None = None
    remote_play: bool | None = None
    fair_schedule: bool | None = None


class Tournament(Model):
    name: Text | None = None
    format: Format = Field(default_factory=Format)
    seeding: Seeding = Field(default_factory=Seeding)
    rules: Rules = Field(default_factory=Rules)
    officiating: Officiating = Field(default_factory=Officiating)
    disputes: Disputes = Field(default_factory=Disputes)
    prizes: Prizes = Field(default_factory=Prizes)
    access: Access = Field(default_factory=Access)

    def stated(self, field: str) -> Any:
        """The value of a field such as `rules.frozen`."""
        part, name = field.split(".")
        return getattr(getattr(self, part), name)

    def notes(self) -> list[str]:
        return [f"{name}: {part.notes}" for name, part in self if isinstance(part, _Part) and part.notes]
