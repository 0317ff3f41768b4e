"""Puts right what got past the hooks, or accepts it on the record. History is only ever added to."""

from dataclasses import dataclass, field

from ledger.commands.transaction import Receipt
from ledger.errors import Problem, Refused
from ledger.handler import integrity
from ledger.handler.engine import Engine
from ledger.store import commits, events, log, messages, trees
from ledger.store.audit import Audit, audit
from ledger.store.checkout import refuse_if_rebasing
from ledger.store.merge import joined
from ledger.store.pack import NewObjects
from ledger.store.writer import Writer
from ledger_events.codec import id_in
from ledger_projections.lists import MAX_LISTED_IN_COMMIT, abridged


@dataclass(frozen=True, kw_only=True)
class RestoreReceipt(Receipt):
    """`status` is `restored`, `accepted` or `intact`; `found` says what was wrong."""

    found: list[str] = field(default_factory=list)


class Restoration:
    def __init__(self, engine: Engine, writer: Writer, actor: str | None) -> None:
        self._engine, self._writer, self._actor = engine, writer, actor
        self._place = engine.place
        refuse_if_rebasing(self._place.repo, self._place.ref)
        self._seen = integrity.look(self._place)
        self._noticed = (
            [problem.reason for problem in self._seen.trouble.problems] if self._seen.trouble else []
        )

    def restore(self, dry_run: bool) -> RestoreReceipt:
        tip, acknowledged = self._seen.tip, self._seen.acknowledged
        target = tip or acknowledged or integrity.intact_tip(self._writer)
        if self._noticed and acknowledged:
            draft = self._draft("restore what was forced off the branch", self._noticed, [])
            target = joined(self._writer, target, acknowledged, draft, restoring=True)
        audited = audit(self._place, target)
        if audited.repairs:
            target = self._repaired(target, audited)
        return self._finish("restored", target, audited, dry_run)

    def _repaired(self, commit: str, audited: Audit) -> str:
        place, new = self._place, NewObjects()
        back = [events.load(place.repo, path, entry) for path, entry in audited.repairs.items() if entry]
        edits = {place.events + path: entry for path, entry in audited.repairs.items()}
        tree = trees.edited(place.repo, place.repo.tree_of(commit), edits, new)
        trailers = [*messages.naming(messages.RESTORE, back), *messages.about(back)]
        draft = self._draft(
            "repair events that were changed by hand", [*map(str, audited.breaches)], trailers
        )
        return self._writer.commit(draft, tree, [commit], new)

    def accept(self, dry_run: bool) -> RestoreReceipt:
        place, tip = self._place, self._seen.tip
        if tip is None:
            hint = "run `ledger restore`, or name another with `git config ledger.branch NAME`"
            raise Refused("history_damaged", Problem(f"the branch {place.branch} is gone", hint=hint))
        audited = audit(place, tip)
        if lasting := [breach for breach in audited.breaches if breach.kind != "dropped"]:
            hint = "only a removal can be accepted: run `ledger restore`, then `ledger undo`"
            raise Refused("history_damaged", *(Problem(str(breach), hint=hint) for breach in lasting))
        # This commit removes nothing itself, so it must name each event, and not a batch.
        trailers = [(messages.UNDO, id_in(breach.path)) for breach in audited.breaches]
        trailers += [(messages.DROPPED, id_in(path)) for path in self._rewritten_away(audited)]
        if trailers:
            found = [*self._noticed, *map(str, audited.breaches)]
            draft = self._draft("accept the removal of events by hand", list(dict.fromkeys(found)), trailers)
            tip = self._writer.commit(draft, place.repo.commit(tip).tree, [tip], NewObjects())
        return self._finish("accepted", tip, audited, dry_run)

    def _rewritten_away(self, audited: Audit) -> list[str]:
        """The events that the acknowledged history held, and the branch's never has."""
        tip, acknowledged = self._seen.tip, self._seen.acknowledged
        lost = log.walk(self._place, acknowledged, tip) if acknowledged and self._noticed else []
        return sorted(log.first_versions(lost).keys() - log.first_versions(audited.deltas).keys())

    def _draft(self, subject: str, found: list[str], trailers: messages.Trailers) -> commits.Draft:
        message = messages.compose(subject, abridged(found, MAX_LISTED_IN_COMMIT), trailers)
        return commits.draft(self._place.repo, self._actor, self._engine.now(), message)

    def _finish(self, status: str, target: str, audited: Audit, dry_run: bool) -> RestoreReceipt:
        found = list(dict.fromkeys([*self._noticed, *map(str, audited.breaches)]))
        if not found or dry_run:
            return RestoreReceipt(status=status if found else "intact", found=found, dry_run=dry_run)
        self._writer.advance_or_give_up(self._seen.tip, target)
        self._engine.refresh_views()
        return RestoreReceipt(status=status, commit=target, found=found)
