"""What the parts of the site share: a page before it is rendered, and a figure on the overview."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Page:
    """`section` is the entry of the menu that it belongs under. The first page of a section is that entry."""

    name: str
    section: str
    title: str
    template: str
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Figure:
    """A number with the words that follow it, and the page that shows what it counts."""

    value: str
    label: str
    href: str


def count_of(count: int, one: str, several: str, href: str) -> Figure:
    return Figure(f"{count:,}", one if count == 1 else several, href)


@dataclass
class Part:
    """What one subject adds to the site. `concerns` are the figures that want a reviewer's attention."""

    pages: list[Page] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    figures: list[Figure] = field(default_factory=list)
    concerns: list[Figure] = field(default_factory=list)
    overview: dict[str, Any] = field(default_factory=dict)
    """What the overview's template is given."""
