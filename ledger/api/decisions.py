"""Decisions: record, calibrate, list and score."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from pydantic import Field

from ledger.api.namespace import Namespace, WriteOptions
from ledger.cache.snapshot import Snapshot
from ledger.commands.decisions import deciders, submission
from ledger.commands.decisions.deciders import DecisionReceipt, FlagReceipt, PostponementReceipt
from ledger.commands.decisions.requests import (
    AppendRequest,
    CalibrateRequest,
    PostponeRequest,
    parse_payload,
)
from ledger.commands.decisions.submission import Item, SubmissionReceipt
from ledger.errors import Problem, Refused, did_you_mean, invalid
from ledger.filters import Flag
from ledger.paging import first_page, last_seen
from ledger.progress import tracked, working
from ledger.validation import validate
from ledger_events.decisions import EntryFlagged
from ledger_projections.decisions import records, scoreboard
from ledger_projections.decisions.records import Decision, Due, FoundDecisions
from ledger_projections.decisions.scoreboard import Scoreboard

if TYPE_CHECKING:
    from ledger.commands.decisions.importing import LogImportReceipt
    from ledger.readers.date_column import DateOrder
    from ledger.readers.source import File

_MAX_PROBLEMS = 1000


def _items(payloads: list[tuple[Any, int | None]], file: str | None = None) -> list[Item]:
    """Each payload with its line. Refuses with the problems of them all."""
    if not payloads:
        raise invalid(Problem("there is no payload", file=file))
    items, problems = [], []
    for number, (payload, line) in enumerate(tracked(payloads, "Checking payloads"), 1):
        try:
            items.append(Item(parse_payload(payload), file, line))
        except Refused as error:
            problems += submission.placed(error, file, line, number if len(payloads) > 1 else None)
        if len(problems) >= _MAX_PROBLEMS and number < len(payloads):
            raise invalid(
                *problems, Problem(f"the payloads after number {number} were not checked", file=file)
            )
    if problems:
        raise invalid(*problems)
    return items


class Decisions(Namespace):
    def submit_one(self, payload: Mapping[str, Any], **options: Unpack[WriteOptions]) -> DecisionReceipt:
        """Record an append or a calibration, as its `mode` or its fields say."""
        return self._one(_items([(payload, None)])[0], options)

    def submit_many(self, payloads: Iterable[Any], **options: Unpack[WriteOptions]) -> SubmissionReceipt:
        """Record payloads as one all-or-nothing commit. Later ones see earlier ones."""
        return self._many(_items([(payload, None) for payload in payloads]), options)

    def submit_file(
        self, file: File, *, encoding: str = "utf-8", **options: Unpack[WriteOptions]
    ) -> DecisionReceipt | SubmissionReceipt:
        """Record the payloads of a YAML or JSON file. A list gets a list's reply, however short."""
        from ledger.readers.documents import read_documents
        from ledger.readers.source import load_source

        source = load_source(file, encoding)
        with working("Reading payloads"):
            documents = read_documents(source)
        name = None if source.name == "-" else source.name
        items = _items([(document.value, document.line) for document in documents], name)
        if len(items) == 1 and not documents[0].listed:
            return self._one(items[0], options)
        return self._many(items, options)

    def _one(self, item: Item, options: WriteOptions) -> DecisionReceipt:
        return self._engine.write(submission.submit_one(item), **options)

    def _many(self, items: list[Item], options: WriteOptions) -> SubmissionReceipt:
        return self._engine.write(submission.submit_many(items), **options)

    def append(
        self, fields: Mapping[str, Any] | AppendRequest, **options: Unpack[WriteOptions]
    ) -> DecisionReceipt:
        """Record a decision. Its timestamp defaults to now."""
        return self._one(Item(validate(AppendRequest, fields)), options)

    def calibrate(
        self, fields: Mapping[str, Any] | CalibrateRequest, **options: Unpack[WriteOptions]
    ) -> DecisionReceipt:
        """Record how a decision turned out. `outcome_recorded_on` defaults to today."""
        return self._one(Item(validate(CalibrateRequest, fields)), options)

    def postpone(
        self,
        decision_id: str,
        due_on: date | str,
        *,
        reason: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> PostponementReceipt:
        """Move the day on which a decision is due. Its log entry stays as it is."""
        request = validate(PostponeRequest, {"decision_id": decision_id, "due_on": due_on, "reason": reason})
        return self._engine.write(deciders.postpone(request), **options)

    def import_log(
        self,
        file: File,
        *,
        encoding: str = "utf-8",
        date_order: DateOrder | None = None,
        **options: Unpack[WriteOptions],
    ) -> LogImportReceipt:
        """Move a markdown log in as one commit, keeping its ids, order, outcomes and unknown fields."""
        from ledger.commands.decisions.importing import import_log
        from ledger.readers.decision_log import read_log
        from ledger.readers.source import load_source

        source = load_source(file, encoding)
        log = read_log(source, date_order)
        handed_over = self._committed_views(source.name)
        return self._engine.write(import_log(log, handed_over), **options)

    def _committed_views(self, imported: str) -> list[str]:
        """When the log is the project's own committed one, the views take its place and its siblings'."""
        from ledger_events.subjects.decisions import LOG, REVIEW, SCOREBOARD

        folder = self._engine.folder
        if folder is None or os.path.realpath(imported) != os.path.realpath(folder / "tracker" / LOG):
            return []
        committed = self._engine.committed_files("tracker")
        return [f"tracker/{name}" for name in (LOG, SCOREBOARD, REVIEW) if name in committed]

    def flag(
        self, file: File, *, note: str | None = None, encoding: str = "utf-8", **options: Unpack[WriteOptions]
    ) -> FlagReceipt:
        """Put a stray entry on the record, under review. Of a set-aside view, only what was typed is kept."""
        from ledger.readers.source import load_source
        from ledger_projections.decisions.strays import stray_text

        source = load_source(file, encoding)
        text = self._engine.read(lambda snapshot: stray_text(snapshot.state, source.text()))
        if not text:
            raise invalid(Problem("holds nothing that the views do not already say", file=source.name))
        stray = validate(EntryFlagged, {"source": source.basename, "text": text, "note": note})
        return self._engine.write(deciders.flag(stray), **options)

    def due(self, on: date | None = None, *, agent: str | None = None, at: str | None = None) -> Due:
        """What is unverified and due by a day, which defaults to today in UTC."""
        day = on or self._engine.now().date()

        def query(snapshot: Snapshot) -> Due:
            self._warn_if_unknown(agent, snapshot.rules.vocabulary.agents)
            return records.due(snapshot.state, day, snapshot.rules.calendar.day_of, agent)

        return self._engine.read(query, at)

    def _warn_if_unknown(self, name: str | None, allowed: Sequence[str] | None) -> None:
        """Not a refusal, since older decisions may have a name that the vocabulary has lost."""
        if name and allowed and name not in allowed:
            hint = did_you_mean(name, allowed)
            self._engine.notify(f"warning: {name!r} is not in the vocabulary" + (f"; {hint}" if hint else ""))

    def search(
        self,
        text: Annotated[str | None, Field(description="In its id, reasons or lesson, in any case.")] = None,
        *,
        agent: Annotated[str | None, Field(description="Only this agent's.")] = None,
        decision_type: Annotated[str | None, Flag("--type"), Field(description="Only of this type.")] = None,
        since: Annotated[date | None, Field(description="Made on or after this day.")] = None,
        until: Annotated[date | None, Field(description="Made on or before this day.")] = None,
        open: Annotated[
            bool | None, Flag("--open/--verified"), Field(description="Whether it still lacks an outcome.")
        ] = None,
        before: Annotated[str | None, Flag(None), Field(description="Arrived before this event id.")] = None,
        limit: int | None = None,
        cursor: str | None = None,
        at: str | None = None,
    ) -> FoundDecisions:
        """The decisions that pass every filter given, in order of arrival.

        `limit` keeps the newest that many, and the reply's `next_cursor` is the `cursor` of those before.
        """
        before = min(filter(None, [before, last_seen(cursor)]), default=None)

        def passes(decision: Decision) -> bool:
            day = date.fromisoformat(decision.timestamp_iso8601[:10])
            return (
                agent in (None, decision.emitted_by)
                and decision_type in (None, decision.decision_type)
                and (since or day) <= day <= (until or day)
                and (not text or records.mentions(decision, text))
            )

        def query(snapshot: Snapshot) -> FoundDecisions:
            self._warn_if_unknown(agent, snapshot.rules.vocabulary.agents)
            self._warn_if_unknown(decision_type, snapshot.rules.vocabulary.decision_types)
            newest = records.newest_first(snapshot.state, snapshot.rules.calendar.day_of, open, before)
            kept, more = first_page(filter(passes, newest), limit, lambda decision: decision.event_id)
            return FoundDecisions(kept[::-1], more)

        return self._engine.read(query, at)

    def scoreboard(self, *, at: str | None = None) -> Scoreboard:
        """Each agent's record over its verified decisions."""
        return self._engine.read(lambda snapshot: scoreboard.scoreboard(snapshot.state), at)
