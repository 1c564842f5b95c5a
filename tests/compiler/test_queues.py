"""Deques, heaps and sorted lists against CPython's."""

from collections import deque

from hypothesis import strategies as st
from support.operations import check_operations

SMALL = st.integers(-9, 9)


def test_a_deque():
    operations = [
        "box.append(a); box.appendleft(b)",
        "log.append(box.pop() if a > 0 else box.popleft())",
        "box.extend(range(a)); box.extendleft([a, b])",
        "box.rotate(a)",
        "box[a] += box[b]",
        "del box[a]",
        "box.insert(a, b)",
        "box.remove(a)",
        "box.reverse() if a > -8 else box.clear()",
        "box = box + collections.deque([a, b], 1)",
        "log.append((a in box, box.count(a), box.maxlen, list(reversed(box)), box.index(b)))",
        "log.append((box == box.copy(), box < collections.deque([a, b]), box >= collections.deque([a])))",
    ]
    check_operations(st.builds(deque, st.lists(SMALL), st.none() | st.integers(0, 12)), operations, SMALL, SMALL)


def test_a_heap_has_each_item_where_python_has_it():
    operations = [
        "heappush(box, (a, b / 1)); heappush(box, (a, b))",
        "log.append(heappop(box))",
        "log.append(heapreplace(box, (a, b)))",
        "log.append(heappushpop(box, (a, b)))",
        "heapify(box)",
        "log.append((nsmallest(a, box), nlargest(a, box, key=lambda each: each[0])))",
    ]
    check_operations(st.lists(st.tuples(SMALL, SMALL)), operations, SMALL, SMALL, "from heapq import *")


def test_bisection():
    operations = [
        "insort(box, a / 1); insort_left(box, b)",
        "insort_right(box, a, key=lambda each: each // 2)",
        "log.append((bisect(box, a), bisect_left(box, a), bisect_left(range(99), a, key=abs)))",
        "log.append(bisect_right(box, 0, a, b))",
    ]
    check_operations(st.lists(SMALL).map(sorted), operations, SMALL, SMALL, "from bisect import *")
