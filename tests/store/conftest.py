import pytest

from tests.store_support import LAYOUTS, Hub, Site


@pytest.fixture(params=LAYOUTS)
def anywhere(request, tmp_path):
    """A ledger in each kind of repository. The store must not need the hooks, so there are none."""
    return Site.new(tmp_path, request.param)


@pytest.fixture
def site(tmp_path):
    return Site.new(tmp_path)


@pytest.fixture
def hub(tmp_path):
    return Hub(tmp_path)
