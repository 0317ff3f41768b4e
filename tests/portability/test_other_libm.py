"""No output follows the last digit of the C library's functions."""

import math
import random
import shutil
import sys
from decimal import Context, Decimal
from fractions import Fraction

import pytest

from ledger_projections import arithmetic
from ledger_projections.decisions.misjudgment import _at_most
from tests.portability.samples import differing, outputs
from tests.support import BIN, PROJECT, Folder, run

_ONE_DIGIT_OFF = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
static double off(double x) { return x == floor(x) ? x : nextafter(x, INFINITY); }
#define OFF(f) double f(double x) { return off(((double (*)(double)) dlsym(RTLD_NEXT, #f))(x)); }
OFF(exp) OFF(log) OFF(log10) OFF(tanh) OFF(atanh) OFF(erf) OFF(erfc)
double pow(double x, double y) { return off(((double (*)(double, double)) dlsym(RTLD_NEXT, "pow"))(x, y)); }
"""


@pytest.fixture(scope="module")
def other_libm(tmp_path_factory):
    """The environment of a machine whose C library rounds otherwise."""
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("this needs Linux and a C compiler")
    folder = tmp_path_factory.mktemp("libm")
    (folder / "off.c").write_text(_ONE_DIGIT_OFF)
    run("cc", "-shared", "-fPIC", "-fno-builtin", "-o", "off.so", "off.c", "-lm", "-ldl", cwd=folder)
    env = {"LD_PRELOAD": str(folder / "off.so")}
    if float(run(sys.executable, "-c", "print(10 ** 0.3)", cwd=folder, env=env).stdout) == 10**0.3:
        pytest.skip("this Python has its C library built in")
    return env


@pytest.mark.slow
def test_one_commit_gives_the_same_bytes(awkward, other_libm, tmp_path):
    here = outputs(BIN / "ledger", awkward, tmp_path / "here")
    assert differing(outputs(BIN / "ledger", awkward, tmp_path / "there", other_libm), here) == []


def test_a_power_of_ten_is_the_nearest_float():
    dice, exact = random.Random(1), Context(prec=60)
    exponents = [dice.uniform(-limit, limit) for limit in (1e-9, 1, 15) for _ in range(1000)]
    for exponent in [*exponents, *range(-15, 16), -0.0, 5e-324, -5e-324, 255 / 256]:
        assert arithmetic.power_of_ten(exponent) == float(exact.power(10, Decimal(exponent))), exponent


def test_a_product_too_small_for_a_float_has_its_logarithm():
    assert arithmetic.log_of_product([1e-15] * 100_000) == pytest.approx(100_000 * math.log(1e-15), rel=1e-14)


@pytest.mark.parametrize(("successes", "trials", "chance"), [(5, 10, 0.85), (0, 12, 1e-9), (70, 300, 0.3)])
def test_a_binomial_tail_is_the_nearest_float(successes, trials, chance):
    p = Fraction(chance)
    exact = sum(math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(successes + 1))
    assert _at_most(successes, trials, chance) == float(exact)


@pytest.mark.slow
def test_the_demo_writes_the_same_commits(other_libm, tmp_path):
    Folder(tmp_path).ledger("demo", "demo", env=other_libm)
    assert differing(Folder(tmp_path / "demo").views(), Folder(PROJECT).views()) == []
