"""The views as resources. They are rendered from the branch, so a bare ledger has them too."""

import re

from ledger.cache.snapshot import Snapshot
from ledger.errors import Problem, Refused, did_you_mean
from ledger.handler.engine import Engine
from ledger_projections.views import renderers

PREFIX = "ledger://tracker/"
PAGE_CHARS = 50_000


class Views:
    """A view is rendered only when it is read, since hosts list the resources as soon as they connect."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._last_read: tuple[str, str, str | None] = ("", "", None)

    def names(self) -> list[str]:
        return self._engine.read(lambda snapshot: sorted(renderers(snapshot.state, snapshot.history)))

    def _text(self, name: str) -> str | None:
        """The last one is kept, for its further pages."""

        def query(snapshot: Snapshot) -> str | None:
            if self._last_read[:2] != (snapshot.commit, name):
                render = renderers(snapshot.state, snapshot.history).get(name)
                self._last_read = snapshot.commit, name, render() if render else None
            return self._last_read[2]

        return self._engine.read(query)

    def read(self, uri: str) -> str:
        """A long markdown view comes in pages, each of which ends by naming the next."""
        found = re.fullmatch(rf"{PREFIX}([^?]+)(?:\?page=([1-9][0-9]{{0,8}}))?", uri)
        text = self._text(found[1]) if found else None
        if not found or text is None:
            hint = did_you_mean(uri, [PREFIX + name for name in self.names()])
            raise Refused("not_found", Problem("is not a view of this ledger", "uri", uri, hint))
        name, number = found[1], int(found[2] or 1)
        pages = _pages(text) if name.endswith(".md") else [text]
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
