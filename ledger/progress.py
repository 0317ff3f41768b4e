"""Lets long work say what it is doing. Unless a front end has set a `watcher`, that costs nothing."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Stage:
    def __init__(self, label: str, total: int | None = None) -> None:
        self.label, self.total, self.done = label, total, 0


watcher: ContextVar[Callable[[Stage], AbstractContextManager[None]] | None] = ContextVar(
    "watcher", default=None
)


def working(label: str) -> AbstractContextManager[None]:
    """Surrounds work that cannot be counted. Stages nest, and the innermost is shown."""
    watch = watcher.get()
    return watch(Stage(label)) if watch else nullcontext()


def tracked(items: Iterable[T], label: str) -> Iterable[T]:
    """The same items, counted as they are taken."""
    watch = watcher.get()
    if watch is None:
        return items

    def counting() -> Iterator[T]:
        stage = Stage(label, len(items) if isinstance(items, Sized) else None)
        with watch(stage):
            for item in items:
                yield item
                stage.done += 1

    return counting()
