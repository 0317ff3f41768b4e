"""`ledger.yaml`: the rules for writing. No view reads them."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import Field

from ledger_events.base import Model, Text

Choices = Annotated[tuple[Text, ...], Field(min_length=1)]


class Vocabulary(Model):
    """What a decision may say. An absent list allows anything. `<amount>` in a verb is a number."""

    agents: Choices | None = None
    decision_types: Choices | None = None
    verbs: Choices | None = None
    types_without_variants: tuple[Text, ...] | None = None


class Calendar(Model):
    """Weeks are seven days long, unless `weeks` gives one's last day; later weeks follow on from it."""

    week_1_ends: date | None = None
    weeks: dict[int, date] = Field(default_factory=dict)
    season_ends: date | None = None

    def day_of(self, when: str) -> date | None:
        """The day that `end of week N` or `end of season` means."""
        if when == "end of season":
            return self.season_ends
        week = int(when.removeprefix("end of week "))
        ends = {1: self.week_1_ends, **self.weeks} if self.week_1_ends else self.weeks
        known = max((number for number in ends if number <= week), default=None)
        if known is None or (date.max - ends[known]).days < 7 * (week - known):
            return None
        return ends[known] + timedelta(weeks=week - known)


class Rules(Model):
    format: int = Field(ge=1)
    vocabulary: Vocabulary = Vocabulary.model_construct()
    calendar: Calendar = Calendar.model_construct()
