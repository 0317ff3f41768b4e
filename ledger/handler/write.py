"""Turns a decider's outcome into a commit on the branch, deciding again while rivals get in first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic

from ledger.cache.snapshot import Snapshot
from ledger.commands.transaction import Outcome, ReceiptT, Transaction
from ledger.errors import Busy, Problem, invalid
from ledger.handler import integrity
from ledger.progress import tracked
from ledger.store import commits, messages, notes, trees
from ledger.store.locks import attempts, patience_seconds
from ledger.store.pack import NewObjects
from ledger.store.trees import FILE, Entry
from ledger.store.writer import Writer
from ledger_events import codec
from ledger_events.base import AnyEvent

if TYPE_CHECKING:
    from ledger.handler.engine import Engine
    from ledger.handler.sharing import Sharing

RACING_WAIT_SECONDS = 120
MAX_EVENT_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Landed(Generic[ReceiptT]):
    """`commit` is None when there was nothing to do."""

    reply: ReceiptT
    commit: str | None = None
    added: Sequence[AnyEvent] = ()


class Write(Generic[ReceiptT]):
    def __init__(
        self,
        engine: Engine,
        writer: Writer,
        decide: Callable[[Snapshot], tuple[Transaction, Outcome[ReceiptT]]],
        pushing: bool,
    ) -> None:
        self._engine, self._writer, self._decide = engine, writer, decide
        self._landed: Landed[ReceiptT] | None = None
        self._views_are_fresh = False
        self._sharing: Sharing | None = None
        if pushing:
            from ledger.handler import sharing

            self._sharing = sharing.Sharing(engine, writer)

    def land(self) -> Landed[ReceiptT]:
        longest_pause_seconds = 1 if self._sharing else 0.05
        try:
            for _ in attempts(patience_seconds(RACING_WAIT_SECONDS), longest_pause_seconds):
                tip = integrity.intact_tip(self._writer)
                if self._sharing:
                    tip = self._sharing.pull()
                self._engine.with_cache(lambda snapshot, tip=tip: self._attempt(snapshot, tip))  # type: ignore[misc]
                if self._landed:
                    return self._landed
        finally:
            if not self._views_are_fresh and (self._landed or (self._sharing and self._sharing.pulled)):
                self._engine.refresh_views()
        raise Busy("busy", Problem("the branch keeps moving under this write", hint="try again"))

    def _attempt(self, snapshot: Snapshot, tip: str) -> None:
        # A cache found damaged after the commit has this called again.
        if self._landed or snapshot.commit != tip:
            return
        tx, outcome = self._decide(snapshot)
        if not (tx.added or tx.removed or tx.restored or tx.untracked or tx.trailers):
            # "Already done" is an acknowledgement too, so the remote must have it.
            if not self._sharing or self._sharing.push(tip):
                self._landed = Landed(outcome.reply)
            return
        commit = self._commit(snapshot, tx, outcome)
        if self._sharing and not self._sharing.push(commit):
            return
        advanced = self._writer.advance(tip, commit, spare=True)
        if not advanced:
            if not self._sharing:
                return
            self._sharing.take_in(commit)
        self._landed = Landed(outcome.reply.committed_as(commit), commit, tx.added)
        if advanced and tx.added and not (tx.removed or tx.restored):
            snapshot.advance(commit, tx.added)
            self._engine.refresh_views(snapshot)
            self._views_are_fresh = True

    def _commit(self, snapshot: Snapshot, tx: Transaction, outcome: Outcome[ReceiptT]) -> str:
        place, new = snapshot.place, NewObjects()
        edits: dict[str, Entry | None] = {place.prefix + name: None for name in tx.untracked}
        for event in tx.removed:
            edits[place.events + codec.path_of(event)] = None
        for event in tx.restored:
            # The stored bytes come back, which an event of an older version would not encode to.
            path, entry = snapshot.archive.tree(tx.history.added_by(event.id)).files_of(event.id)[0]
            edits[place.events + path] = entry
        for event in tracked(tx.added, "Writing events"):
            content = _readable_bytes(event, filled=place.placement.with_code)
            edits[place.events + codec.path_of(event)] = Entry(FILE, new.add("blob", content))
        actors = {event.actor for event in tx.added}
        author = actors.pop() if len(actors) == 1 else tx.actor()
        if (tx.removed or tx.restored) and notes.is_needed(place, pushing=self._sharing is not None):
            note, citation = notes.write(
                place,
                new,
                actor=author,
                time=tx.now,
                reason=tx.reason,
                after=snapshot.commit,
                undone=[event.id for event in tx.removed],
                restored=[event.id for event in tx.restored],
            )
            edits |= note
            tx.trailers += citation
        tree = trees.edited(place.repo, place.repo.tree_of(snapshot.commit), edits, new)
        draft = commits.draft(place.repo, author, tx.now, _message(tx, outcome, author))
        return self._writer.commit(draft, tree, [snapshot.commit], new)


def _readable_bytes(event: AnyEvent, *, filled: bool) -> bytes:
    """Nothing is committed that could not be read back."""
    try:
        content = codec.encode(event)
        if filled:
            content = codec.with_filler(event, content)
        if len(content) > MAX_EVENT_BYTES:
            raise ValueError(f"it is larger than {MAX_EVENT_BYTES >> 20} MiB")
        codec.decode(codec.path_of(event), content)
    except ValueError as error:
        raise invalid(Problem(f"this cannot be stored as a {event.type} event: {error}")) from None
    return content


def _message(tx: Transaction, outcome: Outcome[ReceiptT], author: str) -> str:
    trailers = [
        *((messages.TYPE, event.type) for event in tx.added),
        *messages.naming(messages.UNDO, tx.removed),
        *messages.naming(messages.RESTORE, tx.restored),
        *messages.about([*tx.added, *tx.removed, *tx.restored]),
        *(("Ledger-Actor", event.actor) for event in tx.added if event.actor != author),
        *([(messages.CODE, f"{tx.code.commit} {tx.code.branch or ''}")] if tx.code else []),
        *tx.trailers,
    ]
    return messages.compose(outcome.subject or tx.added[0].data.summary(), outcome.body, trailers)
