"""Tables over saved pages behave as a plain dictionary does."""

import random
from contextlib import closing

import pytest

from ledger.cache.database import Database, Part
from ledger_projections.tables import Tables


@pytest.fixture
def connection(tmp_path):
    with closing(Database(tmp_path)) as database:
        yield database.begin()


@pytest.mark.parametrize("seed", range(4))
def test_rows_that_are_set_discarded_and_saved_are_found_and_listed_in_order(connection, seed):
    chance, model, saved = random.Random(seed), {}, Part(connection, 0)
    keys = ["", "\0", "é", "😀", *(f"{number:03}" for number in range(400))]
    tables = Tables()
    for _ in range(60):
        start = chance.randrange(len(keys))
        emptying = chance.random() < 0.4
        for key in keys[start : start + chance.choice([1, 5, 150])]:
            if emptying:
                tables["t"].discard(key)
                model.pop(key, None)
            else:
                tables["t"][key] = model[key] = "x" * chance.choice([0, 1, 1, 1, 9000])
        if chance.random() < 0.6:
            saved.save(tables, "a stamp")
        low, high = sorted(chance.sample(keys, 2))
        wanted = sorted(row for row in model.items() if low <= row[0] < high)
        assert tables["t"].items(low, high) == wanted
        assert list(tables["t"].each(low, high, backwards=True)) == wanted[::-1]
        assert [tables["t"].get(key) for key in keys] == [model.get(key) for key in keys]
    saved.save(tables, "a stamp")
    assert Tables(Part(connection, 0))["t"].items() == sorted(model.items())
    assert Tables(Part(connection, 1))["t"].items() == []


def test_pages_that_were_emptied_are_not_kept(connection):
    tables, saved = Tables(), Part(connection, 0)
    for number in range(1000):
        tables["open"][f"{number:04}"] = 1
        tables["open"].discard(f"{number - 40:04}")
        saved.save(tables, "a stamp")
    assert connection.execute("SELECT count(*) FROM pages WHERE name = 'open'").fetchone()[0] <= 8


def test_a_name_that_is_no_text_finds_nothing(connection):
    table = Tables(Part(connection, 0))["t"]
    assert (table.get("\udcff"), table.starting_with("\udcff")) == (None, [])
