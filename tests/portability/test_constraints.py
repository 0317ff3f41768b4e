"""constraints.txt against pyproject.toml. `make constraints` writes it again."""

import re
import tomllib
from itertools import chain

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.portability.installing import CONSTRAINTS
from tests.support import PROJECT


@pytest.fixture
def declared():
    settings = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    lists = [
        settings["build-system"]["requires"],
        settings["project"]["dependencies"],
        *settings["project"]["optional-dependencies"].values(),
        *settings["dependency-groups"].values(),
    ]
    return [Requirement(line) for line in chain(*lists)]


def test_each_line_is_a_version_and_names_no_registry():
    lines = CONSTRAINTS.read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w-]+==[\w.]+( ; [^/#]+)?", line)] == []


def test_each_dependency_is_pinned_within_its_bounds(declared):
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", CONSTRAINTS.read_text(), re.MULTILINE))
    for requirement in declared:
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement


def test_each_dependency_has_a_lower_bound_to_try(declared):
    assert [each.name for each in declared if ">=" not in str(each.specifier)] == []
