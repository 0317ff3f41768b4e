import pytest

from ledger import Ledger, Source

PLAIN = {"side_a": "A", "side_b": "B", "winner": "Result"}


@pytest.fixture
def book(tmp_path):
    with Ledger.init(tmp_path / "book", preset="open", hooks=False) as opened:
        yield opened


@pytest.fixture
def load(book):
    """Imports the lines of a results file. Without `columns`, its headers are A, B and Result."""

    def load(text, columns=PLAIN, source="cup", **options):
        file = Source("results.csv", text.encode())
        return book.matches.import_sheet(file, source, columns=columns, **options)

    return load


@pytest.fixture
def records(book):
    """Each player's wins, losses and draws, as in `2-0-1`."""

    def records(**options):
        everyone = book.matches.ratings(**options).everyone
        return {row.name: f"{row.wins}-{row.losses}-{row.draws}" for row in everyone}

    return records
