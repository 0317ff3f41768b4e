"""Moves a branch so that no crash or rival loses a commit.

The order is: objects on disk; git's locks; index and work tree; and last the ref, only if it is
still where the writer saw it. Were the index behind the branch, a user's next commit would delete
the new event.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from shlex import quote

from ledger.errors import Busy, LedgerError, Problem, Unusable
from ledger.store import intent, trees
from ledger.store.checkout import Checkout, checkouts, checkouts_of, refuse_if_rebasing, scratch_path
from ledger.store.commits import Draft, git_user
from ledger.store.disk import hard_link, sync_folder, write_synced
from ledger.store.durability import UNDER_WAY, git_has_written, make_durable
from ledger.store.following import Follower
from ledger.store.locks import WriterLock, attempts, patience_seconds
from ledger.store.pack import NewObjects
from ledger.store.place import Place
from ledger.store.trees import Difference
from ledger.store.upkeep import repack_if_due

WRITERS_WAIT_SECONDS = 120
GIT_WAIT_SECONDS = 10
# `git revert` lets go of the index before it commits it; this is how long it is given to finish.
STAGED_EVENTS_WAIT_SECONDS = 2


class _Held(Exception):
    """Git holds the lock file named."""


@contextmanager
def writing(place: Place, wait_seconds: float = WRITERS_WAIT_SECONDS) -> Iterator["Writer"]:
    """Take the writers' lock, and clear up after any writer that died."""
    lock = WriterLock(place.repo.private_dir / "lock", wait_seconds and patience_seconds(wait_seconds))
    try:
        writer = Writer(place, lock)
        died = not intent.begin(place.repo)
        if intent.has_restarted(place.repo):
            # If git is in the way, the next command does it.
            with suppress(_Held, Unusable):
                writer.mend_after_restart()
        if died:
            writer.recover(wait_seconds and patience_seconds(GIT_WAIT_SECONDS))
            # The dead writer may have moved the branch without syncing it.
            make_durable(place.repo, place.ref)
        try:
            yield writer
        except BaseException as error:
            # If the disk is still too full for this, the intent stays for the next command.
            with suppress(LedgerError, OSError):
                writer.recover(0)
                # Anything but a refusal may have struck in the middle of a view.
                if isinstance(error, LedgerError):
                    writer.finish()
            raise
        writer.finish()
    finally:
        lock.close()


