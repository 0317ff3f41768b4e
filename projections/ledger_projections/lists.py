"""Lists as people read them, in plain text and in markdown."""

from collections.abc import Iterable, Mapping, Sequence

from ledger_projections.markdown import block, inline

MAX_LISTED_IN_COMMIT = 50


def abridged(lines: Sequence[str], limit: int, remark: str = "") -> list[str]:
    """The first lines, and then one that counts the rest and ends in `remark`."""
    more = len(lines) - limit
    return [*lines[:limit], f"and {more} more{remark}"] if more > 0 else list(lines)


def tally(counts: Mapping[str, int]) -> str:
    """As in `3 new, 1 replaced`. What did not occur is left out."""
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {block(text)}" for text in texts)


def labelled(facts: Mapping[str, str | None]) -> str:
    """A bullet for each fact that has a value, with its name in bold."""
    return "\n".join(f"- **{name}:** {inline(value)}" for name, value in facts.items() if value)
