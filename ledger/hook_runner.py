"""What the git hooks run: `python -m ledger.hook_runner ACTION [ARGUMENTS]`."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import pygit2

from ledger.errors import Busy, LedgerError
from ledger.store.guard import Breach, judge
from ledger.store.place import Place, locate
from ledger.store.reverts import declare_in_message

REFUSED = 3
_MAX_BREACHES_SHOWN = 10
_REFRESH_WAIT_SECONDS = 20


def _say(*lines: str) -> None:
    print("\n".join(lines), file=sys.stderr)


def _refuse(place: Place, breaches: list[Breach], *way_out: str) -> int:
    more = len(breaches) - _MAX_BREACHES_SHOWN
    _say(
        f"git-ledger refuses this change to {place.branch}:",
        *(f"  {breach}" for breach in breaches[:_MAX_BREACHES_SHOWN]),
        *[f"  and {more} more"] * (more > 0),
        "To take something back, use `git revert COMMIT` or `ledger undo ID`; then record it anew.",
        *way_out,
    )
    return REFUSED


def _guard(place: Place, old: str, new: str) -> int:
    if not (breaches := judge(place, old, new)):
        return 0
    events = shlex.quote(f":/{place.events}")
    return _refuse(
        place,
        breaches,
        "If this left events changed or deleted in your work tree, put them back with:",
        f"  git restore --source={shlex.quote(place.branch)} --staged --worktree -- {events}",
        "A refused reset or revert may have changed other files too: look at `git status` before you commit.",
        "If you rewrote the message of an undo or a revert, keep its Ledger-Undo lines.",
        "If a writer got in just ahead of your command, run it again after that.",
        "To override on purpose: `git -c ledger.guard=off ...`, then `ledger restore --accept`.",
    )


def _receive(place: Place, old: str, new: str) -> int:
    override = "To override on purpose, set `git config ledger.guard off` on the remote for that one push."
    if not new.strip("0"):
        _say(f"git-ledger refuses to delete the ledger's branch {place.branch}.", override)
        return REFUSED
    if not (breaches := judge(place, old if old.strip("0") else None, new)):
        return 0
    return _refuse(place, breaches, "Run `ledger restore` and `ledger sync` in place of this push.", override)


def _refresh(place: Place, wait_seconds: float, checked_out: str | None = None) -> int:
    from ledger.handler.engine import Engine

    engine = Engine(place)
    # Whoever holds the lock refreshes the views.
    with suppress(Busy), engine.writer(wait_seconds) as writer:
        if checked_out:
            writer.catch_up_checkouts(checked_out)
        engine.check_branch(writer)
        engine.refresh_views()
    engine.close()
    return 0


def _where_git_is() -> Path:
    """After `git --git-dir=DIR`, a hook may run in another repository's folder, or in none."""
    named, around = os.environ.get("GIT_DIR"), pygit2.discover_repository(Path.cwd())
    return Path(named) if named and not (around and os.path.samefile(named, around)) else Path.cwd()


def run(action: str, *arguments: str) -> int:
    if action == "probe":
        from ledger.api.hooks import PROBE_ANSWER

        _say(PROBE_ANSWER)
        return REFUSED
    place = locate(_where_git_is(), receiving=action == "receive")
    match action:
        case "guard":
            return _guard(place, *arguments)
        case "receive":
            return _receive(place, *arguments)
        case "declare":
            declare_in_message(place, Path(arguments[0]))
            return 0
        case "refresh-if-free":
            return _refresh(place, 0)
    return _refresh(place, _REFRESH_WAIT_SECONDS, *arguments)


if __name__ == "__main__":
    try:
        sys.exit(run(*sys.argv[1:]))
    except LedgerError as error:
        _say(f"git-ledger: {error}", *(f"  hint: {p.hint}" for p in error.problems[:1] if p.hint))
        sys.exit(REFUSED)
    except OSError as error:
        _say(f"git-ledger: {error}")
        sys.exit(REFUSED)
