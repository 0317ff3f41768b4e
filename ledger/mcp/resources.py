"""The views as resources. They are rendered from the branch, so a bare ledger has them too."""

import re

from ledger.cache.snapshot import Snapshot
from ledger.errors import Problem, Refused, did_you_mean
from ledger.handler.engine import Engine
from ledger_projections.views import render_all

PREFIX = "ledger://tracker/"
PAGE_CHARS = 50_000


class Views:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rendered: tuple[str, dict[str, str]] = ("", {})

    def _current(self) -> dict[str, str]:
        def render(snapshot: Snapshot) -> dict[str, str]:
            if snapshot.commit != self._rendered[0]:
                self._rendered = snapshot.commit, render_all(snapshot.state, snapshot.history)
            return self._rendered[1]

        return self._engine.read(render)

    def names(self) -> list[str]:
        return sorted(self._current())

    def read(self, uri: str) -> str:
        """A long markdown view comes in pages, each of which ends by naming the next."""
        views, found = self._current(), re.fullmatch(rf"{PREFIX}([^?]+)(?:\?page=([1-9][0-9]{{0,8}}))?", uri)
        if not found or found[1] not in views:
            hint = did_you_mean(uri, [PREFIX + name for name in views])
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
