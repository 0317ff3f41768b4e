import pytest

import ledger
from ledger_events.catalog import SUBJECT_OF_PREFIX, payloads_of
from tests.compatibility import surface


@pytest.fixture(scope="module")
def current():
    return surface.facts()


def test_nothing_that_was_released_has_gone_or_changed(current):
    assert surface.broken(surface.released(), current) == []


def test_whatever_is_new_is_on_the_list(current):
    assert sorted(current - surface.released()) == [], "run `make generated`"


def test_a_lost_name_or_a_new_requirement_is_a_break():
    promised = {"f takes a", "f requires: a", "g requires: a", "h requires:"}
    current = {"f requires: a b", "g requires:"}
    assert surface.broken(promised, current) == ["f requires: a", "f takes a", "h requires:"]


def test_every_event_model_is_exported():
    models = {model for subject in SUBJECT_OF_PREFIX.values() for model in payloads_of(subject)}
    assert models <= {getattr(ledger, name) for name in ledger.__all__}
