"""Numbers to text and back, against CPython."""

from support.native import verdicts
from support.operations import check_expressions


def test_formats():
    expressions = [
        "str(n), bin(n), hex(n), oct(n), bin(n).count('1')",
        "f'{n}:{word}{word!r} {n > 0} {None} {Side(n % 2)} {Side.UP!r}'",
        "str((n, [word, (word,)], ()))",
        "[format(n, spec) for spec in ('', '5', '05d', '<05', '*^8x', '>b', '07o')]",
        "f'{word:4}{word:0>3s}{word:^6}{n:0{len(word)}b}'",
        "'{}-{{{name:>3}}}{:02}'.format(word, n, name=word)",
    ]
    inputs = [(n, word) for n in (0, 7, -10, -(2**63), 2**63 - 1) for word in ("", "a", "go on")]
    found = check_expressions("n, word", expressions, inputs, "Side = enum.IntEnum('Side', 'UP DOWN', start=0)")
    assert found == {each: {"same"} for each in expressions}
    assert verdicts(lambda n: (str(n), hex(-n)), [(10**30,), (2**1500,)]) == ["same"] * 2


def test_text_that_is_not_read_need_not_be_written():
    assert verdicts(lambda x: f"{x}", [(0.5,)]) == ["bails"]
    assert verdicts(lambda x: (f"{x:.2f} {x} {[x]} { ({x: 1}) }", 1)[1], [(0.5,)]) == ["same"]
    assert verdicts(lambda x: (f"{x:d}", 1)[1], [(0.5,)]) == ["raises"]


def test_numerals():
    def read(text, base):
        try:
            return int(text, base) if base else float(text) + float("-0.0")
        except ValueError:
            return None

    usual = [(text, base) for text in ("0", "-12", "+7", "Ff", "", "-", "1-", "9" * 30, "@", "`") for base in (10, 16)]
    assert set(verdicts(read, [*usual, ("-0.0", 0), ("12.1", 0), (".3", 0)])) == {"same"}
    assert set(verdicts(read, [("1_0", 10), (" 1", 10), ("0x1", 16), ("٣", 10), ("1e3", 0)])) == {"bails"}
