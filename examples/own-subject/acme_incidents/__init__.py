"""A ledger subject for a team's incidents."""

from collections import Counter

from pydantic import Field

from ledger import Payload, Problem, Refused, Subject, SubjectState


class Reported(Payload):
    """An outage of one service."""

    TYPE = "acme_incidents.reported"

    ticket: str = Field(description="Its id in the team's tracker.")
    service: str
    minutes: int = Field(gt=0, description="How long it lasted.")

    def summary(self) -> str:
        return f"incident {self.ticket}: {self.service} was down for {self.minutes} min"

    def display_id(self) -> str:
        return self.ticket


def report(state: SubjectState, request: Reported) -> list[Reported]:
    """Record an outage, once for each ticket."""
    for earlier in state.events(Reported):
        if earlier.data == request:
            return []
        if earlier.data.ticket == request.ticket:
            raise Refused("ticket_taken", Problem("was reported with other facts", "ticket", request.ticket))
    return [request]


def downtime(state: SubjectState) -> list[dict[str, object]]:
    """Downtime by service."""
    minutes: Counter[str] = Counter()
    for event in state.events(Reported):
        minutes[event.data.service] += event.data.minutes
    return [{"Service": service, "Minutes": total} for service, total in minutes.most_common()]


SUBJECT = Subject(
    name="acme_incidents",
    events=[Reported],
    commands={"report": report},
    views={"downtime.md": downtime},
)
