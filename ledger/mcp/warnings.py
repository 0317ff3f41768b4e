"""Gives each warning to the tool call that caused it, since no agent reads the server's standard error."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock

from ledger.api.notices import is_warning
from ledger.handler.engine import Engine

_of_this_call: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


class Warnings:
    def __init__(self, engine: Engine) -> None:
        self._also_notify, engine.notify = engine.notify, self._notify
        # Some are given only once, and that may be while the client lists the tools.
        self._between_calls: dict[str, None] = {}
        self._lock = Lock()

    def _notify(self, notice: str) -> None:
        self._also_notify(notice)
        if (collected := _of_this_call.get()) is not None:
            collected.append(notice)
        elif is_warning(notice):
            with self._lock:
                self._between_calls[notice] = None

    @contextmanager
    def of_a_call(self) -> Iterator[list[str]]:
        with self._lock:
            collected, self._between_calls = [*self._between_calls], {}
        token = _of_this_call.set(collected)
        try:
            yield collected
        finally:
            _of_this_call.reset(token)
