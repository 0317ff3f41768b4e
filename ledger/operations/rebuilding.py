"""Rebuilds the views from nothing: into `tracker/`, into another folder, or only to compare."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ledger.cache.snapshot import Snapshot
from ledger.errors import Problem, Unusable
from ledger.handler.engine import Engine
from ledger.outputs.tracker import trackers
from ledger_projections.catalog import VIEW_NAMES
from ledger_projections.views import render_all


@dataclass(frozen=True)
class Rebuilt:
    """After a check, `stale` has the files that are missing, different or no longer views."""

    commit: str
    folder: str
    views: list[str]
    stale: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.stale


def stale_views(folder: Path, rendered: Mapping[str, str]) -> list[str]:
    patterns = (f"{name}**/*" if name.endswith("/") else name for name in VIEW_NAMES)
    present = {
        f.relative_to(folder).as_posix() for pattern in patterns for f in folder.glob(pattern) if f.is_file()
    }
    same = {
        name for name in present & rendered.keys() if (folder / name).read_bytes() == rendered[name].encode()
    }
    return sorted((present | rendered.keys()) - same)


def rebuild(engine: Engine, *, check: bool, at: str | None, out: Path | None) -> Rebuilt:
    place = engine.place
    folder = out or (place.folder and place.folder / "tracker")
    if folder is None or (at and not out and not check):
        reason = "tracker/ always shows the branch's tip" if folder else "a bare ledger has no tracker/"
        raise Unusable("usage", Problem(reason, "out", hint="give --out DIR"))
    engine.tidy()
    if not check and not out:
        return _into_tracker(engine, folder)
    snapshot = Snapshot(place, engine.resolve(at) if at else place.readable_tip())
    rendered = render_all(snapshot.state, snapshot.history)
    if check:
        own = {
            name
            for tracker in trackers(place, engine.notify)
            if tracker.folder == folder
            for name in tracker.committed()
        }
        stale = [name for name in stale_views(folder, rendered) if name not in own]
        return Rebuilt(snapshot.commit, str(folder), sorted(rendered), stale)
    for name, text in rendered.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return Rebuilt(snapshot.commit, str(folder), sorted(rendered))


def _into_tracker(engine: Engine, folder: Path) -> Rebuilt:
    with engine.writer():
        engine.drop_cache()
        snapshot, views = Snapshot(engine.place, engine.place.readable_tip()), []
        for tracker in trackers(engine.place, engine.notify):
            tracker.refresh(snapshot, from_nothing=True)
            views = tracker.names()
        return Rebuilt(snapshot.commit, str(folder), views)
