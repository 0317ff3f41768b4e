"""Holds off Python's cycle collector while many objects are made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Events and rows hold no cycles, and walking them again and again is a third of a large fold."""
    # Only whoever turned it off turns it on, so that overlapping threads cannot leave it off.
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
