import sys

import pytest

from tests.support import PROJECT, run


@pytest.fixture(scope="session")
def site_packages(tmp_path_factory):
    """Where pip has installed the example. Only a process with this on its path has the subject."""
    folder = tmp_path_factory.mktemp("site-packages")
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    example = PROJECT / "examples/own-subject"
    run(sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", folder, example, cwd=folder)
    return folder
