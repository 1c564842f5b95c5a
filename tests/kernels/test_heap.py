import heapq
from random import Random

from clew.kernels.heap import rise, sink


def move(heap, source, target):
    heap[target] = heap[source]


def test_the_heap_agrees_with_heapq():
    random, ours, theirs = Random(0), [], []
    for _ in range(3000):
        if theirs and random.random() < 0.48:
            assert ours[0] == heapq.heappop(theirs)
            last = len(ours) - 1
            hole = sink(ours, last, list.__getitem__, move)
            move(ours, last, rise(ours, hole, ours[last], list.__getitem__, move))
            ours.pop()
        else:
            heapq.heappush(theirs, key := random.randrange(20))
            ours.append(None)
            ours[rise(ours, len(ours) - 1, key, list.__getitem__, move)] = key
    assert sorted(ours) == sorted(theirs)
