"""Numbers to text and back, against CPython."""

import math
import random

import numpy as np
from support.native import verdicts
from support.operations import check_expressions

from clew.compiler.program import compile_call


def test_formats():
    expressions = [
        "str(n), bin(n), hex(n), oct(n), bin(n).count('1')",
        "f'{n}:{word}{word!r} {n > 0} {None} {Side(n % 2)} {Side.UP!r}'",
        "str((n, [word, (word,)], ()))",
        "[format(n, spec) for spec in ('', '5', '05d', '<05', '*^8x', '>b', '07o')]",
        "f'{word:4}{word:0>3s}{word:^6}{n:0{len(word)}b}'",
        "'{}-{{{name:>3}}}{:02}'.format(word, n, name=word)",
        "f'{n:+,} {n:X} {n % 99:.1f} {n > 0:3}', '{!r:>5}'.format(word)",
        "'%d%% %-4s|%3r %+05i %x' % (n, word, word, n, n), '%s' % n",
    ]
    inputs = [(n, word) for n in (0, 7, -10, -(2**63), 2**63 - 1) for word in ("", "a", "go on")]
    found = check_expressions("n, word", expressions, inputs, "Side = enum.IntEnum('Side', 'UP DOWN', start=0)")
    assert found == {each: {"same"} for each in expressions}
    assert verdicts(lambda n: (str(n), hex(-n)), [(10**30,), (2**1500,)]) == ["same"] * 2


def test_floats():
    rng = random.Random(3)
    numbers = [rng.choice([1, -1]) * 10 ** rng.uniform(-4, 16) for _ in range(500)]
    numbers += [round(each, rng.randrange(4, 9)) for each in numbers] + [2.0**power for power in range(-13, 54)]
    numbers += [2**power + each / 8 for power in (0, 47, 49, 50) for each in range(8)]
    numbers += [0.0, -0.0, 2.675, math.inf, -math.inf, math.nan]
    expressions = ["str(x), f'{[x]}'", "f'{x:.2f} {x:+09.0f} {x:,} {x / 1e20:>12f}', '%.1f' % x"]
    assert check_expressions("x", expressions, [*zip(numbers)]) == {each: {"same"} for each in expressions}
    assert verdicts(lambda x: repr(x), [[1e16], [1e-5]]) == ["bails"] * 2


def test_numbers_of_numpy():
    numbers = [np.int8(-3), np.uint64(2**63), np.float64(0.1)]
    assert verdicts(lambda x: (str(x), f"{x} {x:>25}"), zip(numbers)) == ["same"] * 3
    assert verdicts(lambda x: repr(x), zip(numbers)) == ["bails"] * 3


def test_text_that_is_not_read_need_not_be_written():
    assert verdicts(lambda x: f"{x}", [(0.5j,)]) == ["bails"]
    assert verdicts(lambda x: (f"{x:.2f} {x} {[x]} { ({x: 1}) }", 1)[1], [(0.5,)]) == ["same"]
    assert verdicts(lambda x: (f"{x:d}", 1)[1], [(0.5,)]) == ["raises"]


def test_text_that_is_not_read_leaves_no_code():
    def named(n, x):
        return (f"{n:02d}{x:g}{x}", "%d>%s, %s %r" % (n, x, n, x), "{} {} {x:.1f}".format(n, n, x=x), n)[-1]  # noqa: UP031, UP032

    assert "allocate" not in compile_call(named, 1, np.float32(2)).assembly
    assert "allocate" in compile_call(lambda n: str(n), 1).assembly


def test_numerals():
    def read(text, base):
        try:
            return int(text, base) if base else float(text) + float("-0.0")
        except ValueError:
            return None

    usual = [(text, base) for text in ("0", "-12", "+7", "Ff", "", "-", "1-", "9" * 30, "@", "`") for base in (10, 16)]
    assert set(verdicts(read, [*usual, ("-0.0", 0), ("12.1", 0), (".3", 0)])) == {"same"}
    assert set(verdicts(read, [("1_0", 10), (" 1", 10), ("0x1", 16), ("٣", 10), ("1e3", 0)])) == {"bails"}
