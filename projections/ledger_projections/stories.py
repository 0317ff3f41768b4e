"""What `ledger show` tells about a display id, an event, a batch, a commit or a branch of the code."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ledger_events import codec
from ledger_events.base import AnyEvent
from ledger_projections.catalog import projections_of
from ledger_projections.history import Commit
from ledger_projections.markdown import counted
from ledger_projections.projection import Story
from ledger_projections.recipes import recipes
from ledger_projections.state import State
from ledger_projections.timeline import LogEntry, Move, Timeline

MAX_ENTRIES = 100


@dataclass(frozen=True)
class Shown:
    """`details` are for programs and `lines` for people; of something undone, they tell how it last stood.

    `entries` are the oldest of its `total_entries` in the log.
    """

    kind: str
    id: str
    stands: bool
    details: Any
    lines: list[str]
    entries: list[LogEntry]
    total_entries: int


def _shown(timeline: Timeline, name: str, story: Story, stands: bool, moves: list[Move]) -> Shown:
    entries = [*map(timeline.entry, moves[:MAX_ENTRIES])]
    return Shown(story.kind, name, stands, story.details, list(story.lines), entries, len(moves))


def _story(timeline: Timeline, state: State, ref: str) -> Story | None:
    stories = (each.story(state, ref, timeline.day_of) for each in projections_of(state.counts()))
    return next(filter(None, stories), None)


def of_ref(timeline: Timeline, ref: str, state_at: Callable[[str], State]) -> Shown:
    """`ref` may be qualified, as `ID~SUFFIX`. `state_at` folds an earlier commit."""
    history = timeline.history
    events = history.about(ref) or _about_qualified(timeline, ref)
    story = _story(timeline, timeline.state, ref)
    stands = story is not None
    for event in [] if story else reversed([event for event in events if event.data.display_id()]):
        if undo := history.undone_by(event.id):
            story = _story(timeline, state_at(history.commit(undo).parents[0]), ref)
            break
    story = story or event_story(events[0])
    if code := next((event.code for event in events if event.data.display_id()), None):
        written = f"written on: {code.branch or 'a detached HEAD'}, at commit {code.commit[:10]}"
        story = replace(story, lines=[*story.lines, written])
    return _shown(timeline, ref, story, stands, timeline.moves_of(event.id for event in events))


def _about_qualified(timeline: Timeline, ref: str) -> list[AnyEvent]:
    display_id, _, suffix = ref.partition("~")
    about = timeline.history.about(display_id)
    return [e for e in about if any(each[9:] == suffix for each in (e.id, *e.data.depends_on()))]


def of_event(timeline: Timeline, event_id: str) -> Shown:
    story, stands = event_story(timeline.event(event_id)), timeline.state.event(event_id) is not None
    return _shown(timeline, event_id, story, stands, timeline.moves_of([event_id]))


def event_story(event: AnyEvent) -> Story:
    stored = codec.as_json(event)

    def lines() -> Iterator[str]:
        yield f"event {event.id}: {event.data.summary()}"
        envelope = [(name, value) for name, value in stored.items() if name not in ("id", "version", "data")]
        for name, value in [*envelope, *stored["data"].items()]:
            if name in event.data.TABLES:
                yield f"{name}: {counted(len(value), 'row')}; --json has them"
            else:
                yield f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"

    return Story("event", stored, list(lines()))


def of_batch(timeline: Timeline, batch: str) -> Shown:
    recipe = next(each for each in recipes(timeline.state, timeline.history) if each.batch == batch)
    lines = [
        f"batch {batch}: {recipe.what}",
        f"by: {recipe.actor}, {codec.utc_text(recipe.time)}",
        f"status: {recipe.status}; {recipe.standing} of {counted(recipe.events, 'event')} stand",
        *([f"superseded by: {recipe.supersession}"] if recipe.supersession else []),
        *([f"to take it back: {recipe.command}"] if recipe.command else []),
        *([f"to bring it back: {recipe.redo}"] if recipe.redo else []),
        *filter(None, [recipe.left_undone]),
    ]
    moves = timeline.moves_of(timeline.history.batch(batch))
    return _shown(timeline, batch, Story("batch", recipe, lines), recipe.standing > 0, moves)


def of_branch(timeline: Timeline, branch: str) -> Shown:
    """What was written while a branch of the code was checked out, wherever it is stored."""
    ids = timeline.history.written_on(branch)
    standing = sum(timeline.state.event(event_id) is not None for event_id in ids)
    lines = [
        f"branch {branch}: {counted(len(ids), 'event')} written on it, {len(ids) - standing} undone since"
    ]
    story = Story("branch", {"branch": branch, "events": len(ids), "standing": standing}, lines)
    return _shown(timeline, branch, story, standing > 0 or not ids, timeline.moves_of(ids))


def of_commit(timeline: Timeline, commit: Commit) -> Shown:
    """A commit stands while any of what it did is still so."""
    moves = timeline.moves_by([commit.id])
    lines = [
        f"commit {commit.id}: {commit.subject}",
        f"by: {commit.author}, {codec.utc_text(commit.time)}",
        *commit.body.splitlines(),
        *([] if moves else ["It added and removed no events on the ledger's branch."]),
    ]
    stands = not moves or any(move.added == bool(timeline.state.event(move.event_id)) for move in moves)
    return _shown(timeline, commit.id, Story("commit", commit, lines), stands, moves)
