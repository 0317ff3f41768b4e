"""The names of pages. All lie in one folder, so that a link is the same from every page."""

import hashlib
import re
from functools import lru_cache
from urllib.parse import urlencode

_MAX_NAME_CHARS = 60


@lru_cache(4096)
def page_of(kind: str, name: str) -> str:
    """A file name that is safe on any disk, and differs for names that differ only in case or script."""
    slug = re.sub("[^a-z0-9]+", "-", name.lower())[:_MAX_NAME_CHARS].strip("-")
    mark = "" if slug == name else f"--{hashlib.sha256(name.encode()).hexdigest()[:10]}"
    return f"{kind}-{slug}{mark}.html"


def link(page: str, **query: object) -> str:
    """A listing with its filters set, or the page of an event or commit."""
    return f"{page}.html?{urlencode(query)}" if query else f"{page}.html"
