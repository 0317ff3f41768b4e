import pytest

from tests.hosting import Host


@pytest.fixture
def host(tmp_path):
    """A project whose ledger is a folder on `main`."""
    return Host(tmp_path, "folder")


@pytest.fixture
def with_code(tmp_path):
    return Host(tmp_path, "with code")
