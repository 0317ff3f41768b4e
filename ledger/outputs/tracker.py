"""Keeps a work tree's `tracker/` equal to the views, and never loses a hand edit."""

import os
import re
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledger.cache.database import code_version
from ledger.cache.snapshot import Snapshot
from ledger.outputs.manifest import Manifest
from ledger.store import trees
from ledger.store.checkout import Checkout, checkouts, scratch_path
from ledger.store.place import Place
from ledger_events.base import AnyEvent
from ledger_projections import views
from ledger_projections.catalog import VIEW_NAMES
from ledger_projections.subject import Patch

SET_ASIDE = "set-aside"


def trackers(place: Place, notify: Callable[[str], None]) -> list["Tracker"]:
    """Views are kept where the branch is checked out, and in the work tree that we were run from."""
    wanted = (c for c in checkouts(place.repo) if c.git_dir == place.repo.git_dir or c.head() == place.ref)
    return [Tracker(place, checkout, notify) for checkout in wanted]


def ignore_patterns(place: Place, commit: str | None) -> list[str]:
    """The whole folder, unless the project keeps files of its own there."""
    names = [*VIEW_NAMES, f"{SET_ASIDE}/"] if place.file(commit, "tracker") else [""]
    return [f"tracker/{name}" for name in names]


