"""Each batch or import, whether it stands, and the exact command that takes it back."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ledger_events.base import AnyEvent
from ledger_events.codec import utc_text
from ledger_projections import markdown
from ledger_projections.history import Commit, History
from ledger_projections.lists import labelled
from ledger_projections.projection import Patch
from ledger_projections.state import State

_SCRATCH = ".ledger-work"
INCOMPLETE = "This is a shallow clone, so history is missing. `git fetch --unshallow` brings it."


@dataclass(frozen=True)
class Recipe:
    """`status` is `standing`, `partly undone` or `undone`.

    `command` takes back what still stands. `redo` is given once nothing does, and brings it back.
    """

    batch: str
    what: str
    actor: str
    time: datetime
    commit: str
    events: int
    standing: int
    status: str
    command: str | None
    undone_by: str | None
    redo: str | None


def recipes(state: State, history: History) -> list[Recipe]:
    """Oldest first."""
    return [_recipe(state, history, batch, ids) for batch, ids in history.batches().items()]


def _recipe(state: State, history: History, batch: str, ids: list[str]) -> Recipe:
    commit, standing = history.commit(history.added_by(ids[0])), state.standing_in(batch)
    first = history.event(ids[0])
    one_commit = history.added_by(ids[-1]) == commit.id
    # In a shallow clone the oldest commit seems to add everything, so only `ledger undo` is offered.
    revertible = history.complete and one_commit and standing == len(ids) and len(commit.parents) == 1
    is_all = revertible and history.step_that_added(ids[0]).added == ids
    if is_all and not history.changes_other_files(commit.id):
        command, what = _revert(commit.id, history.own_branch), commit.subject
    else:
        command = f"ledger undo {shlex.quote(batch)} --reason 'take the batch back' --apply"
        what = commit.subject if one_commit and history.complete else f"{first.data.summary()}, and so on"
    undone_by = None if standing else history.undone_by(ids[-1])
    return Recipe(
        batch=batch,
        what=what,
        actor=commit.author if history.complete and _has_several_actors(commit) else first.actor,
        time=first.recorded_at,
        commit=commit.id,
        events=len(ids),
        standing=standing,
        status="standing" if standing == len(ids) else "partly undone" if standing else "undone",
        command=command if standing else None,
        undone_by=undone_by,
        redo=f"ledger undo {undone_by} --reason 'bring it back' --apply" if undone_by else None,
    )


def _has_several_actors(commit: Commit) -> bool:
    """Otherwise the events say who acted, where a host's squash has its own author."""
    return any(name == "Ledger-Actor" for name, _ in commit.trailers)


def _revert(commit: str, own_branch: str | None) -> str:
    if own_branch is None:
        return f"git revert --no-edit {commit}"
    return (
        f"git worktree add -q {_SCRATCH} {own_branch} && git -C {_SCRATCH} revert --no-edit {commit}"
        f" && git worktree remove {_SCRATCH}"
    )


def _how_to_run(own_branch: str | None) -> str:
    if own_branch is None:
        return (
            "Run a recipe where the ledger's branch is checked out. "
            "If git refuses because writers are busy,\n"
            "`ledger undo BATCH` does the same under the write lock."
        )
    return (
        "Run a recipe anywhere in the project. It checks the ledger's branch out for a moment; if you have\n"
        "that branch checked out already, run only the revert there. If git stops part-way,\n"
        f"`git worktree remove --force {_SCRATCH}` clears up, and `ledger undo BATCH` needs no checkout."
    )


def render(state: State, history: History) -> str:
    sections = [_section(history, recipe) for recipe in recipes(state, history)]
    return markdown.page(
        "# Undo Recipes",
        None if history.complete else INCOMPLETE,
        _how_to_run(history.own_branch),
        *(sections or ["No batch or import has been recorded."]),
    )


def revise(state: State, history: History, added: Sequence[AnyEvent]) -> str | Patch:
    """New batches are added at the end; a batch that grew changes its section."""
    batches = {name: history.batch(name) for name in dict.fromkeys(event.batch for event in added) if name}
    if history.batch_count == len(batches) or any(ids[0] < added[0].id for ids in batches.values()):
        return render(state, history)
    new = (_recipe(state, history, batch, ids) for batch, ids in batches.items())
    return Patch("".join(f"\n{_section(history, recipe)}\n" for recipe in new))


def _section(history: History, recipe: Recipe) -> str:
    stands = (
        f" ({recipe.standing} of {recipe.events} events stand)" if recipe.status == "partly undone" else ""
    )
    facts = {
        "what": recipe.what,
        "by": f"{recipe.actor}, {utc_text(recipe.time)}",
        "events": str(recipe.events),
        "commit": recipe.commit if history.complete else None,
        "status": recipe.status + stands,
    }
    if recipe.undone_by:
        undo = history.as_told(recipe.undone_by, history.batch(recipe.batch)[-1], added=False)
        facts["undone by"] = f"{undo.author} in {undo.id}: {undo.subject}"
    return markdown.page(
        f"## {markdown.inline(recipe.batch)}",
        labelled(facts),
        recipe.command and markdown.fenced(recipe.command, "sh"),
        recipe.redo and f"To bring it back: `{recipe.redo}`",
    ).rstrip()
