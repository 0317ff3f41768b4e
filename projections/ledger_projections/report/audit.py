"""The pages about the history: every event, each batch with its gates and recipe, and what was undone."""

from collections.abc import Sequence
from dataclasses import dataclass

from ledger_events.base import Event
from ledger_events.matches import MatchAdjudicated
from ledger_events.memos import BatchParameters, MemoRatified
from ledger_projections.history import Commit, Step
from ledger_projections.matches.league import league
from ledger_projections.memos.parameters import in_force
from ledger_projections.recipes import Recipe, recipes
from ledger_projections.report import datafiles
from ledger_projections.report.links import link, page_of
from ledger_projections.report.pages import Page, Part, count_of
from ledger_projections.report.trail import Trail
from ledger_projections.state import State

_LATEST_SHOWN = 6


@dataclass(frozen=True)
class Undo:
    """A commit that removed events. `back` counts those that stand again."""

    commit: Commit
    step: Step
    back: int


def audit_part(trail: Trail) -> Part:
    history = trail.history
    batches, members = recipes(trail.state, history)[::-1], history.batches()
    undos = [
        Undo(history.commit(step.commit), step, sum(map(trail.stands, step.removed)))
        for step in reversed(trail.steps)
        if step.removed
    ]
    pages = (
        [Page("batches.html", "Batches", "Batches", "batches.html", {"batches": batches})] if batches else []
    )
    pages += [_batch_page(trail, recipe, members[recipe.batch]) for recipe in batches]
    pages += [
        Page("events.html", "History", "Events", "events.html"),
        Page("undone.html", "History", "Undone", "undone.html", {"undos": undos}),
        Page("event.html", "History", "Event", "event.html"),
        Page("commit.html", "History", "Commit", "commit.html"),
    ]
    standing = sum(trail.state.counts().values())
    return Part(
        pages=pages,
        files=dict([datafiles.event_listing(trail)]),
        figures=[count_of(len(trail.events), "event", "events", link("events"))],
        concerns=[count_of(len(trail.events) - standing, "event undone", "events undone", link("undone"))],
        overview={"latest": [history.commit(step.commit) for step in trail.steps[::-1][:_LATEST_SHOWN]]},
    )


def _batch_page(trail: Trail, recipe: Recipe, ids: Sequence[str]) -> Page:
    events = (trail.events[event_id] for event_id in ids)
    # Read from the events, so that a batch that was undone still shows what it rested on.
    by_rule = [event for event in events if isinstance(event.data, MatchAdjudicated) and event.data.evidence]
    known = trail.state.derive(league) if by_rule else None
    shown = {
        "recipe": recipe,
        "message": trail.history.commit(recipe.commit).body if trail.commit_of(ids[0]) else "",
        "undo": recipe.undone_by and trail.history.commit(recipe.undone_by),
        "rulings": by_rule,
        "limits": _limits_at(trail, recipe.commit) if by_rule and trail.history.complete else None,
        "players": known and known.names.players,
        "now": {ruling.event: ruling for ruling in known.rulings} if known else {},
    }
    return Page(page_of("batch", recipe.batch), "Batches", f"Batch {recipe.batch}", "batch.html", shown)


def _limits_at(trail: Trail, commit: str) -> BatchParameters:
    """The gates as they were when the commit was made, whatever later memos and undos did to them."""

    def stood(memo: Event[MemoRatified]) -> bool:
        moves = [added for move, added in trail.moves[memo.id] if trail.history.is_ancestor(move, commit)]
        return bool(moves) and moves[-1]

    return in_force(State.of(memo for memo in trail.history.events(MemoRatified) if stood(memo))).batch
