import pytest

from tests.store_support import Hub, Site


@pytest.fixture
def site(tmp_path):
    return Site.new(tmp_path, hooks=True)


@pytest.fixture
def hub(tmp_path):
    return Hub(tmp_path, hooks=True)
