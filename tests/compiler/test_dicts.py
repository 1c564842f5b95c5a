"""Dicts against CPython's."""

from collections import Counter, OrderedDict, defaultdict

from hypothesis import strategies as st
from support.native import outcomes, verdicts
from support.operations import check_expressions, check_operations

KEYS = st.integers(-12, 12)


def test_operations_in_any_order():
    operations = [
        "box[a] = b",
        "box[a] += b",
        "del box[a]",
        "log.append(box.pop(a, b))",
        "log.append(box.popitem())",
        "log.append(box.setdefault(a, b))",
        "log.append((box.get(a, 0), a in box, b in box.values(), (a, b) in box.items(), len(box)))",
        "box.update((key, b) for key in range(a))",
        "box = {**box, a: b}",
        "box = {a: b} | box",
        "log.append(tuple(reversed(box)))",
        "log.append(box == {key: value for key, value in reversed(box.items()) if key != a})",
        "a < -10 and box.clear()",
    ]
    check_operations(st.dictionaries(KEYS, KEYS), operations, KEYS, KEYS)


def test_displays_and_constructors():
    expressions = [
        "{1: 'x', 2: 'y'}[i]",
        "{1: word, 2: None, 1.0: 'z', i: 'i', **{0: 'a'}}",
        "dict([(word, 1)], ab=i, self=2)",
        "dict.fromkeys(word, i)",
        "AGES[word]",
        "(list(AGES.items()), word in AGES.keys(), AGES.get(word), AGES.values().__len__())",
        "{(i, word): 1}.get((1, 'ab'), 0)",
    ]
    inputs = [(word, i) for word in ("", "ab", "ba", "马") for i in range(4)]
    found = check_expressions("word, i", expressions, inputs, "AGES = {'ab': 1, '': 2, '马': 3}")
    assert all("same" in each and "bails" not in each for each in found.values())


def test_a_change_during_a_loop():
    def change(how):
        table = {1: 1, 2: 2}
        try:
            for key in table:
                if how & 1:
                    del table[key]
                table[key + (how & 2)] = 0
        except RuntimeError:
            return None
        return table

    assert verdicts(change, [(0,), (1,), (2,), (3,)]) == ["same", "bails", "same", "bails"]


def test_keys_come_and_go_without_end():
    def churn(size, turns):
        table, seed = {(key, 0): key for key in range(size)}, 1
        for turn in range(turns):
            seed = seed * 48271 % 2147483647
            if table.pop(key := (seed % (2 * size), 0), None) is None:
                table[key] = turn
        return table

    assert verdicts(churn, [(3, 999), (40, 20_000), (3000, 20_000)]) == ["same"] * 3
    assert len(next(outcomes(churn, [(40, 3_000_000)]))) <= 80


class Spot:
    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return self.x == other.x

    def __hash__(self):
        return self.x // 2


def test_objects_as_keys():
    def count(n):
        table = {}
        for x in range(n):
            table[Spot(x % 5)] = table.get(Spot(x % 5), 0) + 1
        return [(key.x, times) for key, times in table.items()]

    assert verdicts(count, [(0,), (4,), (23,)]) == ["same"] * 3


def test_a_defaultdict():
    operations = [
        "box[a].append(b)",
        "log.append((len(box[a]), box.get(b, ()) == [], b in box))",
        "del box[a]",
        "box = box.copy()",
        "box = {a: [b]} | box",
        "log.append(collections.defaultdict(lambda: [7], box)[a][0])",
    ]
    boxes = st.dictionaries(KEYS, st.lists(KEYS)).map(lambda given: defaultdict(list, given))
    check_operations(boxes, operations, KEYS, KEYS)


def test_an_ordered_dict():
    operations = [
        "box[a] = b",
        "box.update((key, b) for key in range(4 * a))",
        "del box[a]",
        "box.move_to_end(a, b > -6)",
        "log.append(box.popitem(last=b > 6))",
        "log.append((box == dict(reversed(box.items())), box == type(box)(reversed(box.items()))))",
        "box = {a: b} | box",
    ]
    check_operations(st.dictionaries(KEYS, KEYS).map(OrderedDict), operations, KEYS, KEYS)


def test_a_counter():
    operations = [
        "box[a] += b",
        "del box[a]",
        "box.update([a, b, a]); box.subtract({b: a})",
        "other = collections.Counter({a: b, b: 2})",
        "box = box + other if b > 0 else box - other",
        "box = box | other if b > 0 else box & other",
        "box += other; other -= box",
        "box |= other; other &= box",
        "log.append((box[a], box.total(), box.most_common(b), list(other.elements()), -box, +box))",
        "log.append((box == other, other < box, box >= other, box == dict(box), box | {a: b}))",
    ]
    check_operations(st.lists(KEYS).map(Counter), operations, KEYS, KEYS, start="other = box.copy()")
