"""Puts right what got past the hooks, or accepts it on the record. History is only ever added to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ledger.commands.transaction import Receipt
from ledger.errors import Problem, Refused
from ledger.handler import integrity
from ledger.handler.engine import Engine
from ledger.store import commits, events, log, messages, notes, trees
from ledger.store.audit import Audit, audit
from ledger.store.checkout import overtaken_rebases, quit_overtaken_rebases, refuse_if_rebasing
from ledger.store.guard import judge
from ledger.store.merge import joined
from ledger.store.pack import NewObjects
from ledger.store.remote import Remote
from ledger.store.side_branch import revived_by_merging
from ledger.store.trees import Edits
from ledger.store.writer import Writer
from ledger_events.codec import id_in
from ledger_projections.lists import MAX_LISTED_IN_COMMIT, abridged

_REPAIR = "repair events that were changed by hand"
_ACCEPT_RETURN = "accept that undone events came back"


@dataclass(frozen=True, kw_only=True)
class RestoreReceipt(Receipt):
    """`status` is `restored`, `accepted` or `intact`; `found` says what was wrong."""

    found: list[str] = field(default_factory=list)


class Restoration:
    """With `remote`, what that remote has is taken in first, so that its damage is mended too."""

    def __init__(
        self, engine: Engine, writer: Writer, actor: str | None, remote: str | None, dry_run: bool
    ) -> None:
        self._engine, self._writer, self._actor, self._dry_run = engine, writer, actor, dry_run
        self._place = place = engine.place
        self._found = self._end_overtaken_rebases()
        if not place.is_detached and not place.tip() and not place.acknowledged():
            integrity.intact_tip(writer)
        self._remote = Remote(place, remote)
        self._theirs = self._remote.fetch() if remote else None
        self._trunk = self._remote.default_branch() if remote and place.is_side_branch else None
        self._check = check = integrity.check_with_history(place)
        if check.trouble and check.tip and check.acknowledged:
            self._remote.fetch_base(check.acknowledged, check.tip)
        self._found += [problem.reason for problem in check.trouble.problems] if check.trouble else []

    def _end_overtaken_rebases(self) -> list[str]:
        place, repo = self._place, self._place.repo
        stuck = (overtaken_rebases if self._dry_run else quit_overtaken_rebases)(repo, place.ref)
        if not stuck:
            refuse_if_rebasing(repo, place.ref)
        return [
            f"a write landed as the rebase in {each.root} began, which ends that rebase" for each in stuck
        ]

    def restore(self) -> RestoreReceipt:
        check = self._check
        target = check.tip or check.acknowledged or integrity.intact_tip(self._writer)
        if check.trouble and check.acknowledged:
            target = self._with_what_was_acknowledged(target, check.acknowledged)
        return self._finish("restored", self._repaired(self._with_trunk(self._with_theirs(target))))

    def _with_what_was_acknowledged(self, tip: str, acknowledged: str) -> str:
        place = self._place
        lost = [each for each in judge(place, acknowledged, tip) if each.kind != "revived"]
        if not lost:
            return tip
        subject = "restore what was forced off the branch"
        if place.placement.with_code and all(each.kind in ("dropped", "undo_dropped") for each in lost):
            # Joining the two would also bring back the code that the user has discarded.
            wanted = {each.path: place.file(acknowledged, f"events/{each.path}") for each in lost}
            undone = [path for path, entry in wanted.items() if not entry]
            return self._commit(tip, subject, wanted, undone, [path for path in wanted if path not in undone])
        return joined(self._writer, self._remote, tip, acknowledged, self._draft(subject, []), restoring=True)

    def _with_theirs(self, ours: str) -> str:
        if self._theirs is None:
            return ours
        name = self._remote.name
        message = messages.compose(f"sync with {name}", (), [(messages.SYNC, name)])
        draft = commits.draft(self._place.repo, self._actor, self._engine.now(), message)
        return joined(self._writer, self._remote, ours, self._theirs, draft)

    def _with_trunk(self, ours: str) -> str:
        """Once the default branch is merged in, with the undos held, a host's merge cannot lose them."""
        trunk = self._trunk
        if not trunk or not (theirs := trunk.fetch()):
            return ours
        trunk.fetch_base(ours, theirs)
        if not (revived := revived_by_merging(self._place, ours, theirs)):
            return ours
        self._found += (
            f"events/{path} was undone, and a merge with {trunk.branch} would bring it back"
            for path in revived
        )
        draft = self._draft(
            f"merge {trunk.branch}, and keep undone events out", [(messages.SYNC, trunk.name)]
        )
        return joined(self._writer, trunk, ours, theirs, draft)

    def _audit(self, commit: str) -> Audit:
        audited = audit(self._place, commit)
        if audited.breaches and log.has_gap_within(self._place, commit):
            self._remote.fetch_for_audit(commit)
            audited = audit(self._place, commit)
        self._found += map(str, audited.breaches)
        return audited

    def _repaired(self, commit: str) -> str:
        audited = self._audit(commit)
        if not audited.repairs:
            return commit
        undone = [breach.path for breach in audited.breaches if breach.kind == "revived"]
        back = [path for path, entry in audited.repairs.items() if entry]
        only_revived = len(undone) == len(audited.repairs)
        subject = "take out undone events that came back" if only_revived else _REPAIR
        return self._commit(commit, subject, audited.repairs, undone, back)

    def accept(self) -> RestoreReceipt:
        place, check = self._place, self._check
        if check.tip is None and check.acknowledged:
            hint = "run `ledger restore`, or name another with `git config ledger.branch NAME`"
            raise Refused("history_damaged", Problem(f"the branch {place.branch} is gone", hint=hint))
        tip = self._with_theirs(check.tip or integrity.intact_tip(self._writer))
        audited = self._audit(tip)
        if lasting := [breach for breach in audited.breaches if breach.kind not in ("dropped", "revived")]:
            hint = "only a removal can be accepted: run `ledger restore`, and then undo the event"
            raise Refused("history_damaged", *(Problem(str(breach), hint=hint) for breach in lasting))
        self._found += (f"events/{path} was undone by a squashed revert" for path in audited.undone_elsewhere)
        undone = [
            *(each.path for each in audited.breaches if each.kind == "dropped"),
            *audited.undone_elsewhere,
        ]
        back = [each.path for each in audited.breaches if each.kind == "revived"]
        purged = [(messages.DROPPED, id_in(path)) for path in self._rewritten_away(audited)]
        if undone or back or purged:
            subject = "accept the removal of events by hand" if undone or purged else _ACCEPT_RETURN
            tip = self._commit(tip, subject, {}, undone, back, purged)
        return self._finish("accepted", tip)

    def _rewritten_away(self, audited: Audit) -> list[str]:
        """The events that the acknowledged history held, and the branch's never has."""
        check = self._check
        lost = log.walk(self._place, check.acknowledged, check.tip) if check.trouble else []
        return sorted(log.first_versions(lost).keys() - log.first_versions(audited.deltas).keys())

    def _commit(
        self,
        parent: str,
        subject: str,
        edits: Edits,
        undone: Sequence[str],
        restored: Sequence[str],
        more: Sequence[tuple[str, str]] = (),
    ) -> str:
        """Paths are under `events/`. Each event is named singly, since the commit may not move it itself."""
        place, new = self._place, NewObjects()
        back = [events.load(place.repo, path, entry) for path, entry in edits.items() if entry]
        trailers = [
            *((messages.UNDO, id_in(path)) for path in undone),
            *((messages.RESTORE, id_in(path)) for path in restored),
            *messages.about(back),
            *more,
        ]
        files = {f"{place.prefix_in(parent)}events/{path}": entry for path, entry in edits.items()}
        if notes.is_needed(place, pushing=False):
            note = notes.Note(
                actor=self._actor or commits.git_user(place.repo).name,
                time=self._engine.now(),
                reason=subject,
                after=parent,
                undone=[*map(id_in, undone)],
                restored=[*map(id_in, restored)],
            )
            file, citation = notes.write(place, new, note)
            files, trailers = files | file, trailers + citation
        tree = trees.edited(place.repo, place.repo.tree_of(parent), files, new)
        return self._writer.commit(self._draft(subject, trailers), tree, [parent], new)

    def _draft(self, subject: str, trailers: messages.Trailers) -> commits.Draft:
        body = abridged(list(dict.fromkeys(self._found)), MAX_LISTED_IN_COMMIT)
        message = messages.compose(subject, body, trailers)
        return commits.draft(self._place.repo, self._actor, self._engine.now(), message)

    def _finish(self, status: str, target: str) -> RestoreReceipt:
        found = list(dict.fromkeys(self._found))
        if not found or self._dry_run:
            return RestoreReceipt(status=status if found else "intact", found=found, dry_run=self._dry_run)
        self._writer.advance_or_give_up(self._check.tip, target)
        self._engine.refresh_views()
        return RestoreReceipt(status=status, commit=target, found=found)
