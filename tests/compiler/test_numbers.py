"""Numbers, on the values at which machines and Python part ways."""

import itertools
import math
import operator
import random
from fractions import Fraction
from itertools import product

import pytest
from support.native import outcomes, verdicts
from support.operations import THOROUGH, bails

from clew.compiler import program
from clew.compiler.ir.types import INT
from clew.compiler.runtime.arithmetic import COMPENSATES_ALL
from clew.compiler.runtime.protocols import mix

SMALL = [-3, -1, 0, 1, 2, 5]
FLOATS = [0.0, -0.0, 0.5, -2.5, 1.0, -1.0, 3.0, 2.675, 1e-320, 2.0**53, 2.0**63, -(2.0**63), 1e19, -1e300, math.inf]
FLOATS += [-math.inf, math.nan]


def edges(bits):
    """Return numbers at the ends of a width, and at the borders of its words."""
    powers = [2**each for each in {32, 53, 63, 64, bits - 64, bits - 1} if each < bits]
    near = [sign * each + step for each in powers for sign in (1, -1) for step in (-1, 0, 1)]
    return [each for each in [*SMALL, *near, 3 ** (bits // 2)] if -(2 ** (bits - 1)) <= each < 2 ** (bits - 1)]


OPERATORS = ["a + b", "a - b", "a * b", "a // b", "a % b", "divmod(a, b)", "[a == b, a != b, a < b, a >= b]"]
ON_ONE = ["-a", "+a", "abs(a)", "int(a)", "float(a)", "round(a)", "int(not a)", "a.real", "a.imag", "a.conjugate()"]
ON_ONE_INTEGER = ["~a", "a.bit_length()", "a.bit_count()", "a & -a", "a & 255", "a % 10", "a // 8", "a ** 3"]


@pytest.mark.parametrize(("left", "right"), [(1344, 1216), *[(64, 64), (64, 128), (192, 64)] * THOROUGH])
def test_two_integers(left, right):
    expressions = [*OPERATORS, "a & b", "a | b", "a ^ b", "a << b % 70", "a >> b % 1500", "pow(a, 5, b)"]
    found = bails("a, b", expressions, product(edges(left), edges(right)[:: 1 if THOROUGH else 3]))
    assert {(a, b) for _, a, b in found} <= {(-(2**63), -1)}


@pytest.mark.parametrize("bits", [64, *[128, 1344] * THOROUGH])
def test_one_integer(bits):
    expressions = [*ON_ONE, *ON_ONE_INTEGER, "round(a, -1)", "a / 7", "3 / a if abs(a) < 2**900 else 0.0"]
    assert not bails("a", expressions, product(edges(bits)))


def test_a_wide_integer_by_a_word():
    assert not bails("a, b", ["divmod(a, b)"], product(edges(192)[::2], edges(64)))


def test_booleans():
    assert not bails("a, b", [*OPERATORS, *ON_ONE, *ON_ONE_INTEGER[1:]], product([False, True], repeat=2))
    assert not bails("a, b", ["a & b", "a << 62", "a / 2", "sum([a, b])", "(a, 2)[b]", "a is True"], [(True, False)])


def test_floats():
    expressions = [*OPERATORS, *ON_ONE, "a / b", "abs(a) ** b", "[a.is_integer()]"]
    assert not bails("a, b", expressions, product(FLOATS, FLOATS))


@pytest.mark.parametrize("bits", [64, *[128, 1344] * THOROUGH])
def test_integers_with_floats(bits):
    assert not bails("a, b", [*OPERATORS, "b / a", "b <= a"], product(edges(bits), FLOATS))


def test_numbers_with_other_things():
    expressions = ['a == "a"', "a != None", "a * (1,)", "a * [0]", 'a * "ab"', "sum((a, 2), 1)", "sum([(a,)], ())"]
    assert not bails("a", expressions, product(SMALL))


def test_equal_numbers_mix_alike():
    def mixed(kind):
        numbers = [kind(each) for each in (0, 1, -1, 7, 2**62, -(2**63))]
        return lambda *more: list(outcomes(lambda number: mix(5, number), product([*numbers, *more])))

    narrow, floats = mixed(int)(), mixed(float)(2.0**63, -(2.0**70), 3.0 * 2**120)
    assert len(set(floats)) == len(floats) and floats[:6] == narrow == mixed(complex)()
    for widest in (2**125, 2**500, 2**2000):
        assert mixed(int)(2**63, -(2**70), 3 << 120, widest)[:-1] == floats


def test_complex_numbers():
    numbers = [complex(*each) for each in product([0.0, -0.0, 1.0, -2.5, 0.1], repeat=2)]
    expressions = ["z + w", "z - w", "w - z", "z * w", "w * z", "z / w", "z == w", "w != z", "z in (w, 1j)", "abs(z)"]
    expressions += ["-z", "z.conjugate()", "not z", "z ** 5, z ** -2, z ** 0", "complex(z.imag, 2)", "{z: 1, 1: 2}[w]"]
    assert not bails("z, w", expressions, product(numbers, [*numbers[::2], 0, 1, True, -0.0, 0.3]))


def test_sums_are_rounded_as_this_version_does_it():
    rng = random.Random(1)
    floats = [0.1, 0.2, 1e16, -1e16, 1.0, -0.0, 1e-9, 2.0**-53, 2.0**-106]
    lists = [rng.choices(floats, k=rng.randrange(9)) for _ in range(300)]
    assert not bails("a", ["sum(a)", "sum(a, 0.5)", "sum(a, True)", "math.fsum(a)", "math.prod(a)"], product(lists))
    mixtures = [rng.choices([*floats, 3, 2**62, 2**70, math.inf, 1j], k=rng.randrange(7)) for _ in range(300)]
    assert not bails("a", ["sum(a)"], product(mixtures)) or COMPENSATES_ALL


def test_functions_of_floats():
    names = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p sqrt cbrt"
    names += " fabs degrees radians isfinite isinf isnan"
    expressions = [f"math.{name}(a)" for name in names.split()]
    expressions += [f"math.{name}(a, b)" for name in ("log", "atan2", "pow", "fmod", "isclose")]
    expressions += [f"math.{name}(a % 9e9)" for name in ("floor", "ceil", "trunc")]
    expressions += ["math.copysign(a, b if b == b else 1.0)"]
    assert not bails("a, b", expressions, product(FLOATS, FLOATS))


def test_distances_and_decimal_places():
    rng = random.Random(2)
    points = [[rng.choice([rng.randrange(-9, 9), rng.uniform(-50, 50)]) for _ in range(3)] for _ in range(2000)]
    expressions = ["math.hypot(a, b, c)", "math.dist((a, b), [c, 1])", "round(a / 8, 2), round(b * 1.0, 1)"]
    assert not bails("a, b, c", expressions, [*points, (0, 0, 0)])


def test_number_theory():
    expressions = ["math.gcd(a, b)", "math.lcm(a, b, 4)", "math.isqrt(a)", "math.isqrt(a**20 - 1)", "math.comb(a, b)"]
    expressions += ["math.perm(a, b)", "math.factorial(a)", "pow(a, b, 2**61 - 1)", "math.prod(range(1, a))"]
    assert not bails("a, b", expressions, product([*SMALL, 24, 25, 90], [*SMALL, 12, 45]))


def test_one_large_sum_leaves_the_others_narrow():
    def sums(numbers):
        large = sum(numbers)
        return large, sum(numbers[:1])

    assert verdicts(sums, [[(2**62,) * 20]]) == ["same"]
    large, small = program.compile_call(sums, (1,) * 20).result.items
    assert (large.bits, small) == (128, INT)


def test_a_generator_of_the_library_widens_too():
    def totals(numbers):
        running = itertools.accumulate(numbers, operator.mul)
        return list(running)

    assert verdicts(totals, [[(2**62,) * 4]]) == ["same"]


def test_fractions():
    expressions = ["x + y, x - 2, 3 * x", "x / y, x // y, 5 % y", "x * 0.5, 0.1 - x, abs(-x), not x"]
    expressions += ["x < y, x == 2, 0.5 >= x, x != None, x < math.inf", "int(x), math.floor(x), math.ceil(x), f'{x}'"]
    expressions += [
        "Fraction(x.numerator, -6), sum([x, y]), round(x), round(x + 1)",
        "divmod(x, y), divmod(3, y)",
        "{2: 'a', 0.5: 'b'}.get(x)",
    ]
    numbers = [Fraction(0), Fraction(2), Fraction(1, 2), Fraction(-7, 3), Fraction(355, 113)]
    setup = "import math\nfrom fractions import Fraction"
    assert not bails("x, y", expressions, itertools.product(numbers, numbers), setup)
