import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from clew.compiler.pages import Memory
from clew.compiler.program import EACH_CALL, compile_call
from clew.compiler.workspace import Workspace

GIGABYTE = 1 << 30


def test_memory_costs_nothing_until_it_is_used():
    before = psutil.Process().memory_info().rss
    memories = [Memory(GIGABYTE) for _ in range(100)]
    for number, memory in enumerate(memories):
        assert memory.words[0] == memory.words[-1] == 0
        memory.words[number << 20] = number
    assert [memory.words[number << 20] for number, memory in enumerate(memories)] == list(range(100))
    assert psutil.Process().memory_info().rss - before < GIGABYTE


def test_threads_may_touch_the_same_pages_first():
    memory, size = Memory(1 << 26), 1 << 26
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: ctypes.memset(memory.address + 1, 7, size - 1), range(4)))
    assert memory.words.tobytes().count(7) == size - 1


def sums(n):
    return [n] if n == 0 else [sums(n - 1)[0] + n]


def test_the_stack_grows_as_far_as_the_recursion_limit():
    workspace = Workspace(compile_call(sums, EACH_CALL), most_calls=10**6)
    for depth in (10, 900_000, 900_001):
        assert workspace.call(depth) >= 0
        assert workspace.result() == [depth * (depth + 1) // 2]
    assert workspace.call(10**6 + 1) < 0


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows commits memory")
def test_windows_commits_only_what_is_touched_and_gets_it_all_back():
    def state(address):
        region = (ctypes.c_uint32 * 12)()
        ctypes.windll.kernel32.VirtualQuery(ctypes.c_void_p(address), region, ctypes.c_size_t(48))
        return {0x1000: "committed", 0x2000: "reserved", 0x10000: "free"}[region[8]]

    memory = Memory(GIGABYTE)
    memory.words[GIGABYTE // 16] = 1
    places = [memory.address, memory.address + GIGABYTE // 2, memory.end]
    assert list(map(state, places)) == ["reserved", "committed", "reserved"]
    del memory
    assert state(places[1]) == "free"
