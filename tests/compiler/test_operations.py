"""Everyday expressions on containers, at the ends of their indexes."""

from itertools import product

from support.native import verdicts
from support.operations import bails

SMALL = [-3, -1, 0, 1, 2, 5]
TUPLES = [(), (4,), (1, 2), (2, 1, 2), tuple(range(20, 0, -1))]


def test_tuples_and_lists():
    expressions = ["t[i]", "t[i:j]", "t[j::i]", "list(t)[:i:j]", "t * i", "(i, *t, j)", "t.index(i, j)", "t.count(i)"]
    expressions += [
        "t < (i, j)",
        "t == list(t)",
        "[t, (i,)] > [(j,)]",
        "tuple(reversed(t))",
        "min(t)",
        "(i, 0.5, t)[j]",
    ]
    assert not bails("t, i, j", expressions, product(TUPLES, SMALL, SMALL))


def test_iterators():
    expressions = [
        "list(zip(t, range(i, 9), t[1:]))",
        "list(zip((v for v in t if v > i), t))",
        "list(enumerate(filter(None, map(lambda v: v - i, t)), start=i))",
        "list(itertools.product(t[:3], (i, 7), repeat=2))",
        "list(itertools.combinations(t[:5], 3))",
        "list(itertools.pairwise(itertools.chain(t, [i], range(2))))",
        "next(v for v in t if v > i)",
        "max(t, key=lambda v: v % 2, default=None)",
        "sorted(enumerate(t), key=lambda pair: pair[1] % 3, reverse=i > 0)",
    ]
    assert not bails("t, i", expressions, product(TUPLES, SMALL))


def test_strings_and_tables():
    expressions = [
        "word[i]",
        "word[i:] + 'é' * i",
        "word < 'b'",
        "'a' in word",
        "[ord(c) for c in word]",
        "chr(97 + i)",
    ]
    expressions += ["AGES[word]", "AGES.get(word, i)", "(i, word) in SEEN", "list(AGES.items())", "sorted(SEEN)"]
    expressions += ["{1: 'x', 2: 'y'}[i]", "sum(AGES.values()) + len(AGES)", "word in AGES.keys()", "i in MANY"]
    setup = "AGES, SEEN, MANY = {'ab': 1, '': 2, '马': 3}, {(1, 'ab'), (-3, '')}, frozenset(range(-999, 999, 3))"
    assert not bails("word, i", expressions, product(["", "ab", "ba", "马"], SMALL), setup)


def test_sets_that_the_search_makes():
    setup = (
        "def changed(t, i):\n    s = set(t)\n    s.add(True)\n    s.discard(2)\n    s.remove(i)\n    return sorted(s)"
    )
    expressions = ["len(set(t))", "i in {v % 3 for v in t}", "not set(t)", "max(set(set(t)))", "changed(t, i)"]
    assert not bails("t, i", expressions, product(TUPLES, SMALL), setup)


def test_none_is_a_value_but_no_number():
    expressions = ["a is None", "a == 1", "a or 7", "0 if a is None else a + 1", "a + 1"]
    assert not bails("a", expressions, [[None], [0], [1]])


def test_a_variable_that_may_be_unset_raises():
    def last(items):
        for item in items:  # noqa: B007
            pass
        return item

    assert verdicts(last, zip(TUPLES)) == ["raises", "same", "same", "same", "same"]