class Writer:
    """Exists only under the writers' lock."""

    def __init__(self, place: Place, lock: WriterLock) -> None:
        self.place = place
        self.recovered = False
        self._repo = place.repo
        self._lock = lock
        self._kept_packs: list[Path] = []
        self._durable: set[str] = set()

    def commit(self, draft: Draft, tree: str, parents: Sequence[str], new: NewObjects) -> str:
        """Put a commit and its new objects on disk. No branch has it yet."""
        for parent in parents:
            self._make_durable(parent)
        if self._repo.is_on("commit.gpgsign"):
            self.store(new)
            content, new = draft.signed_content(self._repo, tree, parents), NewObjects()
        else:
            content = draft.content(tree, parents)
        commit = new.add("commit", content)
        self.store(new)
        self._durable.add(commit)
        return commit

    def _make_durable(self, commit: str) -> None:
        """Git does not sync what it writes. What is acknowledged, or was written here, is on disk already."""
        if commit in self._durable:
            return
        if commit != self.place.acknowledged():
            make_durable(self._repo, self.place.ref)
        self._durable.add(commit)

    def store(self, new: NewObjects) -> None:
        if not new.contents:
            return
        name, pack, index = new.packed()
        folder = self._repo.common_dir / "objects/pack"
        # Until a ref reaches the pack, only this file keeps `git gc --prune=now` away from it.
        keep = folder / f"{name}.keep"
        self._kept_packs.append(keep)
        self._lock.claim(keep)
        for suffix, content in (("pack", pack), ("idx", index)):
            with self._scratch_file(content, 0o444) as scratch:
                os.replace(scratch, folder / f"{name}.{suffix}")
        sync_folder(folder)
        self._repo.remember(new.contents)

    @contextmanager
    def _scratch_file(self, content: bytes, mode: int = 0o666) -> Iterator[Path]:
        scratch = scratch_path(self._repo.private_dir)
        try:
            write_synced(scratch, content, mode)
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)

    def advance(self, old: str | None, new: str, *, ref: str | None = None, keep_edits: bool = False) -> bool:
        """Move the ledger's branch, or another ref, from `old` to `new`. False if it is no longer at `old`.

        Uncommitted work on a file that changes is a refusal, or with `keep_edits` is left in place.
        """
        ref = ref or self.place.ref
        self._make_durable(new)
        patient_until = time.monotonic() + STAGED_EVENTS_WAIT_SECONDS
        held = None
        for _ in attempts(patience_seconds(GIT_WAIT_SECONDS)):
            patient = time.monotonic() < patient_until
            try:
                # A revert needs the index once more, so it is waited for without holding that.
                if held and patient:
                    self._wait_for_staged_events(ref, old, self._checkouts_of(ref))
                return self._try_advance(ref, old, new, keep_edits, patient=patient)
            except _Held as error:
                held = error
        hint = f"try again; if no git command is running, one has crashed: `rm {quote(str(held))}`"
        raise Busy("busy", Problem(f"git is holding {held}", hint=hint))

    def advance_or_give_up(self, old: str | None, new: str, *, ref: str | None = None) -> None:
        if not self.advance(old, new, ref=ref):
            raise Busy("busy", Problem("the branch moved meanwhile", hint="try again"))

    def _try_advance(self, ref: str, old: str | None, new: str, keep_edits: bool, *, patient: bool) -> bool:
        repo = self._repo
        following = self._checkouts_of(ref)
        refs = [ref, self.place.acknowledged_ref] if ref == self.place.ref else [ref]
        indexes = [checkout.index for checkout in following]
        ref_files = [repo.common_dir / name for name in refs]
        with self._git_locks([*indexes, *ref_files]):
            refuse_if_rebasing(repo, ref)
            if repo.target(ref) != old:
                return False
            if self._checkouts_of(ref) != following:
                raise _Held(repo.git_dir / "HEAD.lock")
            if patient:
                self._wait_for_staged_events(ref, old, following)
            changes = trees.difference(repo, repo.tree_of(old), repo.tree_of(new)) if following else {}
            followers = [*map(self._follower, following)]
            for follower in followers:
                follower.check(old, changes, keep_edits=keep_edits)
            for checkout, follower in zip(following, followers, strict=True):
                intent.note(repo, checkout, changes)
                follower.follow(old, changes, keep_edits=keep_edits)
            self._set_refs(refs, new)
            with suppress(OSError):
                if following:
                    intent.note_settled(repo)
                self._log_move(ref, old, new, following)
        # An index that lacks only events is mended after a power cut, which spares each write this sync.
        self._sync_names(ref_files if all(map(self.place.owns, changes)) else [*indexes, *ref_files])
        if old and self._checkouts_of(ref) != following:
            with suppress(LedgerError, OSError):
                self.catch_up_checkouts(old)
        return True

    def _checkouts_of(self, ref: str) -> list[Checkout]:
        return checkouts_of(self._repo, ref, missing_too=True)

    def _follower(self, checkout: Checkout) -> Follower:
        return Follower(self.place, checkout, self.store)

    @contextmanager
    def _git_locks(self, files: Sequence[Path]) -> Iterator[None]:
        with ExitStack() as held:
            for lock_file in (Path(f"{file}.lock") for file in files):
                if not self._lock.claim(lock_file):
                    raise _Held(lock_file)
                held.callback(self._lock.release, lock_file)
            yield

    def _sync_names(self, files: Sequence[Path]) -> None:
        """Call this once their locks are gone, or a power cut would bring those back."""
        for folder in dict.fromkeys(file.parent for file in files):
            # Packing refs removes their empty folders.
            with suppress(FileNotFoundError):
                sync_folder(folder)

    def _wait_for_staged_events(self, ref: str, tip: str | None, following: Sequence[Checkout]) -> None:
        for checkout in following:
            if tip and checkout.index_differs(tip, self.place.events) and self._repo.target(ref) == tip:
                raise _Held(f"{checkout.index}.lock")

    def _set_refs(self, refs: Sequence[str], commit: str) -> None:
        """Git replaces a ref and never edits it, so all can be links to one synced file."""
        first, *others = (self._repo.common_dir / ref for ref in refs)
        with self._scratch_file(f"{commit}\n".encode()) as synced:
            for path in (first, *others):
                link = scratch_path(self._repo.private_dir)
                try:
                    hard_link(synced, link)
                    os.replace(link, path)
                except OSError:
                    link.unlink(missing_ok=True)
                    # Once the branch has moved, the write has happened, whatever fails afterwards.
                    if path == first:
                        raise

    def _log_move(self, ref: str, old: str | None, new: str, following: Sequence[Checkout]) -> None:
        own_log = f"{self._repo.common_dir}/logs/{ref}"
        if not following and not os.path.exists(own_log):
            return
        who = git_user(self._repo, "COMMITTER")
        line = f"{old or '0' * 40} {new} {who.name} <{who.email}> {int(time.time())} +0000\tledger\n"
        for log in (own_log, *(f"{checkout.git_dir}/logs/HEAD" for checkout in following)):
            if not os.path.exists(log):
                Path(log).parent.mkdir(parents=True, exist_ok=True)
            with open(log, "ab") as file:
                file.write(line.encode(errors="surrogateescape"))
        for checkout in following:
            checkout.note_write(new)

    def acknowledge(self, commit: str) -> None:
        """Take on a commit that git put on the branch. If git is in the way, a later command will."""
        self._make_durable(commit)
        ref = self.place.acknowledged_ref
        with suppress(_Held):
            with self._git_locks([self._repo.common_dir / ref]):
                self._set_refs([ref], commit)
            self._sync_names([self._repo.common_dir / ref])

    def catch_up_checkouts(self, checked_out: str) -> None:
        """Git checked out the branch while it moved on from this commit: bring in the events since."""
        repo, place = self._repo, self.place
        old, new = place.events_tree(checked_out), place.events_tree(place.tip())
        changes = trees.difference(repo, old, new, place.events)
        for checkout in checkouts_of(repo, place.ref):
            self._settle(checkout, changes, patience_seconds(GIT_WAIT_SECONDS))

    def recover(self, wait_seconds: float) -> None:
        """Free the locks of a write that did not finish, and make its paths agree with the branch."""
        from ledger.store.leftovers import clear_leftovers

        try:
            for checkout, changes in list(intent.unsettled(self._repo)):
                self._settle(checkout, changes, wait_seconds)
        finally:
            clear_leftovers(self._repo, self._lock)
        intent.note_settled(self._repo)
        self.recovered = True

    def mend_after_restart(self) -> None:
        """A write syncs neither index nor work tree, so after a power cut they can be empty or behind."""
        from ledger.store.leftovers import clear_leftovers

        place, repo = self.place, self._repo
        clear_leftovers(repo, self._lock)
        # A switch carries unsynced event files along, unless the code's branches hold none.
        for checkout in checkouts_of(repo, place.ref) if place.placement.branch else checkouts(repo):
            self._let_git_commit(checkout)
            with self._git_locks([checkout.index]):
                is_under_way = any((checkout.git_dir / name).exists() for name in UNDER_WAY)
                if not is_under_way and checkout.index.exists():
                    self._follower(checkout).mend()
        intent.note_boot(repo)
        self.recovered = True

    def _let_git_commit(self, checkout: Checkout) -> None:
        """An index that is behind looks the same as that of a `git revert` which is about to commit."""
        if (head := checkout.commit(self._repo)) and checkout.index_differs(head, self.place.events):
            with suppress(FileNotFoundError):
                age_seconds = max(0, time.time() - checkout.index.stat().st_mtime)
                time.sleep(max(0, STAGED_EVENTS_WAIT_SECONDS - age_seconds))

    def _settle(self, checkout: Checkout, changes: Difference, wait_seconds: float) -> None:
        for _ in attempts(wait_seconds):
            with suppress(_Held), self._git_locks([checkout.index]):
                self._follower(checkout).settle(changes)
                return
        raise Busy("busy", Problem(f"git is holding {checkout.index}.lock", hint="try again"))

    def finish(self) -> None:
        """The work is done, so nothing here may fail it; the next command clears up what is left."""
        with suppress(LedgerError, OSError):
            if git_has_written(self._repo, self.place.ref):
                make_durable(self._repo, self.place.ref)
        with suppress(OSError):
            for keep in self._kept_packs:
                self._lock.release(keep)
            intent.clear(self._repo)
            if self._kept_packs:
                repack_if_due(self._repo)