class Tracker:
    def __init__(self, place: Place, checkout: Checkout, notify: Callable[[str], None]) -> None:
        self.folder = checkout.root / place.prefix / "tracker"
        self._place, self._checkout, self._notify = place, checkout, notify
        self._manifest = Manifest.load(checkout)

    @property
    def was_written(self) -> bool:
        return bool(self._manifest.files) and self.folder.exists()

    def names(self) -> list[str]:
        return sorted(self._manifest.files)

    def edited(self) -> list[str]:
        """The views that someone has changed since they were written."""
        present = (name for name in self._manifest.files if (self.folder / name).exists())
        return sorted({name for name in present if not self._untouched(name)} - self.committed())

    def committed(self) -> set[str]:
        """A file that the project has committed under `tracker/` is its own, and is left alone."""
        repo, head = self._place.repo, self._checkout.head()
        commit = repo.target(head) if head.startswith("refs/") else head
        tree = trees.subtree(repo, repo.tree_of(commit), f"{self._place.prefix}tracker")
        return {name for name, _ in trees.files(repo, tree)}

    def _untouched(self, name: str) -> bool:
        return self._manifest.is_untouched(name, self.folder / name)

    def refresh(self, snapshot: Snapshot, *, from_nothing: bool = False) -> None:
        """The caller holds the writers' lock."""
        basis, committed = self._basis(snapshot), self.committed()
        basis["left_alone"] = sorted(committed)
        added = None if from_nothing else self._added_since(snapshot, basis)
        if added is None or not all(map(self._untouched, self._manifest.files)):
            self._ignore_views(snapshot.commit)
            self._replace_all(views.render_all(snapshot.state, snapshot.history), committed)
        else:
            for name, change in views.revise(snapshot.state, snapshot.history, added).items():
                if name not in committed:
                    self._change(name, change)
        self._manifest.commit, self._manifest.basis = snapshot.commit, basis
        self._manifest.save(self._checkout)

    def _basis(self, snapshot: Snapshot) -> dict[str, Any]:
        history = snapshot.history
        return {
            "code": code_version(),
            "complete": history.complete,
            "steps": history.length,
            "last_step": history.commit_of(history.length) if history.length else None,
            "highest": history.highest(),
            "standing": sum(snapshot.state.counts().values()),
        }

    def _added_since(self, snapshot: Snapshot, now: Mapping[str, Any]) -> list[AnyEvent] | None:
        """The events since the views were written, if they are the only change and all sort last."""
        then, history = self._manifest.basis, snapshot.history
        if any(then.get(name) != now[name] for name in ("code", "complete", "left_alone")):
            return None
        if then["steps"] > history.length or (
            then["steps"] and history.commit_of(then["steps"]) != then["last_step"]
        ):
            return None
        steps = [history.step(number + 1) for number in range(then["steps"], history.length)]
        ids = sorted(event_id for step in steps for event_id in step.added)
        if any(step.removed for step in steps) or then["standing"] + len(ids) != now["standing"]:
            return None
        if ids and int(ids[0][:8]) <= then["highest"]:
            return None
        return [event for event in map(snapshot.state.event, ids) if event]

    def _replace_all(self, rendered: Mapping[str, str], committed: set[str]) -> None:
        for name in sorted(self._manifest.files.keys() - rendered.keys() | committed):
            if name not in committed:
                self._set_aside_if_edited(name, b"")
                (self.folder / name).unlink(missing_ok=True)
                with suppress(OSError):
                    (self.folder / name).parent.rmdir()
            self._manifest.files.pop(name, None)
        for name, text in rendered.items():
            if name not in committed:
                self._write(name, text.encode())

    def _change(self, name: str, change: str | Patch) -> None:
        file = self.folder / name
        if isinstance(change, str):
            self._write(name, change.encode())
        elif change.replace:
            content = file.read_bytes()
            for old, new in change.replace:
                content = content.replace(old.encode(), new.encode(), 1)
            self._write(name, content + change.append.encode())
        elif change.append:
            with open(file, "ab") as stream:
                stream.write(change.append.encode())
            self._manifest.note(name, file, zlib.crc32(change.append.encode(), self._manifest.checksum(name)))

    def _write(self, name: str, content: bytes) -> None:
        file, checksum = self.folder / name, zlib.crc32(content)
        if (
            self._untouched(name)
            and self._manifest.checksum(name) == checksum
            and file.read_bytes() == content
        ):
            self._manifest.note(name, file, checksum)
            return
        self._set_aside_if_edited(name, content)
        file.parent.mkdir(parents=True, exist_ok=True)
        # Whoever is reading the view sees the old one or the new one, never half of each.
        scratch = scratch_path(self._checkout.git_dir if self._shares_a_disk() else file.parent)
        try:
            scratch.write_bytes(content)
            os.replace(scratch, file)
        finally:
            scratch.unlink(missing_ok=True)
        self._manifest.note(name, file, checksum)

    def _shares_a_disk(self) -> bool:
        return self._checkout.git_dir.stat().st_dev == self.folder.stat().st_dev

    def _set_aside_if_edited(self, name: str, wanted: bytes) -> None:
        file = self.folder / name
        if self._untouched(name) or not file.is_file():
            return
        found = file.read_bytes()
        # A file that the new view merely continues has nothing to lose.
        if wanted.startswith(found):
            return
        kept = self.folder / SET_ASIDE / Path(name).with_suffix(f".{zlib.crc32(found):08x}{file.suffix}")
        kept.parent.mkdir(parents=True, exist_ok=True)
        os.replace(file, kept)
        self._notify(
            f"warning: tracker/{name} was edited by hand, and views are rebuilt from events. Your version is "
            f"set aside as {kept}; `ledger flag FILE` puts a stray entry on the record."
        )

    def _ignore_views(self, commit: str) -> None:
        """The clone's own exclude file also covers branches that lack the ledger's `.gitignore`."""
        exclude = self._place.repo.common_dir / "info" / "exclude"
        exclude.parent.mkdir(exist_ok=True)
        prefix = re.sub(r"[*?\[\\]", r"\\\g<0>", self._place.prefix)
        wanted = [os.fsencode(f"/{prefix}{pattern}") for pattern in ignore_patterns(self._place, commit)]
        with open(exclude, "a+b") as file:
            file.seek(0)
            known = file.read().splitlines()
            if missing := [line for line in wanted if line not in known]:
                file.write(b"\n" + b"\n".join(missing) + b"\n")
