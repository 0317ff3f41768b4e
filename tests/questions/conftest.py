from datetime import UTC, datetime, timedelta

import pytest


class Clock:
    def __init__(self):
        self.now = datetime(2026, 5, 4, 8, tzinfo=UTC)

    def __call__(self):
        return self.now

    def wait(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock(book):
    """Stands still on Monday, 4 May 2026, until a test moves it."""
    book._engine.clock = Clock()
    return book._engine.clock


@pytest.fixture
def questions(book, clock):
    return book.questions
