"""Generated ledgers with a commit per event."""

import subprocess
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from ledger import Ledger
from ledger.commands.decisions.deciders import as_payload, digest_of
from ledger.commands.decisions.requests import AppendRequest, CalibrateRequest
from ledger.handler.engine import random_token
from ledger.operations.founding import new_repository
from ledger.store import messages
from ledger_events import codec
from ledger_events.base import AnyEvent, Event
from ledger_events.decisions import DecisionCalibrated
from ledger_events.questions import ForecastMade, QuestionResolved

OPEN = 40
"""How many decisions are left without an outcome, at every size."""
_A_DAY = 20
_FIRST_DAY = date(2000, 1, 1)


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> str:
    done = subprocess.run(["git", *arguments], cwd=folder, input=stdin, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode()


def decision(number: int) -> dict[str, Any]:
    day = _FIRST_DAY + timedelta(days=number // _A_DAY)
    return {
        "timestamp_iso8601": f"{day}T08:00:00Z",
        "decision_type": "lineup",
        "emitted_by": f"agent-{number % 7}",
        "recommendation": f"START generated player {number}",
        "signals_in": f"player.form={number * 37 % 100}",
        "variants": {"advocate": "The matchup is good", "critic": "The sample is small"},
        "dialectical_synthesis": "The matchup counts for more than the sample.",
        "red_team_findings": "n/a",
        "confidence": (50 + number * 13 % 45) / 100,
        "will_verify_on": str(day + timedelta(days=1)),
    }


def decision_id(number: int) -> str:
    return f"{_FIRST_DAY + timedelta(days=number // _A_DAY)}-lineup-{number % _A_DAY + 1:02}"


def calibration(number: int) -> dict[str, Any]:
    happened = number * 31 % 10 < 7
    return {
        "decision_id": decision_id(number),
        "outcome_recorded_on": decision(number)["will_verify_on"],
        "outcome": "happened" if happened else "did not happen",
        "variant_that_was_right": "advocate" if happened else "critic",
    }


def decision_count(events: int) -> int:
    return (events + OPEN) // 2


def payloads(events: int) -> Iterator[dict[str, Any]]:
    """Decisions, each followed by the outcome of an earlier one."""
    for number in range(decision_count(events)):
        yield decision(number)
        if number >= OPEN:
            yield calibration(number - OPEN)


def _events(count: int) -> Iterator[AnyEvent]:
    recorded: dict[str, str] = {}
    for number, payload in enumerate(payloads(count), 1):
        event_id = f"{number:08}-{random_token(8)}"
        when = datetime(2000, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
        if "outcome" in payload:
            data = DecisionCalibrated(decision=recorded[payload["decision_id"]], **payload)
            yield Event(event_id, when, "coach", data, request=digest_of(CalibrateRequest(**payload)))
        else:
            request, name = AppendRequest(**payload), decision_id(len(recorded))
            recorded[name] = event_id
            yield Event(
                event_id, when, request.emitted_by, as_payload(request, name), request=digest_of(request)
            )


def _forecasts(count: int) -> Iterator[AnyEvent]:
    """Four forecasts on each question, then its answer."""
    for number in range(count):
        asked, turn = divmod(number, 5)
        when = datetime(2000, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
        about: dict[str, Any] = {"question_id": f"generated-{asked}", "question": f"Will build {asked} pass?"}
        data = (
            ForecastMade(**about, forecaster=f"agent-{turn}", probability=(1 + number * 13 % 99) / 100)
            if turn < 4
            else QuestionResolved(**about, outcome="yes" if asked * 31 % 10 < 7 else "no", resolved_at=when)
        )
        yield Event(f"{number + 1:08}-{random_token(8)}", when, f"agent-{turn}", data)


_HISTORIES = {"decisions": _events, "questions": _forecasts}


def empty(path: Path, *, bare: bool) -> Ledger:
    """In a repository of its own: left to itself, `init` would use the checkout that holds the path."""
    new_repository(path, bare=bare)
    return Ledger.init(path, preset="open", bare=bare, hooks=False)


def commit_each(path: Path, events: Iterable[AnyEvent], *, bare: bool) -> None:
    """A new ledger, built by `git fast-import`, which is quicker than durable writes, and packed by gc."""
    empty(path, bare=bare).close()
    stream = [b"reset refs/heads/main\nfrom refs/heads/main^0\n"]
    for event in events:
        trailers = [(messages.TYPE, event.type), *messages.about([event])]
        message, content = messages.compose(event.data.summary(), (), trailers).encode(), codec.encode(event)
        who = f"{event.actor} <{event.actor}@ledger.invalid> {int(event.recorded_at.timestamp())} +0000"
        stream.append(
            b"commit refs/heads/main\ncommitter %s\ndata %d\n%s\nM 100644 inline events/%s\ndata %d\n%s\n"
            % (who.encode(), len(message), message, codec.path_of(event).encode(), len(content), content)
        )
    git(path, "fast-import", "--quiet", stdin=b"".join(stream))
    git(path, "gc", "--quiet")
    if not bare:
        git(path, "reset", "--quiet", "--hard")


def imported(path: Path, events: int, *, bare: bool, subject: str) -> Path:
    commit_each(path, _HISTORIES[subject](events), bare=bare)
    with Ledger.open(path) as book:
        book.hooks.install()
        book.submit(decision(10**6))
    return path


def written(path: Path, events: int) -> Path:
    """A bare ledger built by ordinary writes, with no upkeep but its own."""
    with empty(path, bare=True) as book:
        for payload in payloads(events):
            book.submit(payload)
    return path
