"""What `ledger.yaml` says about the ledger's format, where it lives and what it needs."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from posixpath import normpath
from typing import Any

from ledger.errors import Problem, Unusable
from ledger_events.codec import FORMAT, OWN_BRANCH_PATTERN

RULES_FILE = "ledger.yaml"
BRANCH_NAME = re.compile(OWN_BRANCH_PATTERN)

_FORMAT_LINE = re.compile(
    rb"""^(?:\xef\xbb\xbf)?["']?format["']?[ \t]*:[ \t]*["']?(\d{1,9})\b""", re.MULTILINE
)
_ENTRY = re.compile(
    rb"""^["']?(?:branch|with_code|views|push|moved_from|subjects)["']?[ \t]*:.*(?:\n[ \t-].*)*""",
    re.MULTILINE,
)
_MAX_ENTRY_BYTES = 4096
_YES = ("true", "yes", "on", "y", "t", "1")


@dataclass(frozen=True)
class Placement:
    """With neither `branch` nor `with_code`, the ledger is a folder on one of the repository's branches."""

    format: int = 1
    branch: str | None = None
    """The ledger's own branch, which shares no history with the code."""
    with_code: bool = False
    """Events are committed to whichever branch is checked out."""
    views: str = ""
    """On its own branch: the project's folder that holds `tracker/`."""
    push: bool = False
    """On its own branch: every write pushes, unless the clone or the command says otherwise."""
    moved_from: tuple[str, ...] = ()
    """The folders that held the ledger earlier in its history."""
    subjects: tuple[str, ...] = ()
    """The names of the users' own subjects."""


def format_of(rules: bytes) -> int | None:
    """None if this is no ledger's file."""
    found = _FORMAT_LINE.search(rules)
    return int(found[1]) if found else None


def check_format(rules: bytes) -> None:
    """Stop at a later format, before anything of it is decoded."""
    if (found := format_of(rules) or 1) > FORMAT:
        reason = f"this release reads formats up to {FORMAT}"
        raise Unusable("upgrade_required", Problem(reason, "format", found, "upgrade git-ledger", RULES_FILE))


def as_prefix(folder: str) -> str:
    """A folder as people type it, as an empty text or a path that ends in a slash."""
    path = normpath(folder.strip("/") or ".")
    return "" if path == "." else f"{path}/"


def is_inside(folder: str) -> bool:
    """Whether a folder stays within the work tree, and out of git's own."""
    return "\0" not in folder and not {"..", ".git"} & {*as_prefix(folder).lower().split("/")}


@lru_cache(16)
def placement_in(rules: bytes) -> Placement:
    """Never fails, or the commit that mends a typo could not be judged. A write checks the whole file."""
    said = _entries(rules)
    text = {name: value for name, value in said.items() if isinstance(value, str)}
    branch = text["branch"] if BRANCH_NAME.fullmatch(text.get("branch", "")) else None
    views = text.get("views", "")
    return Placement(
        format=format_of(rules) or 1,
        branch=branch,
        with_code=not branch and text.get("with_code", "").lower() in _YES,
        views=as_prefix(views) if branch and is_inside(views) else "",
        push=bool(branch) and text.get("push", "").lower() in _YES,
        moved_from=tuple(map(as_prefix, _texts(said.get("moved_from", [])))),
        subjects=tuple(filter(None, _texts(said.get("subjects", [])))),
    )


def _texts(one_or_several: Any) -> list[str]:
    return [str(each) for each in (one_or_several if isinstance(one_or_several, list) else [one_or_several])]


def _entries(rules: bytes) -> dict[str, Any]:
    """Each is parsed alone, so that a fault elsewhere does no harm, and most ledgers import no parser."""
    found: dict[str, Any] = {}
    for entry in _ENTRY.findall(rules.removeprefix(b"\xef\xbb\xbf")):
        from ruamel.yaml import YAML
        from ruamel.yaml.error import YAMLError

        with suppress(YAMLError, RecursionError, TypeError, ValueError):
            found.update(YAML(typ="base", pure=True).load(entry[:_MAX_ENTRY_BYTES]))
    return found
