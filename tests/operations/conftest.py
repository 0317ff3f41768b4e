import pytest

from tests.store_support import Site


@pytest.fixture
def site(tmp_path):
    """No hooks, so that anything gets past them."""
    return Site.new(tmp_path)
