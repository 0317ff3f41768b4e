"""Installs into another environment, at the versions in constraints.txt."""

import sys

from tests.support import PROJECT, run

CONSTRAINTS = PROJECT / "constraints.txt"


def pip_install(python, *requirements, env):
    # Variables also reach the build backend's install. pip would split a plain path at its spaces.
    pinned = dict.fromkeys(["PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"], CONSTRAINTS.as_uri())
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(*pip, "install", "--quiet", "--no-compile", *requirements, cwd=python.parent, env=env | pinned)
