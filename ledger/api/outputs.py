"""`book.outputs`: the report, its branch, and exports."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar, get_args

from ledger.api.namespace import Namespace
from ledger.cache.snapshot import Snapshot
from ledger.commands.transaction import Receipt, checked_name
from ledger.errors import Problem, Unusable
from ledger_projections.history import History
from ledger_projections.state import MAX_EVENTS_HELD, State

T = TypeVar("T")
Format = Literal["sqlite", "csv", "jsonl"]
FORMATS: tuple[Format, ...] = get_args(Format)
_EVENTS_WORTH_A_NOTE = 5000


@dataclass(frozen=True)
class Reported:
    """`url` opens the overview."""

    commit: str
    folder: str
    url: str
    pages: int


@dataclass(frozen=True)
class Exported:
    """`tables` has the number of rows in each table that was written."""

    commit: str
    path: str
    format: str
    tables: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class PublishReceipt(Receipt):
    """`status` is `published` or `unchanged`. `commit` is on `branch`, and shows the ledger at `source`."""

    branch: str
    source: str


class Outputs(Namespace):
    """Derived files for people and tools outside the ledger. None of these changes the ledger."""

    def report(self, out: str | os.PathLike[str], *, at: str | None = None) -> Reported:
        """Write the static site into a folder, in place of an earlier one. Other files are left alone."""
        from ledger.outputs.folder import replace_files
        from ledger_projections.report.site import render_site

        folder = self._destination(out)
        commit, files = self._render(render_site, at)
        with self._engine.exclusively():
            replace_files(folder, {name: text.encode() for name, text in files.items()}, "report")
        pages = sum(name.endswith(".html") for name in files)
        return Reported(commit, str(folder), (folder / "index.html").as_uri(), pages)

    def publish(
        self,
        branch: str = "tracker",
        *,
        at: str | None = None,
        actor: str | None = None,
        dry_run: bool = False,
    ) -> PublishReceipt:
        """Commit the views and the report to a branch that holds nothing else. It is not pushed."""
        from ledger.outputs.publishing import Publication, published_files

        actor = None if actor is None else checked_name(actor, "actor")
        with self._engine.exclusively():
            publication = Publication(self._engine.place, branch)
        # Rendering can take seconds, so writers are not kept waiting for it.
        source, files = self._render(published_files, at)
        with self._engine.writer() as writer:
            is_new, commit = publication.commit(writer, files, source, actor, self._engine.now(), dry_run)
        status = "published" if is_new else "unchanged"
        return PublishReceipt(status=status, commit=commit, dry_run=dry_run, branch=branch, source=source)

    def export(
        self,
        out: str | os.PathLike[str],
        *,
        format: Format | None = None,
        table: str | None = None,
        at: str | None = None,
    ) -> Exported:
        """Write every table, or one, to a SQLite file, a folder, or a single `.csv` or `.jsonl` file."""
        from ledger.outputs.exporting import Export

        with closing(Export(self._destination(out), format, table)) as export:
            commit, tables = self._render(export.tables, at, streams=True)
            with self._engine.exclusively():
                export.write(tables)
        return Exported(commit, str(export.path), export.format, {t.name: t.rows for t in tables})

    def _render(
        self, render: Callable[[State, History, str], T], at: str | None, *, streams: bool = False
    ) -> tuple[str, T]:
        """A `render` that `streams` holds few events at a time, so a large ledger is not loaded for it."""
        engine = self._engine
        # A read of its own brings the cache up to date, so that the long one holds no lock on it.
        count = engine.read(lambda snapshot: snapshot.history.highest())
        if count > _EVENTS_WORTH_A_NOTE:
            engine.notify(f"reading about {count:,} events")
        from_cache = streams and count > MAX_EVENTS_HELD and at is None
        if from_cache:
            engine.read(lambda snapshot: snapshot.state.counts())

        def query(snapshot: Snapshot) -> tuple[str, T]:
            # Every event is needed, so one fold in memory is quicker than the cache.
            state = snapshot.state if from_cache else State.of(snapshot.archive.tree(snapshot.commit))
            return snapshot.commit, render(state, snapshot.history, snapshot.commit)

        return engine.read(query, at)

    def _destination(self, out: str | os.PathLike[str]) -> Path:
        place, typed = self._engine.place, os.fspath(out)
        path = Path(os.path.realpath(typed))
        reserved = [place.repo.common_dir, *([place.folder / "events"] if place.folder else [])]
        if typed in ("", "-"):
            raise Unusable("usage", Problem("must name a file or folder", "out", typed))
        if inside := next(filter(path.is_relative_to, reserved), None):
            reason = f"is inside {inside}, which is not for derived files"
            raise Unusable("usage", Problem(reason, "out", typed, "choose a place outside it"))
        return path
