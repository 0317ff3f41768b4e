"""The views as resources. They are rendered from the branch, so a bare ledger has them too."""

import re

from ledger.cache.snapshot import Snapshot
from ledger.errors import Problem, Refused, did_you_mean
from ledger.handler.engine import Engine
from ledger_projections import recipes
from ledger_projections.catalog import subjects_of
from ledger_projections.decisions import log, review, scoreboard
from ledger_projections.decisions.subject import LOG, REVIEW, SCOREBOARD
from ledger_projections.views import views_of

PREFIX = "ledger://tracker/"
PAGE_CHARS = 50_000
# These take long to render in a large ledger, and hosts list the resources as soon as they connect.
_ON_DEMAND = {LOG: log.render, SCOREBOARD: scoreboard.render, REVIEW: review.render}


class Views:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rendered: tuple[str, dict[str, str]] = ("", {})

    def _current(self, wanted: str | None = None) -> dict[str, str]:
        def render(snapshot: Snapshot) -> dict[str, str]:
            state, history = snapshot.state, snapshot.history
            if snapshot.commit != self._rendered[0]:
                views = {recipes.VIEW: recipes.render(state, history)}
                for subject in subjects_of(history.types()).keys() - {"decisions"}:
                    views |= views_of(subject, state, history)
                self._rendered = snapshot.commit, views
            views = self._rendered[1]
            if wanted in _ON_DEMAND and wanted not in views:
                views[wanted] = _ON_DEMAND[wanted](state)
            return dict(views)

        return self._engine.read(render)

    def names(self) -> list[str]:
        return sorted({*_ON_DEMAND, *self._current()})

    def read(self, uri: str) -> str:
        """A long markdown view comes in pages, each of which ends by naming the next."""
        found = re.fullmatch(rf"{PREFIX}([^?]+)(?:\?page=([1-9][0-9]{{0,8}}))?", uri)
        views = self._current(found[1] if found else None)
        if not found or found[1] not in views:
            hint = did_you_mean(uri, [PREFIX + name for name in self.names()])
            raise Refused("not_found", Problem("is not a view of this ledger", "uri", uri, hint))
        name, number = found[1], int(found[2] or 1)
        pages = _pages(views[name]) if name.endswith(".md") else [views[name]]
        if number > len(pages):
            raise Refused("not_found", Problem(f"the last page is {len(pages)}", "uri", uri))
        onward = f"\n(Page {number} of {len(pages)}. Next: {PREFIX}{name}?page={number + 1})\n"
        return pages[number - 1] + (onward if number < len(pages) else "")


def _pages(text: str) -> list[str]:
    pages, start = [], 0
    while end := text.find("\n", start + PAGE_CHARS, -1) + 1:
        pages.append(text[start:end])
        start = end
    return [*pages, text[start:]]
