"""What every event has in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints

MAX_TEXT_CHARS = 20_000
EVENT_ID_PATTERN = r"[0-9]{8}-[a-z0-9]{8}"


def _not_a_flag(value: Any) -> Any:
    # Python would read "0_1" as 1.
    if isinstance(value, bool) or (isinstance(value, str) and "_" in value):
        raise ValueError("must be a number")
    return value


NOT_A_FLAG = BeforeValidator(_not_a_flag)
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_CHARS)]
EventId = Annotated[str, StringConstraints(pattern=f"^{EVENT_ID_PATTERN}$")]
Number = Annotated[float, NOT_A_FLAG]
Whole = Annotated[int, NOT_A_FLAG]


class Model(BaseModel):
    """An immutable record that refuses unknown fields. A field that may be null defaults to None."""

    # Building a model on first use keeps start-up quick.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


class Payload(Model):
    """The `data` of one type of event."""

    TYPE: ClassVar[str]
    VERSION: ClassVar[int] = 1
    UPCASTERS: ClassVar[Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]]] = {}
    """For each older version, the step that turns its data into the next version's."""
    TABLES: ClassVar[tuple[str, ...]] = ()
    """The fields that are long lists, stored with a row per line."""

    def summary(self) -> str:
        """What happened, in one line."""
        raise NotImplementedError

    def display_id(self) -> str | None:
        """The id by which people address this very event, as in `ledger undo ID`."""
        return None

    def refs(self) -> tuple[str, ...]:
        """The display ids that the event is about."""
        own = self.display_id()
        return (own,) if own else ()

    def depends_on(self) -> tuple[str, ...]:
        """The ids of the events that this one rests on."""
        return ()

    def serial(self) -> tuple[str, int] | None:
        """A series, and the number that this event took from it. An undo does not give it back."""
        return None


PayloadT_co = TypeVar("PayloadT_co", bound=Payload, covariant=True)


@dataclass(frozen=True, slots=True)
class Code:
    """What was checked out in the project when an event was written. A detached HEAD has no branch."""

    commit: str
    branch: str | None = None


@dataclass(frozen=True, slots=True)
class Event(Generic[PayloadT_co]):
    """One immutable fact. Ids sort in the order of arrival.

    `batch` groups the events of one import or batch. `key` is the writer's idempotency key, and
    `request` a digest of the input before defaults were filled in; a retry is known by these two.
    """

    id: str
    recorded_at: datetime
    actor: str
    data: PayloadT_co
    batch: str | None = None
    key: str | None = None
    request: str | None = None
    code: Code | None = None

    @property
    def type(self) -> str:
        return self.data.TYPE

    @property
    def name(self) -> str:
        """The name of the event's file."""
        return f"{self.id}-{self.data.TYPE}.json"


AnyEvent = Event[Payload]


def as_percent(probability: float) -> str:
    return f"{probability * 100:.10g}%"
