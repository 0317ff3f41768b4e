"""The package, installed as a user would, away from the checkout."""

import os
import sys
import zipfile

import pytest

from tests.portability.installing import pip_install
from tests.support import PROJECT, Folder, run


def wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=PROJECT)
    [built] = folder.glob("*.whl")
    names = zipfile.ZipFile(built).namelist()
    assert sum(name.endswith("/py.typed") for name in names) == 4
    assert any(name.endswith("licenses/LICENSE") for name in names)
    return built


def last_commit(_folder):
    return f"git+file://{PROJECT}"


@pytest.mark.parametrize(
    "source",
    [pytest.param(wheel, marks=pytest.mark.slow), pytest.param(last_commit, marks=pytest.mark.release)],
)
def test_an_installed_package_runs_the_demo_and_its_hooks(source, tmp_path, real_environment):
    scripts = tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", "--without-pip", scripts.parent, cwd=tmp_path)
    pip_install(scripts / "python", source(tmp_path), env=real_environment)

    run(scripts / "ledger", "demo", "demo", cwd=tmp_path)
    demo = Folder(tmp_path / "demo")
    assert demo.views() == Folder(PROJECT).views()
    assert str(scripts) in (demo.path / ".git/hooks/ledger-hook").read_text()
    refusal = demo.try_git("update-ref", "refs/heads/main", "HEAD~3", expect=128)
    assert "git-ledger refuses" in refusal.stderr
    demo.git("revert", "--no-edit", "HEAD")
    assert demo.views() != Folder(PROJECT).views()
    on_path = {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    for command in (["rebuild", "--check"], ["verify"], ["report", "--out", "site"], ["mcp"]):
        demo.git("ledger", *command, env=on_path)
    assert (demo.path / "site/index.html").exists()
