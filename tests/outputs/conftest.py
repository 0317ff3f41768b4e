import pytest

from ledger import Ledger, demo


@pytest.fixture(scope="session")
def toured(tmp_path_factory):
    """The demo's ledger, which has every subject. Tests only read it."""
    path = tmp_path_factory.mktemp("toured") / "demo"
    demo.run(path, lambda _: None)
    with Ledger.open(path) as opened:
        yield opened


@pytest.fixture(scope="session")
def toured_site(toured, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    toured.outputs.report(site)
    return site
